package convoy.worker.backend.mir;

import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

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
        UnaryOperator<Constant> change =
                constant -> constant instanceof Constant.Reference reference ? replacement.apply(reference) : constant;
        return code.stream()
                .map(instruction -> new Instruction(
                        instruction.moves().stream()
                                .map(move -> withConstant(move, change))
                                .toList(),
                        instruction.immediates().stream()
                                .map(each ->
                                        new Instruction.LongImmediate(each.destination(), change.apply(each.value())))
                                .toList()))
                .toList();
    }

    private static Move withConstant(Move move, UnaryOperator<Constant> change) {
        Terminal source = move.source() instanceof Terminal.ShortImmediate immediate
                ? new Terminal.ShortImmediate(change.apply(immediate.value()))
                : move.source();
        return new Move(move.bus(), move.guard(), source, move.destination(), move.isReturn(), move.line());
    }
}
