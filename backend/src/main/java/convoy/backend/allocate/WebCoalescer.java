package convoy.backend.allocate;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Coalesces phis with their inputs into webs, the most frequent copy first, so that those copies vanish.
 *
 * <p>Requires liveness. Two values count as interfering if they are live into the same superblock, since only entries
 * are allocated.
 *
 * <p>Guarantees that no two members of a web interfere. Webs that could not be joined know each other as partners, so
 * that they may still get the same register.
 */
final class WebCoalescer {
    private record Copy(Node phi, Node input, double frequency) {}

    private final @Nullable Web[] byNode;

    /** {@code join} is false after a {@code setjmp}, when a slot must keep its value beyond its last use. */
    WebCoalescer(Superblocks superblocks, boolean join) {
        byNode = new Web[superblocks.function.nodeCount()];
        for (Superblock superblock : superblocks.all) {
            superblock.live.forEach(value -> of(value).superblocks.set(superblock.id));
        }
        List<Copy> copies = new ArrayList<>();
        for (Block block : superblocks.function.blocks) {
            for (Node phi : block.phis) {
                for (int i = 0; i < phi.inputs.length; i++) {
                    Block from = block.predecessors.get(i);
                    if (phi.input(i).block != null
                            && phi.input(i).op != Op.HOLD
                            && phi.input(i).op != Op.RETURN_ADDRESS) {
                        copies.add(new Copy(phi, phi.input(i), from.frequency * from.chanceOf(block)));
                    }
                }
            }
        }
        copies.sort(Comparator.comparingDouble(copy -> -copy.frequency));
        for (Copy copy : copies) {
            Web a = of(copy.phi);
            Web b = of(copy.input);
            if (join && a != b && !a.superblocks.intersects(b.superblocks)) {
                merge(a.members.size() >= b.members.size() ? a : b, a.members.size() >= b.members.size() ? b : a);
            }
        }
        for (Copy copy : copies) {
            if (of(copy.phi) != of(copy.input)) {
                of(copy.phi).partners.merge(of(copy.input), copy.frequency, Double::sum);
                of(copy.input).partners.merge(of(copy.phi), copy.frequency, Double::sum);
            }
        }
    }

    private void merge(Web kept, Web absorbed) {
        kept.members.addAll(absorbed.members);
        kept.superblocks.or(absorbed.superblocks);
        absorbed.members.forEach(member -> byNode[member.id] = kept);
    }

    Web of(Node value) {
        Web web = byNode[value.id];
        if (web == null) {
            web = new Web();
            web.members.add(value);
            byNode[value.id] = web;
        }
        return web;
    }

    @Nullable
    Web find(Node value) {
        return byNode[value.id];
    }
}
