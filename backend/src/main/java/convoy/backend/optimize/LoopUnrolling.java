package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Linear;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.llvm.ir.IrDetail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Unrolls loops of one block whose number of trips is known, so that their counting and jumping is shared. */
public final class LoopUnrolling {
    /** The size, in operations, up to which a loop on a machine that runs one operation a cycle is unrolled. */
    private static final int BASE_SIZE = 44;

    /** By then the loop's overhead is too small a part to matter. */
    private static final int MAX_FACTOR = 16;

    /** A loop with more trips loses little by being entered and left. */
    private static final int MAX_WHOLE_FACTOR = 64;

    /** How many times larger than other loops one may become if it then disappears. */
    private static final long WHOLE = 6;

    /** Unrolling must save at least about this many iterations' overhead in each call of the function. */
    private static final int MIN_ITERATIONS = 12;

    /** A loop that runs so often in each call may become twice as large. */
    private static final int HOT_ITERATIONS = 1000;

    /** Peeling trips to make the rest divisible pays only if the unrolled loop still makes so many passes. */
    private static final long MIN_PASSES_IF_PEELED = 8;

    private final MirFunction function;
    private final Block body;
    private final Block preheader;
    private final List<Node> original;
    private final Builder build;
    private final Map<Node, Integer> origins = new HashMap<>();
    private int copyCount;

    private LoopUnrolling(MirFunction function, Loop loop) {
        this.function = function;
        this.body = loop.header;
        this.preheader = requireNonNull(loop.preheader());
        this.original = body.nodes;
        this.build = new Builder(function);
    }

    /** {@code threshold} is the user's limit on an unrolled loop's size, or negative. */
    public static void run(MirFunction function, CostModel costModel, int threshold) {
        Loops loops = SimplifyCfg.withPreheaders(function);
        int limit = threshold >= 0 ? threshold : usualLimit(costModel);
        for (Loop loop : loops.innerFirst) {
            List<Node> nodes = loop.header.nodes;
            if (loop.blocks.size() > 1
                    || loop.header.keepsRolled
                    || loop.header.frequency < MIN_ITERATIONS
                    || function.isCold(loop.header)
                    || nodes.stream().anyMatch(costModel::becomesCall)) {
                continue;
            }
            loop.header.forEachNode(Node::resolveInputs);
            Inductions sums = new Inductions(function, loop);
            long trips = sums.constantTrips();
            int size = Math.max(1, costModel.size(nodes) - 2);
            // An inner loop that disappears lets the loop around it be pipelined, and saves entering and leaving.
            boolean nested = requireNonNull(loop.parent).parent != null && loop.parent.children.size() == 1;
            int room = threshold < 0 && loop.header.frequency >= HOT_ITERATIONS
                    ? Math.max(limit, Math.min(2 * limit, costModel.roomForALoop()))
                    : limit;
            int factor = nested
                            && trips > 0
                            && trips <= MAX_WHOLE_FACTOR
                            && fitsWhole(loop.header, size, sums, costModel, WHOLE * limit)
                    ? (int) trips
                    : factor(trips, Math.min(room / size, MAX_FACTOR));
            if (factor > 1) {
                new LoopUnrolling(function, loop).unroll(factor, (int) (trips % factor), factor == trips);
            }
        }
        function.tidy();
    }

    static int usualLimit(CostModel costModel) {
        return (int) (BASE_SIZE * Math.max(1, Math.sqrt(costModel.width)));
    }

    /** Unrolls by a divisor of the trips, and tells for each node the position of the one that it stands for. */
    static Map<Node, Integer> repeat(MirFunction function, Loop loop, int factor) {
        LoopUnrolling unrolling = new LoopUnrolling(function, loop);
        unrolling.unroll(factor, 0, false);
        for (int i = 0; i < unrolling.original.size(); i++) {
            unrolling.origins.put(unrolling.original.get(i), i);
        }
        return unrolling.origins;
    }

    /** The more of a loop folds away, the more room the rest is worth. */
    private static boolean fitsWhole(Block body, int size, Inductions sums, CostModel costModel, long limit) {
        double left = Math.max(1, Math.min(size, size + 2 - costModel.size(folding(body, sums))));
        double raised = Math.min(limit * Math.min(2, size / left), costModel.roomForALoop());
        return sums.constantTrips() * left <= Math.max((double) limit, raised);
    }

