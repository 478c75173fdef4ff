package convoy.ops.debug;

import java.util.Arrays;

/**
 * Numbers each call, and each pass through its code. A pass ends at a jump backwards. The moves of one line are scattered
 * over optimized code, and a breakpoint is to stop once for them all.
 */
final class CodePasses {
    // By depth of the call stack.
    private long[] calls = new long[64];
    private long[] passes = new long[calls.length];

    private int depth;
    private long count;

    int depth() {
        return depth;
    }

    long current() {
        return passes[depth];
    }

    /** The number of the call that is under way at a depth; 0 if none is. */
    long call(int at) {
        return at <= depth ? calls[at] : 0;
    }

    /** Notes a jump, a call or a return. */
    void arrive(int newDepth, int from, int to) {
        if (newDepth >= calls.length) {
            calls = Arrays.copyOf(calls, 2 * newDepth);
            passes = Arrays.copyOf(passes, calls.length);
        }
        if (newDepth > depth) {
            calls[newDepth] = ++count;
            passes[newDepth] = count;
        } else if (newDepth == depth && to <= from) {
            passes[newDepth] = ++count;
        }
        depth = newDepth;
    }
}
