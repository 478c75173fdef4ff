package convoy.backend.schedule;

import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Ordering;
import convoy.backend.flow.Value;
import convoy.backend.plugin.Network;
import java.util.Arrays;
import java.util.List;

/** The orders and tactics that a search starts from, the most often successful first. */
final class Presets {
    /**
     * @param urgency from 0, expression by expression, to 1, longest path first
     * @param room registers that are kept out of the order's reach, for the scheduler's own use
     */
    private record Preset(
            double urgency, boolean conditionFirst, double chaining, int room, boolean sparesCopies, Tactics tactics) {}

    private static final List<Preset> ALL = List.of(
            // A compromise between registers and latency, which is all that most superblocks get.
            new Preset(0.5, true, 3, 1, true, Tactics.PLAIN),
            // The fewest registers, for small files.
            new Preset(0, true, 0, 1, true, Tactics.PLAIN),
            // Longest path first, for wide machines; results do not wait for their registers.
            new Preset(1, true, 0, 2, false, new Tactics(3, false, 0)),
            // The fewest moves, for machines that are short of buses.
            new Preset(0, false, 0, 1, true, new Tactics(5, true, 0)),
            // Keeps chains together, so that their results are bypassed.
            new Preset(0.8, true, 8, 1, false, new Tactics(3, true, 0)),
            // Few registers, but moves are cheap.
            new Preset(0.25, true, 1, 2, false, new Tactics(2, false, 0)),
            // Longest path first, but moves are dear.
            new Preset(1, true, 3, 1, true, new Tactics(5, true, 0)),
            // Time alone counts, with many registers left to the scheduler.
            new Preset(0.6, false, 0, 3, true, new Tactics(1, true, 0)));

    static final int COUNT = ALL.size();

    /** Lets the depth-first order decide between instructions that are equally urgent. */
    private static final double TIE_BREAK = 1e-4;

    /** For each operation that can start in a cycle, so many results on their way hide the usual latencies. */
    private static final int VALUES_PER_OPERATION = 4;

    private Presets() {}

    static Ordering.Policy policy(DependenceGraph dependences, int index) {
        Preset preset = ALL.get(index);
        Ordering ordering = dependences.ordering();
        double[] keys = ordering.depthFirst(preset.conditionFirst);
        int[] heights = ordering.heights();
        double tallest = Arrays.stream(heights).max().orElse(0) + 1.0;
        for (int id = 0; id < keys.length; id++) {
            double slack = (1 - heights[id] / tallest) * ordering.size();
            keys[id] = (1 - preset.urgency) * keys[id] + preset.urgency * slack + TIE_BREAK * keys[id];
        }
        int crowded = Math.min(
                dependences.plan.limit - preset.room,
                preset.urgency < 1 ? usefulValues(dependences) : Integer.MAX_VALUE);
        return new Ordering.Policy(keys, preset.chaining, crowded, preset.sparesCopies);
    }

    /**
     * How many live values keep the machine busy. Running further ahead, because a large file allows it, only sends
     * results through registers that could have been bypassed.
     */
    private static int usefulValues(DependenceGraph dependences) {
        Network network = dependences.plan.machine.target.network();
        int readPorts = Arrays.stream(network.files())
                .map(file -> network.banks()[file].reads().length)
                .sum();
        long entering = dependences.entering.stream()
                .filter(value -> value.entryLocation != Value.NOWHERE && !value.outside)
                .count();
        return (int) entering + VALUES_PER_OPERATION * Math.min(readPorts, (network.busCount() + 1) / 2);
    }

    static Tactics tactics(int index) {
        return ALL.get(index).tactics;
    }
}
