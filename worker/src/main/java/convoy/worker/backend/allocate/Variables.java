package convoy.worker.backend.allocate;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the values that cross regions into variables. */
final class Variables {
    private record Copy(Node phi, Node input, double frequency) {}

    private final @Nullable Variable[] byNode;

    /** {@code join} is false after a {@code setjmp}, when a slot must keep its value beyond its last use. */
    Variables(Regions regions, boolean join) {
        byNode = new Variable[regions.graph.nodeCount()];
        for (Region region : regions.all) {
            region.live.forEach(value -> of(value).regions.set(region.id));
        }
        List<Copy> copies = new ArrayList<>();
        for (Block block : regions.graph.blocks) {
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
            Variable a = of(copy.phi);
            Variable b = of(copy.input);
            if (join && a != b && !a.regions.intersects(b.regions)) {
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

    private void merge(Variable kept, Variable absorbed) {
        kept.members.addAll(absorbed.members);
        kept.regions.or(absorbed.regions);
        absorbed.members.forEach(member -> byNode[member.id] = kept);
    }

    Variable of(Node value) {
        Variable variable = byNode[value.id];
        if (variable == null) {
            variable = new Variable();
            variable.members.add(value);
            byNode[value.id] = variable;
        }
        return variable;
    }

    @Nullable
    Variable find(Node value) {
        return byNode[value.id];
    }
}
