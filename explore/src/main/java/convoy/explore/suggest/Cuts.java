package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.common.measure.DataFlow.Kind;
import convoy.common.measure.DataFlow.Node;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lists the graphs that could be one operation in a block. This is the cut enumeration of technology mapping: a node's
 * cuts are made of those of its inputs, and only the best few are kept, so the time is linear in the block.
 */
final class Cuts {
    static final int MAX_INPUTS = 4;

    /** The compiler looks for a larger graph in earlier code than this. */
    static final int MAX_STEPS = 16;

    private static final int KEPT = 16;

    /** Cuts of up to so many steps are all kept, since they are the ones that recur. */
    private static final int SMALL = 3;

    /** With more constants than this, only one at a time is tried as an input. */
    private static final int MAX_COMBINED = 3;

    /**
     * A place where a graph is computed.
     *
     * @param inner the nodes that it stands for, ascending, so that its root is the last
     * @param inputs the nodes that are its inputs, in no order
     * @param saving what selection reckons that it saves, in moves
     */
    record Occurrence(Graph graph, int[] inner, int[] inputs, double saving) {
        int root() {
            return inner[inner.length - 1];
        }
    }

    /** {@code worth} is what its nodes cost, each by the share of its uses that lie within. */
    private record Cut(int[] inner, int[] leaves, int[] constants, double worth, boolean usable) {
        double saving() {
            return worth - DataFlow.cost(leaves.length);
        }
    }

    private final List<Node> nodes;
    private final List<List<Cut>> cuts = new ArrayList<>();
    private final Map<Graph, Graph> canonical = new HashMap<>();

    private Cuts(List<Node> nodes) {
        this.nodes = nodes;
    }

    /** Only those that the compiler would choose over their separate operations. */
    static List<Occurrence> of(DataFlow.Block block) {
        Cuts all = new Cuts(block.nodes());
        List<Occurrence> found = new ArrayList<>();
        for (int root = 0; root < all.nodes.size(); root++) {
            all.cuts.add(all.isFusable(root) ? all.cutsOf(root) : List.of());
            all.cuts.get(root).stream().filter(Cut::usable).forEach(cut -> all.addForms(cut, found));
        }
        return found;
    }

    /** A fused floating-point operation would need adders of its own, which cost more than moves. */
    private boolean isFusable(int index) {
        Node node = nodes.get(index);
        return node.kind().loads()
                || node.kind() == Kind.STORE
                || (node.kind() == Kind.ARITHMETIC
                        && OperationSet.BASE.find(node.operation()).stream()
                                .flatMap(Operation::operands)
                                .noneMatch(operand -> operand.type() == Operation.OperandType.FLOAT));
    }

    private List<Cut> cutsOf(int root) {
        List<Cut> grown = List.of(cut(new int[] {root}));
        for (int input : new LinkedHashSet<>(nodes.get(root).inputs())) {
            Map<List<Integer>, Cut> unions = new LinkedHashMap<>();
            for (Cut own : grown) {
                unions.put(Arrays.stream(own.inner).boxed().toList(), own);
                for (Cut below : nodes.get(input).guard() == DataFlow.NONE ? cuts.get(input) : List.<Cut>of()) {
                    int[] inner = IntStream.concat(Arrays.stream(own.inner), Arrays.stream(below.inner))
                            .sorted()
                            .distinct()
                            .toArray();
                    if (inner.length <= MAX_STEPS && canRunAsOne(inner)) {
                        unions.computeIfAbsent(Arrays.stream(inner).boxed().toList(), unused -> cut(inner));
                    }
                }
            }
            // An input that is yet to be opened may turn out to need no leaf of its own.
            grown = best(unions.values().stream()
                    .filter(cut -> cut.leaves.length <= MAX_INPUTS + 1)
                    .toList());
        }
        return grown.stream().filter(cut -> cut.leaves.length <= MAX_INPUTS).toList();
    }

    private static List<Cut> best(List<Cut> all) {
        List<Cut> sorted = new ArrayList<>(all);
        sorted.sort(Comparator.comparingDouble(cut -> cut.leaves.length - cut.saving()));
        return IntStream.range(0, sorted.size())
                .filter(i -> i < KEPT || sorted.get(i).inner.length <= SMALL)
                .mapToObj(sorted::get)
                .toList();
    }

    /** It may hold one access, which must not pass a store on its way to the root. */
    private boolean canRunAsOne(int[] inner) {
        int[] accesses = Arrays.stream(inner)
                .filter(node -> nodes.get(node).kind() != Kind.ARITHMETIC)
                .toArray();
        return accesses.length == 0
                || (accesses.length == 1
                        && nodes.subList(accesses[0] + 1, inner[inner.length - 1] + 1).stream()
                                .noneMatch(node -> node.kind().acts()));
    }

    private Cut cut(int[] inner) {
        double[] shares = new double[inner.length];
        shares[inner.length - 1] = 1;
        Set<Integer> leaves = new LinkedHashSet<>();
        Set<Integer> constants = new LinkedHashSet<>();
        double worth = 0;
        boolean usable = true;
        for (int i = inner.length - 1; i >= 0; i--) {
            Node node = nodes.get(inner[i]);
            worth += shares[i] * DataFlow.cost(node.inputs().size());
            // A load that others need too would be done twice.
            usable &= !node.kind().loads() || shares[i] > 0.999;
            for (int input : node.inputs()) {
                int place = Arrays.binarySearch(inner, input);
                if (place >= 0) {
                    shares[place] += shares[i] / nodes.get(input).uses();
                } else {
                    (nodes.get(input).kind() == Kind.NUMBER ? constants : leaves).add(input);
                }
            }
        }
        return new Cut(inner, array(leaves), array(constants), worth, usable);
    }

    private static int[] array(Set<Integer> members) {
        return members.stream().mapToInt(Integer::intValue).toArray();
    }

    /** A constant may be wired in, which saves its move, or be an input, which serves more places. */
    private void addForms(Cut cut, List<Occurrence> found) {
        int count = Math.min(cut.constants.length, Byte.SIZE);
        for (int chosen = 0; chosen < 1 << count; chosen++) {
            int set = chosen;
            int size = cut.leaves.length + Integer.bitCount(set);
            double saving = cut.worth - DataFlow.cost(size);
            if ((count <= MAX_COMBINED || Integer.bitCount(set) <= 1) && size > 0 && size <= MAX_INPUTS && saving > 0) {
                int[] inputs = IntStream.concat(
                                Arrays.stream(cut.leaves),
                                IntStream.range(0, count)
                                        .filter(i -> (set >> i & 1) != 0)
                                        .map(i -> cut.constants[i]))
                        .toArray();
                found.add(new Occurrence(graph(cut.inner, inputs), cut.inner, inputs, saving));
            }
        }
    }

    private Graph graph(int[] inner, int[] inputs) {
        Map<Integer, Graph> graphs = new HashMap<>();
        for (int input : inputs) {
            graphs.put(input, Graph.input(input));
        }
        Graph last = Graph.literal(0);
        for (int index : inner) {
            Node node = nodes.get(index);
            last = Graph.step(
                    node.operation(),
                    node.inputs().stream()
                            .map(input -> graphs.computeIfAbsent(
                                    input,
                                    unused -> Graph.literal(nodes.get(input).number())))
                            .toArray(Graph[]::new));
            graphs.put(index, last);
        }
        return canonical.computeIfAbsent(last.ordered(), Graph::withLeastNumbering);
    }
}
