package convoy.common.operation;

import java.util.List;
import java.util.stream.Stream;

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
            OperandType type, int elementWidth, int elementCount, boolean isAddress, List<Integer> swapsWith) {
        /** The width of all its lanes together. */
        public long bits() {
            return (long) elementWidth * elementCount;
        }
    }

    public boolean has(Property property) {
        return properties.contains(property);
    }

    /** Whether its outputs are all that it does. One without outputs must do something else, declared or not. */
    public boolean isPure() {
        return properties.isEmpty() && sharesStateWith.isEmpty() && !outputs.isEmpty();
    }

    /** Whether the lanes of each vector operand fit one word together. */
    public boolean lanesFit(int wordBits) {
        return operands().allMatch(operand -> operand.elementCount == 1 || operand.bits() <= wordBits);
    }

    /** The inputs, then the outputs. */
    public Stream<Operand> operands() {
        return Stream.concat(inputs.stream(), outputs.stream());
    }
}