    /** The nodes that become constants once the counters are. */
    private static List<Node> folding(Block body, Inductions sums) {
        Set<Node> known = new LinkedHashSet<>();
        for (Node phi : body.phis) {
            if (sums.isCounter(phi)
                    && sums.initial(Linear.of(phi)).isConstant()
                    && requireNonNull(sums.stepOf(Linear.of(phi))).isConstant()) {
                known.add(phi);
            }
        }
        for (Node node : body.nodes) {
            if (node.op.isArithmetic()
                    && Arrays.stream(node.inputs).allMatch(input -> input.op.isConstant() || known.contains(input))) {
                known.add(node);
            }
        }
        return known.stream().filter(node -> node.op != Op.PHI).toList();
    }

    /** A factor that divides the trips is taken if it is nearly as large as the largest. */
    private static int factor(long trips, int most) {
        for (int factor = (int) Math.min(most, trips); 2 * factor > most || factor == trips; factor--) {
            if (factor > 0 && trips % factor == 0) {
                return factor;
            }
        }
        return trips >= MIN_PASSES_IF_PEELED * most ? most : 1;
    }

    /** The copies go in front of the original nodes, which thus remain the ones that code after the loop refers to. */
    private void unroll(int factor, int peeled, boolean completely) {
        function.hasUnrolledLoops = true;
        dropInnerScopes(body);
        List<Node> phis = List.copyOf(body.phis);
        List<Node> values =
                phis.stream().map(phi -> body.incoming(phi, preheader)).toList();
        build.in(preheader);
        for (int i = 0; i < peeled; i++) {
            values = copyOnce(phis, values);
        }
        body.phis.clear();
        if (!completely) {
            List<Node> initial = values;
            values = IntStream.range(0, phis.size())
                    .mapToObj(i -> {
                        Node phi = function.newPhi(body, phis.get(i).inputs.clone());
                        phi.inputs[body.predecessors.indexOf(preheader)] = initial.get(i);
                        phi.zeros = phis.get(i).zeros;
                        phi.signBits = phis.get(i).signBits;
                        return phi;
                    })
                    .toList();
        }
        body.nodes = new ArrayList<>();
        build.in(body);
        for (int i = 1; i < factor; i++) {
            values = copyOnce(phis, values);
        }
        numberWorkItem();
        body.nodes.addAll(original);
        for (int i = 0; i < phis.size(); i++) {
            phis.get(i).replaceWith(values.get(i));
        }
        body.unrolled = completely ? 1 : factor;
        boolean staysIfTrue = body.successors.get(0) == body;
        double leaves = Math.min(1, factor * (1 - body.chanceOf(body)));
        body.probability = staysIfTrue ? 1 - leaves : leaves;
        if (completely) {
            body.end.inputs[0] = function.number(staysIfTrue ? 0 : 1);
        }
    }

    /** Appends one iteration, and returns the phis' values for the next. */
    private List<Node> copyOnce(List<Node> phis, List<Node> values) {
        numberWorkItem();
        Cloner cloner = new Cloner(function);
        for (int i = 0; i < phis.size(); i++) {
            cloner.map(phis.get(i), values.get(i));
        }
        for (int i = 0; i < original.size(); i++) {
            List<Node> nodes = build.block().nodes;
            int before = nodes.size();
            cloner.cloneNode(original.get(i), build);
            for (Node added : nodes.subList(before, nodes.size())) {
                origins.put(added, i);
            }
        }
        return phis.stream()
                .map(phi -> body.incoming(phi, body))
                .map(cloner::valueOf)
                .toList();
    }

    /** Tells the accesses of the next copy from those of the others. */
    private void numberWorkItem() {
        Access.WorkItem item = new Access.WorkItem(body, copyCount++);
        // The items of an inner loop are independent only within one run of it, so each copy gets a run of its own.
        IdentityHashMap<Object, Object> runs = new IdentityHashMap<>();
        for (Node node : original) {
            Access.WorkItem inner = node.access == null ? null : node.access.workItem();
            if (node.access != null && node.access.isParallelIn(body)) {
                node.access = node.access.in(item);
            } else if (inner != null) {
                Object run = runs.computeIfAbsent(inner.loop(), unused -> new Object());
                node.access = node.access().in(new Access.WorkItem(run, inner.copy()));
            }
        }
    }

    /** An alias scope that begins in a loop's body says nothing about two different iterations. */
    public static void dropInnerScopes(Block body) {
        if (body.nodes.stream().anyMatch(node -> node.op == Op.SCOPE && node.detail() != null)) {
            for (Node node : body.nodes) {
                IrDetail.Access facts = node.access == null ? null : node.access.facts();
                if (facts != null) {
                    node.access = node.access().withFacts(facts.withoutScopes());
                }
            }
        }
    }
}
