package convoy.backend.flow;

import convoy.backend.analysis.Aliases;
import convoy.backend.mir.Effect;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Adds the dependences between machine instructions with effects.
 *
 * <p>Requires that they are added in the source's order, with what alias analysis knows of each access. Guarantees that
 * two accesses which may overlap keep their order unless both read, and that volatile accesses and operations with side
 * effects keep theirs.
 */
public final class MemoryOrder {
    /** Two machine instructions need not be ordered. */
    public static final int FREE = -1;

    private final Target target;
    private final List<MachineInstr> earlier = new ArrayList<>();
    private int fenced;

    MemoryOrder(Target target) {
        this.target = target;
    }

    /** Nothing that comes later may overtake what came before. */
    void fence() {
        fenced = earlier.size();
    }

    void add(MachineInstr instr) {
        if (instr.effect == Effect.NONE || instr.effect == Effect.TRAPS) {
            return;
        }
        for (int i = 0; i < earlier.size(); i++) {
            int distance = Math.max(distance(target, earlier.get(i), instr, 0), i < fenced ? 1 : FREE);
            if (distance != FREE) {
                instr.follow(earlier.get(i), distance);
            }
        }
        earlier.add(instr);
    }

    /**
     * How many cycles a machine instruction must follow one that ran {@code iterations} iterations of their loop before
     * it.
     */
    public static int distance(Target target, MachineInstr first, MachineInstr second, int iterations) {
        boolean ordered = first.effect == Effect.ORDERED && second.effect == Effect.ORDERED;
        if (!touchesMemory(first) || !touchesMemory(second) || (onlyReads(first) && onlyReads(second))) {
            return ordered ? 1 : FREE;
        }
        if (!ordered
                && first.access != null
                && second.access != null
                && !Aliases.mayOverlap(first.access, second.access, iterations)) {
            return FREE;
        }
        return gap(target, first, second);
    }

    /** The cycles between two accesses to one place. Unless a memory is shared, a store can reach another unit late. */
    static int gap(Target target, MachineInstr first, MachineInstr second) {
        List<Implementation> units = first.operation().implementations();
        Implementation unit = units.get(0);
        boolean severalUnits = Stream.concat(units.stream(), second.operation().implementations().stream())
                .anyMatch(each -> !each.unit().equals(unit.unit()));
        return severalUnits
                        && target.machine()
                                .addressSpace(unit.space())
                                .filter(space -> !space.shared())
                                .isPresent()
                ? 2
                : 1;
    }

    private static boolean touchesMemory(MachineInstr instr) {
        return instr.access != null || (instr.operation != null && instr.operation.touchesMemory());
    }

    private static boolean onlyReads(MachineInstr instr) {
        return instr.access != null && instr.outputs.length > 0;
    }
}
