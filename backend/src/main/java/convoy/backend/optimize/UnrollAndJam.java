package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs several iterations of a long loop side by side, if they load the same values, as those of a filter or a stencil
 * do. Such a value is then needed several times in a row, so {@link EliminateRedundantLoads} can afford to keep it.
 */
public final class UnrollAndJam {
    /** Each further iteration needs its own registers, and shares fewer new loads. */
    private static final int MAX_FACTOR = 4;

    /** An iteration has about an accumulator, an operand and an address in flight. */
    private static final int REGISTERS_PER_ITERATION = 4;

    /** How many times larger than an unrolled loop the result may be. */
    private static final int GROWTH = 20;

    /** One operation in this many must be a load that can be shared. */
    private static final int WORTHWHILE = 16;

    /** The body is long, so its copies pay only in a loop that runs this often in each call. */
    private static final int MIN_ITERATIONS = 100;

    /** Invariants beyond one such part of the registers are likely to be loaded from the stack in each iteration. */
    private static final int REGISTER_SHARE = 2;

    private UnrollAndJam() {}

    /** {@code threshold} is the user's limit on an unrolled loop's size, or negative. */
    public static void run(MirFunction function, CostModel costModel, int threshold) {
        int limit = threshold >= 0
                ? threshold
                : Math.min(GROWTH * LoopUnrolling.usualLimit(costModel), costModel.roomForALoop());
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            Block body = loop.header;
            int size = costModel.size(body.nodes);
            if (loop.blocks.size() > 1
                    || body.keepsRolled
                    || body.unrolled > 1
                    || body.frequency < MIN_ITERATIONS
                    || function.isCold(body)
                    || size > limit
                    || body.nodes.stream().anyMatch(node -> !canMove(node) || costModel.becomesCall(node))) {
                continue;
            }
            body.forEachNode(Node::resolveInputs);
            Inductions sums = new Inductions(function, loop);
            Aliases.locate(body, sums, function.word);
            // What finds no register is fetched in each iteration too.
            int shared = sharedLoads(body)
                    + Math.max(0, SinkOffsets.invariantsOf(loop).size() - costModel.registers() / REGISTER_SHARE);
            if (shared == 0 || shared * WORTHWHILE < size || readsOwnStores(body)) {
                continue;
            }
            // The first iteration pays for all of the shared loads.
            int most = Math.min(
                    1 + (limit - size) / Math.max(1, size - shared), costModel.registers() / REGISTERS_PER_ITERATION);
            long trips = sums.constantTrips();
            int factor = Math.min(most, MAX_FACTOR);
            while (factor > 1 && (trips <= factor || trips % factor != 0)) {
                factor--;
            }
            if (factor > 1) {
                interleave(function, loop, LoopUnrolling.repeat(function, loop, factor));
            }
        }
        function.tidy();
    }

    private static boolean canMove(Node node) {
        return node.access != null
                ? node.effect() != Effect.ORDERED
                : node.effect().compareTo(Effect.TRAPS) <= 0;
    }

    /** The loads of a value that the iteration before has loaded. */
    private static int sharedLoads(Block body) {
        List<Node> loads =
                body.nodes.stream().filter(EliminateRedundantLoads::isPlainLoad).toList();
        return (int) loads.stream()
                .filter(load ->
                        loads.stream().anyMatch(before -> Aliases.readsAgain(before.access(), load.access(), 1)))
                .count();
    }

    /** Whether an iteration may load what the one before has stored, and so has to wait for it. */
    private static boolean readsOwnStores(Block body) {
        List<Node> loads =
                body.nodes.stream().filter(node -> node.op == Op.LOAD).toList();
        return body.nodes.stream()
                .filter(node -> node.op == Op.STORE)
                .anyMatch(
                        store -> loads.stream().anyMatch(load -> Aliases.mayOverlap(store.access(), load.access(), 1)));
    }

    /** Puts the copies of each node together, as far as values and memory allow. */
    private static void interleave(MirFunction function, Loop loop, Map<Node, Integer> origins) {
        Block body = loop.header;
        body.forEachNode(Node::resolveInputs);
        Aliases.locate(body, new Inductions(function, loop), function.word);
        List<Node> accesses =
                body.nodes.stream().filter(node -> node.access != null).toList();
        Set<Node> placed = new LinkedHashSet<>();
        body.nodes.stream()
                .sorted(Comparator.comparing(node -> requireNonNull(origins.get(node))))
                .forEachOrdered(node -> place(node, accesses, placed));
        body.nodes = new ArrayList<>(placed);
        body.interleaved = true;
    }

    private static void place(Node node, List<Node> accesses, Set<Node> placed) {
        if (placed.contains(node)) {
            return;
        }
        for (Node input : node.inputs) {
            if (input.block == node.block && input.op != Op.PHI) {
                place(input, accesses, placed);
            }
        }
        for (Node earlier : accesses.subList(0, Math.max(0, accesses.indexOf(node)))) {
            if ((earlier.op == Op.STORE || node.op == Op.STORE)
                    && Aliases.mayOverlap(earlier.access(), node.access(), 0)) {
                place(earlier, accesses, placed);
            }
        }
        placed.add(node);
    }
}
