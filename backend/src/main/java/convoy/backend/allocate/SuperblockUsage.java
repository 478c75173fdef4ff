package convoy.backend.allocate;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How one superblock uses the values that cross it, and how many registers it needs for its own. */
final class SuperblockUsage {
    /** The nodes of the superblock that read each web. */
    final Map<Web, List<Node>> readers = new LinkedHashMap<>();

    /** The nodes of the superblock that give a web a value which outlives it. */
    final Map<Web, Node> writers = new LinkedHashMap<>();

    /** Values that are live on entry and still at the last exit. */
    final Set<Node> passing = new HashSet<>();

    /** The most values, other than the passing ones, that are live at once. */
    int pressure;

    SuperblockUsage(Superblock superblock, Superblocks superblocks, WebCoalescer webs) {
        List<Node> nodes = new ArrayList<>();
        Map<Node, Integer> lastUse = new HashMap<>();
        Set<Node> entering = new HashSet<>(superblock.live);
        for (Block block : superblock.blocks) {
            nodes.addAll(block.nodes);
            nodes.add(block.end);
            int exit = nodes.size();
            for (Block successor : block.successors) {
                if (superblocks.of(successor).head() != successor) {
                    continue;
                }
                for (Node value : superblocks.of(successor).live) {
                    Node source = Superblocks.supplied(value, block, successor);
                    lastUse.put(source, exit);
                    if (!entering.contains(source) || webs.find(source) != webs.of(value)) {
                        writers.put(webs.of(value), source);
                    } else if (block == superblock.tail()) {
                        passing.add(source);
                    }
                }
            }
        }
        for (int i = 0; i < nodes.size(); i++) {
            for (Node input : nodes.get(i).inputs) {
                lastUse.merge(input, i, Math::max);
                if (entering.contains(input)) {
                    readers.computeIfAbsent(webs.of(input), unused -> new ArrayList<>())
                            .add(nodes.get(i));
                }
            }
        }
        measurePressure(superblock, nodes, lastUse);
    }

    private void measurePressure(Superblock superblock, List<Node> nodes, Map<Node, Integer> lastUse) {
        int[] change = new int[nodes.size() + 2];
        for (Node value : superblock.live) {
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
