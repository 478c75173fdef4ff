package convoy.common.program;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What happens in one cycle. Idle buses have no move. */
public record Instruction(List<Move> moves, List<LongImmediate> immediates) {
    public static final Instruction EMPTY = new Instruction(List.of(), List.of());

    /** A write to an immediate unit. The template follows from the values and the idle buses. */
    public record LongImmediate(Terminal.ImmediateRegister destination, Constant value) {}

    /** The same instruction with every reference to a symbol replaced. */
    public Instruction withReferences(Function<Constant.Reference, Constant> replacement) {
        if (!hasReferences()) {
            return this;
        }
        List<Move> newMoves = new ArrayList<>(moves);
        newMoves.replaceAll(move -> move.source() instanceof Terminal.ShortImmediate immediate
                        && immediate.value() instanceof Constant.Reference reference
                ? new Move(
                        move.bus(),
                        move.guard(),
                        new Terminal.ShortImmediate(replacement.apply(reference)),
                        move.destination(),
                        move.isReturn(),
                        move.line())
                : move);
        List<LongImmediate> newImmediates = new ArrayList<>(immediates);
        newImmediates.replaceAll(each -> each.value instanceof Constant.Reference reference
                ? new LongImmediate(each.destination, replacement.apply(reference))
                : each);
        return new Instruction(newMoves, newImmediates);
    }

    public boolean hasReferences() {
        for (int i = 0; i < moves.size(); i++) {
            if (moves.get(i).source() instanceof Terminal.ShortImmediate immediate
                    && immediate.value() instanceof Constant.Reference) {
                return true;
            }
        }
        for (int i = 0; i < immediates.size(); i++) {
            if (immediates.get(i).value instanceof Constant.Reference) {
                return true;
            }
        }
        return false;
    }
}
