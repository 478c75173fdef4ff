package convoy.common.operation;

import java.util.List;

/**
 * What an operation is, whichever unit implements it.
 *
 * @param name in lower case, as are the names in {@code sharesStateWith} and in the graphs
 * @param sharesStateWith the operations that it affects or is affected by
 * @param semantics equivalent definitions in terms of other operations
 */
public record Operation(
        String name,
        List<Operand> inputs,
        List<Operand> outputs,
        List<Property> properties,
        List<String> sharesStateWith,
        List<Dag> semantics) {

    public enum Property {
        READS_MEMORY,
        WRITES_MEMORY,
        TRAP,
        SIDE_EFFECTS,
        CLOCKED,
        CONTROL_FLOW,
        CALL,
        BRANCH
    }

    public enum OperandType {
        SIGNED,
        UNSIGNED,
        FLOAT,
        BOOL,
        RAW
    }

    /** {@code swapsWith} holds the numbers, from 1, of the inputs that this one commutes with. */
    public record Operand(
            OperandType type, int elementWidth, int elementCount, boolean isAddress, List<Integer> swapsWith) {}

    public boolean has(Property property) {
        return properties.contains(property);
    }
}
