package convoy.backend.mir;

import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import java.util.List;
import java.util.function.Function;

/**
 * Instructions that are placed as they are, with the register that each argument and result uses.
 *
 * @param keepsCalleeSaved true of the compiler's own; a programmer's may change any register
 */
public record InlineAssembly(
        List<Instruction> instructions, int[] argumentRegisters, int[] resultRegisters, boolean keepsCalleeSaved) {
    /** The symbol by which the instructions refer to the first of them. */
    public static final String START = "<inline assembly>";

    public InlineAssembly(List<Instruction> instructions, int[] argumentRegisters, int[] resultRegisters) {
        this(instructions, argumentRegisters, resultRegisters, false);
    }

    /** The instructions as they are when they lie so far into a function. */
    public List<Instruction> placedAt(String function, int position) {
        return withReferences(
                instructions,
                reference -> reference.symbol().equals(START)
                        ? new Constant.Reference(function, position + reference.addend(), reference.addressBits())
                        : reference);
    }

    /** Replaces every reference to a symbol. */
    public static List<Instruction> withReferences(
            List<Instruction> code, Function<Constant.Reference, Constant> replacement) {
        return code.stream()
                .map(instruction -> instruction.withReferences(replacement))
                .toList();
    }
}
