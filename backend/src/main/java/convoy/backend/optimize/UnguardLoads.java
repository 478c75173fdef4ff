package convoy.backend.optimize;

import convoy.backend.analysis.Aliases;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Frees a load from its guard if an earlier access of its block vouches for it, so that it need not wait for the condition.
 *
 * <p>Requires that accesses have been located.
 */
public final class UnguardLoads {
    private UnguardLoads() {}

    public static void run(MirFunction function) {
        for (Block block : function.blocks) {
            Map<Object, List<Access>> byBase = new HashMap<>();
            for (Node node : block.nodes) {
                Access.Position position = node.access == null ? null : node.access.position();
                if (position == null) {
                    continue;
                }
                List<Access> done = byBase.computeIfAbsent(position.base(), unused -> new ArrayList<>());
                if (!node.guarded) {
                    done.add(node.access());
                } else if (node.op == Op.LOAD
                        && node.effect() == Effect.READS
                        && done.stream().anyMatch(access -> Aliases.vouchesFor(access, node.access()))) {
                    node.inputs = Arrays.copyOf(node.inputs, node.operandCount());
                    node.guarded = false;
                    node.guardInverted = false;
                    KnownBits.derive(node, function.word);
                }
            }
        }
        function.tidy();
    }
}
