package convoy.ops.debug;

import convoy.common.debug.DebugInfo;
import convoy.common.program.FunctionNames;
import convoy.common.program.Program;
import convoy.common.sim.CallStack;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Tells where memory may not be as the source says. Optimized code keeps variables in registers, and moves, merges and
 * drops its stores, but it has made up for all that when it returns. So only procedures that are under way matter, and
 * only for what they may write.
 */
final class StaleMemory {
    private final ProgramIndex index;

    /** Innermost first. */
    private final Set<Program.CodeLabel> active = new LinkedHashSet<>();

    StaleMemory(ProgramIndex index, CallStack stack) {
        this.index = index;
        // The outermost is the start-up code, which has finished its work when it calls.
        for (int i = stack.depth() - 1; i >= Math.min(1, stack.depth() - 1); i--) {
            if (i == stack.depth() - 1 || !stack.frame(i + 1).tailCalled()) {
                active.add(stack.frame(i).procedure());
            }
        }
    }

    /** The function that may have a newer value for an address, if there is one. */
    Optional<String> holder(String space, long address) {
        DebugInfo.Datum datum = index.datumAt(space, address).orElse(null);
        ProgramIndex.Location variable = new ProgramIndex.Location(space, datum == null ? -1 : datum.address());
        boolean reachable = datum == null || datum.exposed();
        boolean innermost = true;
        for (Program.CodeLabel procedure : active) {
            Routine routine = index.routineAt(procedure.address());
            boolean holds = routine == null
                    ? reachable && index.isForeign(procedure)
                    : routine.optimized
                            && (routine.written.contains(variable)
                                    || (reachable && routine.writesThroughPointers)
                                    // It may be a local of the function.
                                    || (datum == null && innermost));
            if (holds) {
                return Optional.of(FunctionNames.readable(procedure.name()));
            }
            if (routine != null && routine.read.contains(variable)) {
                // The callers had to store the variable before they let this function read it.
                break;
            }
            innermost = false;
        }
        return Optional.empty();
    }
}
