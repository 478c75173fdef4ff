package convoy.backend.plugin;

import convoy.common.operation.Operation;
import java.util.regex.Pattern;

/** How wide a unit's ports must be for an operation to give the result that C expects. */
final class PortWidths {
    private static final Pattern COMPARISON = Pattern.compile("(eq|ne|gt|ge|lt|le)u?(64|f|d)?|u?ord[fd]");
    private static final Pattern SHIFT = Pattern.compile("(shl|shru?|rot[lr])(64)?");
    private static final Pattern BYTE_DATA = Pattern.compile("a?(st8|stq|ldu8|ldqu)");
    private static final Pattern HALF_DATA = Pattern.compile("a?(st16|sth|ldu16|ldhu)");
    private static final Pattern WIDTH_DECIDES_PRECISION =
            Pattern.compile("(add|sub|mul|div|neg|abs|(eq|ne|gt|ge|lt|le)u?|u?ord)f");

    private PortWidths() {}

    /** {@code widths} are those of the inputs' ports, then the outputs'. */
    static boolean suffice(Operation operation, int[] widths, int wordBits) {
        String name = operation.name();
        int inputs = operation.inputs().size();
        for (int i = 0; i < widths.length; i++) {
            Operation.Operand operand =
                    i < inputs ? operation.inputs().get(i) : operation.outputs().get(i - inputs);
            boolean flag = i >= inputs && COMPARISON.matcher(name).matches();
            if (widths[i] < (flag ? 1 : needed(operation, operand, i, wordBits))
                    || (!flag
                            && widths[i] != Float.SIZE
                            && WIDTH_DECIDES_PRECISION.matcher(name).matches())) {
                return false;
            }
        }
        return true;
    }

    private static int needed(Operation operation, Operation.Operand operand, int index, int wordBits) {
        String name = operation.name();
        boolean control = operation.has(Operation.Property.BRANCH) || operation.has(Operation.Property.CALL);
        if (operand.elementCount() > 1) {
            return (int) operand.bits();
        }
        // The linker puts nothing beyond what an address port reaches.
        if (operand.isAddress()
                || (control && index == operation.inputs().size() - 1)
                || (name.startsWith("select") && index == 2)) {
            return 1;
        }
        if (index == 1 && SHIFT.matcher(name).matches()) {
            return Integer.numberOfTrailingZeros(wordBits);
        }
        // The data comes last. A base and an offset are no address until they are added, and so need all their bits.
        boolean data = index == operation.inputs().size() + operation.outputs().size() - 1;
        if (data && BYTE_DATA.matcher(name).matches()) {
            return Byte.SIZE;
        }
        if (data && HALF_DATA.matcher(name).matches()) {
            return Short.SIZE;
        }
        boolean wide = name.endsWith("64")
                || (operand.elementWidth() == Long.SIZE && operand.type() == Operation.OperandType.FLOAT);
        return wide ? wordBits : Integer.SIZE;
    }
}
