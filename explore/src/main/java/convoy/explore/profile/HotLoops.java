package convoy.explore.profile;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the loops that take the most cycles, from the backward jumps of a run. */
final class HotLoops {
    private static final int MAX_LOOPS = 8;

    /**
     * The instructions from {@code first} to {@code last}.
     *
     * @param passes how often the first ran, or the last if the loop is entered in its middle. That is, after unrolling, less than the source's iterations
     * @param cycles without those of callees
     */
    record Loop(int first, int last, long passes, long cycles) {
        private boolean mostlyRuns(Loop inner) {
            return inner.first > first && inner.last <= last && 2 * inner.cycles > cycles;
        }
    }

    private HotLoops() {}

    /** The hottest first. A loop whose time is mostly that of one inner loop is left out. */
    static List<Loop> of(CallProfile profile) {
        Map<Integer, Integer> ends = new TreeMap<>();
        Map<Integer, Long> repeats = new TreeMap<>();
        profile.tree.backwardJumps().forEach((jump, count) -> {
            if (profile.places.entryOf(jump.from()) == profile.places.entryOf(jump.to())) {
                // A block that seldom runs lies at the procedure's end, and its way back does not lengthen the loop.
                if (4 * count >= profile.executions[jump.to()]) {
                    ends.merge(jump.to(), jump.from(), Math::max);
                }
                repeats.merge(jump.to(), count, Long::sum);
            }
        });
        List<Loop> loops = ends.entrySet().stream()
                .filter(loop -> 2 * repeats.getOrDefault(loop.getKey(), 0L) >= profile.executions[loop.getKey()])
                .map(loop -> new Loop(
                        loop.getKey(),
                        loop.getValue(),
                        Math.max(profile.executions[loop.getKey()], profile.executions[loop.getValue()]),
                        Arrays.stream(profile.executions, loop.getKey(), loop.getValue() + 1)
                                .sum()))
                .toList();
        return CallProfile.descending(loops, Loop::cycles).stream()
                .filter(loop -> loops.stream().noneMatch(loop::mostlyRuns))
                .limit(MAX_LOOPS)
                .toList();
    }
}
