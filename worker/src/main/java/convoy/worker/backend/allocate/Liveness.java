package convoy.worker.backend.allocate;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the values that are live into each region. The allocator gives exactly these a place, and the scheduler keeps
 * exactly these at the exits that lead there.
 *
 * <p>Partial definitions need no cases here, because the graph spells them out. A guarded write is a select that reads the
 * earlier value, until {@link convoy.worker.backend.mir.GuardedWrites} finds that the guards cover every case. Each word
 * of a wider value is a value of its own.
 */
final class Liveness {
    private Liveness() {}

    /** Walks back from every use to its definition. */
    static void find(Regions regions) {
        Graph graph = regions.graph;
        List<List<Region>> users = new ArrayList<>(Collections.nCopies(graph.nodeCount(), List.of()));
        List<Node> crossing = new ArrayList<>();
        for (Block block : graph.blocks) {
            block.forEachNode(node -> {
                for (int i = 0; i < node.inputs.length && node.op != Op.RESULT; i++) {
                    Node input = node.input(i);
                    Region user = regions.of(node.op == Op.PHI ? block.predecessors.get(i) : block);
                    if (input.block != null && (regions.of(input.block) != user || input.op == Op.PHI)) {
                        if (users.get(input.id).isEmpty()) {
                            users.set(input.id, new ArrayList<>());
                            crossing.add(input);
                        }
                        users.get(input.id).add(user);
                    }
                }
            });
        }
        int[] marks = new int[regions.all.size()];
        for (Node value : crossing) {
            Region home = regions.of(value.block());
            Deque<Region> work = new ArrayDeque<>(users.get(value.id));
            while (!work.isEmpty()) {
                Region region = work.pop();
                if (marks[region.id] == value.id + 1 || (region == home && value.op != Op.PHI)) {
                    continue;
                }
                marks[region.id] = value.id + 1;
                region.live.add(value);
                if (region != home) {
                    region.head().predecessors.forEach(predecessor -> work.push(regions.of(predecessor)));
                }
            }
        }
        regions.all.forEach(region -> shareAmongLandings(regions, region));
    }

    /** The targets of a computed jump must agree on where everything is, since the jump does not know its target. */
    private static void shareAmongLandings(Regions regions, Region region) {
        if (region.tail().end.op == Op.JUMP_TO) {
            Set<Node> shared = new LinkedHashSet<>();
            region.tail().successors.forEach(landing -> shared.addAll(regions.of(landing).live));
            for (Block landing : region.tail().successors) {
                regions.of(landing).live.clear();
                regions.of(landing).live.addAll(shared);
            }
        }
    }
}
