package convoy.worker.backend.mir;

import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import java.util.List;
import java.util.function.Function;

/** Instructions that the programmer wrote, with the register that each argument and result uses. */
public record InlineAssembly(List<Instruction> instructions, int[] argumentRegisters, int[] resultRegisters) {
    /** The symbol by which the instructions refer to the first of them. */
    public static final String START = "<inline assembly>";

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
