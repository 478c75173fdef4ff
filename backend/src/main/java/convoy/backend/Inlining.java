package convoy.backend;

import convoy.backend.plugin.Target;
import convoy.common.job.CodeOptions;
import convoy.common.llvm.FunctionOutline;
import convoy.common.llvm.FunctionOutline.CallSite;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Steers LLVM's inliner, which weighs each call alone and knows nothing of the machine.
 *
 * @param loopThreshold the inliner's threshold for calls that loops repeat, or {@link CodeOptions#DEFAULT}
 * @param room the most IR instructions that inlining may add to a partition
 */
record Inlining(int loopThreshold, int room) {
    /** LLVM's own threshold at {@code -O3}. */
    private static final int PLAIN_THRESHOLD = 250;

    /** Up to this many IR instructions, a function is no longer than a call of it. */
    private static final int TINY = 8;

    /** Beyond this, LLVM inlines only a function's last call. */
    private static final int LARGE = 300;

    /** What any partition may gain; a large one may also double. */
    private static final int BASE_GROWTH = 2000;

    /** Bounds compile time where the instruction memory bounds nothing. */
    private static final int MAX_ROOM = 1 << 14;

    /** Deeper nests are not told apart, which also ends the count in recursive functions. */
    private static final int MAX_DEPTH = 4;

    /** With fewer registers, merged bodies only spill. */
    private static final int FEW_REGISTERS = 12;

    /** A call ends a superblock, which wastes more than it does on an ordinary processor. */
    private static final int LOOP_THRESHOLD = 525;

    /**
     * It wastes still more of a machine with at least {@link #WIDE_BUSES} buses and {@link #WIDE_REGISTERS} registers.
     */
    private static final int WIDE_LOOP_THRESHOLD = 900;

    /** Enough buses to run two operations at once. */
    private static final int WIDE_BUSES = 4;

    /** Enough registers for the values of two functions. */
    private static final int WIDE_REGISTERS = 24;

    /** An IR instruction takes about so many moves. */
    private static final int MOVES_PER_INSTRUCTION = 3;

    /** Inlining gets one such part of the instruction memory. */
    private static final int MEMORY_SHARE = 4;

    /** A loop is taken to make two to the power of this many trips. */
    private static final int LOG_TRIPS = 3;

    /** With few registers, only a hot callee of up to so many IR instructions saves more than it spills. */
    private static final int SMALL = 60;

    /** The values are coarse, so that similar machines share optimized IR. */
    static Inlining of(Target target) {
        int buses = target.network().busCount();
        int registers = target.convention().limit();
        int threshold = registers < FEW_REGISTERS
                ? CodeOptions.DEFAULT
                : buses >= WIDE_BUSES && registers >= WIDE_REGISTERS ? WIDE_LOOP_THRESHOLD : LOOP_THRESHOLD;
        long words = target.machine().codeWords();
        long fitting = Math.min(words, 1L << 24)
                * Math.min(buses, MOVES_PER_INSTRUCTION)
                / MOVES_PER_INSTRUCTION
                / MEMORY_SHARE;
        return new Inlining(
                threshold, words <= 0 ? MAX_ROOM : Integer.highestOneBit((int) Math.min(fitting, MAX_ROOM)));
    }

    /** In IR instructions. */
    int largestHotCallee() {
        return loopThreshold == CodeOptions.DEFAULT ? SMALL : room;
    }

    /** Gives the room to the calls that run most for their size, and forbids the others. Returns the threshold. */
    int steer(List<FunctionOutline> functions, boolean forSpeed) {
        int threshold = forSpeed ? loopThreshold : CodeOptions.DEFAULT;
        Map<FunctionOutline, Integer> sizes = new HashMap<>();
        Map<CallSite, Integer> depths = depths(functions);
        List<CallSite> copying = new ArrayList<>();
        for (CallSite call : depths.keySet()) {
            int size = sizeWithCallees(call.callee(), sizes);
            if (size > TINY
                    && !call.callee().isInliningDecided()
                    && !call.callee().isUsedOnce()) {
                copying.add(call);
            }
        }
        copying.sort(Comparator.comparingDouble(call ->
                sizeWithCallees(call.callee(), sizes) / (double) (1 << (LOG_TRIPS * depths.getOrDefault(call, 0)))));
        long left = Math.min(
                room,
                BASE_GROWTH
                        + functions.stream()
                                .mapToLong(FunctionOutline::instructions)
                                .sum());
        for (CallSite call : copying) {
            int size = sizeWithCallees(call.callee(), sizes);
            if (size > left) {
                call.forbidInlining();
            } else {
                left -= size <= LARGE ? size : 0;
                if (threshold != CodeOptions.DEFAULT && depths.getOrDefault(call, 0) == 0) {
                    call.limitInlining(PLAIN_THRESHOLD);
                }
            }
        }
        return threshold;
    }

    /** The loops around each call, counting those around the calls of its function. */
    private static Map<CallSite, Integer> depths(List<FunctionOutline> functions) {
        Map<FunctionOutline, Integer> outer = new HashMap<>();
        Map<CallSite, Integer> depths = new LinkedHashMap<>();
        Deque<FunctionOutline> work = new ArrayDeque<>(functions);
        while (!work.isEmpty()) {
            FunctionOutline caller = work.pop();
            for (CallSite call : caller.calls()) {
                int depth = Math.min(MAX_DEPTH, outer.getOrDefault(caller, 0) + call.loopDepth());
                depths.put(call, depth);
                if (depth > outer.getOrDefault(call.callee(), 0)) {
                    outer.put(call.callee(), depth);
                    work.add(call.callee());
                }
            }
        }
        return depths;
    }

    /** A function's size once it has taken in what LLVM is likely to inline. */
    private static int sizeWithCallees(FunctionOutline function, Map<FunctionOutline, Integer> sizes) {
        Integer known = sizes.putIfAbsent(function, function.instructions());
        if (known != null) {
            return known;
        }
        int size = function.instructions();
        for (CallSite call : function.calls()) {
            int callee = sizeWithCallees(call.callee(), sizes);
            size += callee <= LARGE || call.callee().isUsedOnce() ? Math.max(0, callee - 2) : 0;
        }
        sizes.put(function, size);
        return size;
    }
}
