package convoy.worker.backend.allocate;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How one region uses the values that cross it, and how many registers it needs for its own. */
final class RegionUsage {
    /** The nodes of the region that read each variable. */
    final Map<Variable, List<Node>> readers = new LinkedHashMap<>();

    /** The nodes of the region that give a variable a value which outlives it. */
    final Map<Variable, Node> writers = new LinkedHashMap<>();

    /** Values that are live on entry and still at the last exit. */
    final Set<Node> passing = new HashSet<>();

    /** The most values, other than the passing ones, that are live at once. */
    int pressure;

    RegionUsage(Region region, Regions regions, Variables variables) {
        List<Node> nodes = new ArrayList<>();
        Map<Node, Integer> lastUse = new HashMap<>();
        Set<Node> entering = new HashSet<>(region.live);
        for (Block block : region.blocks) {
            nodes.addAll(block.nodes);
            nodes.add(block.end);
            int exit = nodes.size();
            for (Block successor : block.successors) {
                if (regions.of(successor).head() != successor) {
                    continue;
                }
                for (Node value : regions.of(successor).live) {
                    Node source = Regions.supplied(value, block, successor);
                    lastUse.put(source, exit);
                    if (!entering.contains(source) || variables.find(source) != variables.of(value)) {
                        writers.put(variables.of(value), source);
                    } else if (block == region.tail()) {
                        passing.add(source);
                    }
                }
            }
        }
        for (int i = 0; i < nodes.size(); i++) {
            for (Node input : nodes.get(i).inputs) {
                lastUse.merge(input, i, Math::max);
                if (entering.contains(input)) {
                    readers.computeIfAbsent(variables.of(input), unused -> new ArrayList<>())
                            .add(nodes.get(i));
                }
            }
        }
        measurePressure(region, nodes, lastUse);
    }

    private void measurePressure(Region region, List<Node> nodes, Map<Node, Integer> lastUse) {
        int[] change = new int[nodes.size() + 2];
        for (Node value : region.live) {
            if (!passing.contains(value)) {
                change[0]++;
                change[lastUse.getOrDefault(value, 0)]--;
            }
        }
        for (int i = 0; i < nodes.size(); i++) {
            // A result that only the next operation reads goes straight to it.
            int last = lastUse.getOrDefault(nodes.get(i), i);
            if (last > i + 1 && nodes.get(i).op != Op.HOLD) {
                change[i]++;
                change[last]--;
            }
        }
        int live = 0;
        for (int step : change) {
            live += step;
            pressure = Math.max(pressure, live);
        }
    }
}
