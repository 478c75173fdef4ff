package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drops a load whose value an earlier one of its block still has. Unrolling makes these, after LLVM has looked. */
public final class EliminateRedundantLoads {
    /** How many loads are remembered, which keeps the time linear in a long block. */
    private static final int MEMORY = 32;

    /** Values that are kept for a later load get one such part of the registers; the computation needs the rest. */
    private static final int REGISTER_SHARE = 3;

    private final Block block;
    private final CostModel costModel;
    private final Deque<Node> available = new ArrayDeque<>();
    private final Map<Node, Integer> lastUses = new HashMap<>();

    /** By position in the block, how many values are alive there only to spare a load. */
    private final int[] kept;

    private EliminateRedundantLoads(Block block, CostModel costModel) {
        this.block = block;
        this.costModel = costModel;
        kept = new int[block.nodes.size()];
    }

    public static void drop(MirFunction function, CostModel costModel) {
        if (function.hasUnrolledLoops) {
            Aliases.locate(function, new Loops(function));
            function.blocks.forEach(block -> new EliminateRedundantLoads(block, costModel).run());
            function.tidy();
        }
    }

    static boolean isPlainLoad(Node node) {
        return node.op == Op.LOAD && !node.guarded && node.effect() == Effect.READS;
    }

    private void run() {
        for (int at = 0; at < block.nodes.size(); at++) {
            Node node = block.nodes.get(at);
            for (Node input : node.inputs) {
                lastUses.replace(input.resolved(), at);
            }
            if (isPlainLoad(node)) {
                load(node, at);
            } else if (node.op == Op.STORE && node.effect() == Effect.WRITES) {
                // A load may come to serve any work item.
                available.removeIf(load -> Aliases.mayOverlap(load.access().in(null), node.access(), 0));
            } else if (node.effect().isObservable() || costModel.becomesCall(node)) {
                available.clear();
            }
        }
    }

    private void load(Node load, int at) {
        Node earlier = findEqual(load.access());
        if (earlier != null && keep(requireNonNull(lastUses.get(earlier)), at)) {
            load.replaceWith(earlier);
            earlier.access = earlier.access().in(null);
            lastUses.put(earlier, at);
            return;
        }
        available.addFirst(load);
        lastUses.put(load, at);
        if (available.size() > MEMORY) {
            available.removeLast();
        }
    }

    private @Nullable Node findEqual(Access access) {
        return available.stream()
                .filter(load -> Aliases.readsAgain(load.access(), access, 0))
                .findFirst()
                .orElse(null);
    }

    /** Takes a register for a stretch of the block if one is to spare. A spill would cost more than the load. */
    private boolean keep(int from, int to) {
        int spare = costModel.registers() / REGISTER_SHARE;
        for (int at = from; at < to; at++) {
            if (kept[at] >= spare) {
                return false;
            }
        }
        for (int at = from; at < to; at++) {
            kept[at]++;
        }
        return true;
    }
}
