package convoy.common.program;

import java.util.List;

/** What happens in one cycle. Idle buses have no move. */
public record Instruction(List<Move> moves, List<LongImmediate> immediates) {
    public static final Instruction EMPTY = new Instruction(List.of(), List.of());

    /** A write to an immediate unit. The template follows from the values and the idle buses. */
    public record LongImmediate(Terminal.ImmediateRegister destination, Constant value) {}
}
