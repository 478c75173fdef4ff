package convoy.ops.debug;

import convoy.common.debug.DebugProcedure;
import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.sim.CallStack;
import org.jspecify.annotations.Nullable;

/**
 * One activation of a function of the source. Several share a procedure's frame if they were inlined.
 *
 * @param depth of the procedure in the call stack, where 1 is the outermost
 * @param beginning whether none of its line has run yet
 */
record SourceFrame(CallStack.Frame call, int depth, Move.@Nullable SourceLine line, boolean beginning) {
    String name() {
        return line == null || line.function().isEmpty()
                ? FunctionNames.readable(call.procedure().name())
                : line.function();
    }

    /** Where the frame of unoptimized code begins, given the stack pointer on entry. */
    static long base(DebugProcedure.Frame layout, long stackPointer) {
        return (stackPointer - layout.size()) & -(long) layout.alignment();
    }
}
