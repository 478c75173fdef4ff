package convoy.backend.allocate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** The cheapest set of edges that parts a sink from a source, by Dinic's algorithm for the maximum flow. */
final class MinimumCut {
    static final int SOURCE = 0;
    static final int SINK = 1;
    static final double UNCUTTABLE = Double.POSITIVE_INFINITY;

    /** What rounding leaves of a capacity, as a share of it, counts as nothing, so that equal cuts tie. */
    private static final double ROUNDING = 1e-9;

    private static final class Edge {
        final int to;
        /** Its position among the edges of {@code to}. */
        final int reverse;

        double room;

        Edge(int to, int reverse, double room) {
            this.to = to;
            this.reverse = reverse;
            this.room = room;
        }
    }

    private final List<List<Edge>> edges = new ArrayList<>(List.of(new ArrayList<>(), new ArrayList<>()));
    private int[] levels = {};
    private int[] tried = {};

    int addNode() {
        edges.add(new ArrayList<>());
        return edges.size() - 1;
    }

    /** It costs so much to have {@code from} on the source's side and {@code to} on the sink's. */
    void add(int from, int to, double cost) {
        if (from != to) {
            edges.get(from).add(new Edge(to, edges.get(to).size(), cost));
            edges.get(to).add(new Edge(from, edges.get(from).size() - 1, 0));
        }
    }

    /** The nodes on the source's side; of equal cuts, the one that has fewest. Some cut must be finite. */
    BitSet sourceSide() {
        while (level()) {
            tried = new int[edges.size()];
            double pushed;
            do {
                pushed = push(SOURCE, UNCUTTABLE);
            } while (pushed > 0);
        }
        BitSet side = new BitSet();
        for (int node = 0; node < levels.length; node++) {
            side.set(node, levels[node] >= 0);
        }
        return side;
    }

    /** Finds each node's distance from the source, and tells whether the sink has one. */
    private boolean level() {
        levels = new int[edges.size()];
        Arrays.fill(levels, -1);
        levels[SOURCE] = 0;
        Deque<Integer> work = new ArrayDeque<>(List.of(SOURCE));
        while (!work.isEmpty()) {
            int node = work.remove();
            for (Edge edge : edges.get(node)) {
                if (edge.room > 0 && levels[edge.to] < 0) {
                    levels[edge.to] = levels[node] + 1;
                    work.add(edge.to);
                }
            }
        }
        return levels[SINK] >= 0;
    }

    private double push(int node, double most) {
        if (node == SINK) {
            return most;
        }
        for (List<Edge> out = edges.get(node); tried[node] < out.size(); tried[node]++) {
            Edge edge = out.get(tried[node]);
            double pushed =
                    edge.room > 0 && levels[edge.to] == levels[node] + 1 ? push(edge.to, Math.min(most, edge.room)) : 0;
            if (pushed > 0) {
                edge.room = edge.room - pushed < ROUNDING * edge.room ? 0 : edge.room - pushed;
                edges.get(edge.to).get(edge.reverse).room += pushed;
                return pushed;
            }
        }
        return 0;
    }
}
