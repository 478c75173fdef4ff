package convoy.ops.debug;

import convoy.common.debug.DebugProcedure.Row;
import convoy.common.program.Move;
import convoy.common.sim.CallStack;
import convoy.common.sim.MachineState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program while it is held: why, where, and what its variables are. */
final class Stop {
    /** How many calls of a deeper stack are listed. */
    static final int MAX_CALLS = 10_000;

    /** {@code reason} is the protocol's word for it. */
    record Cause(String reason, String text, List<Integer> breakpoints) {}

    final Cause cause;
    final MachineState state;
    final Values values;
    final Move.@Nullable SourceLine line;
    private final ProgramIndex index;
    private final boolean beginning;
    private final List<SourceFrame> frames = new ArrayList<>();

    /** {@code beginning} says whether none of the line has run yet. */
    Stop(Cause cause, MachineState state, Values values, Move.@Nullable SourceLine line, boolean beginning) {
        this.cause = cause;
        this.state = state;
        this.values = values;
        this.index = values.index;
        this.line = line;
        this.beginning = beginning;
    }

    /** Innermost first. */
    List<SourceFrame> frames() {
        CallStack stack = state.stack();
        if (frames.isEmpty()) {
            for (int depth = stack.depth(); depth > Math.max(0, stack.depth() - MAX_CALLS); depth--) {
                CallStack.Frame call = stack.frame(depth - 1);
                Move.SourceLine at = frames.isEmpty() ? line : lineOfCall(call.address());
                do {
                    frames.add(new SourceFrame(call, depth, at, beginning && frames.isEmpty()));
                    at = at == null ? null : at.inlinedAt();
                } while (at != null);
            }
        }
        return frames;
    }

    private Move.@Nullable SourceLine lineOfCall(int address) {
        Routine routine = index.routineAt(address);
        // The statements before a call may end in its delay slots.
        Row row = routine == null ? null : routine.rowAt(address + index.delaySlots);
        return row != null
                ? row.line()
                : index.lineOf(
                        index.moves(address).stream().filter(index::isJump).toList());
    }
}
