package convoy.worker.backend.flow;

import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.allocate.Regions;
import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Orders regions so that the busiest edges need no jump. */
final class Layout {
    private record Edge(Region from, Region to, double saving) {}

    private Layout() {}

    static List<Region> order(Regions regions) {
        List<Region> used = regions.inUse();
        List<Edge> edges = new ArrayList<>();
        for (Region region : used) {
            Block tail = region.tail();
            for (Block successor : tail.end.op == Op.JUMP_TO ? List.<Block>of() : tail.successors) {
                // A taken branch costs no more than an untaken one, so a fall only saves the second jump of two.
                double chance = tail.chanceOf(successor);
                double share = tail.end.op == Op.BRANCH ? Math.min(chance, 1 - chance) * (1 + chance / 8) : 1;
                double saving = Region.callEnding(tail) != null || (successor.counted && successor != tail)
                        ? Double.MAX_VALUE
                        : tail.frequency * share;
                edges.add(new Edge(region, regions.of(successor), saving));
            }
        }
        edges.sort(Comparator.comparingDouble(edge -> -edge.saving));
        int count = regions.all.size();
        int[] next = new int[count];
        boolean[] follows = new boolean[count];
        int[] otherEnd = new int[count];
        Arrays.fill(next, -1);
        Arrays.setAll(otherEnd, id -> id);
        for (Edge edge : edges) {
            int from = edge.from.id;
            int to = edge.to.id;
            if (next[from] < 0 && !follows[to] && otherEnd[from] != to) {
                next[from] = to;
                follows[to] = true;
                int start = otherEnd[from];
                int end = otherEnd[to];
                otherEnd[start] = end;
                otherEnd[end] = start;
            }
        }
        List<Region> order = new ArrayList<>();
        for (Region region : used) {
            for (int id = follows[region.id] ? -1 : region.id; id >= 0; id = next[id]) {
                order.add(regions.all.get(id));
            }
        }
        return order;
    }
}
