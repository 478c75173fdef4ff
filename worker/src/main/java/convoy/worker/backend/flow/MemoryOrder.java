package convoy.worker.backend.flow;

import convoy.worker.backend.analysis.Aliases;
import convoy.worker.backend.mir.Effect;
import convoy.worker.backend.plugin.Implementation;
import convoy.worker.backend.plugin.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Keeps steps with effects in order where it matters. */
public final class MemoryOrder {
    /** Two steps need not be ordered. */
    public static final int FREE = -1;

    private final Target target;
    private final List<Step> earlier = new ArrayList<>();
    private int fenced;

    MemoryOrder(Target target) {
        this.target = target;
    }

    /** Nothing that comes later may overtake what came before. */
    void fence() {
        fenced = earlier.size();
    }

    void add(Step step) {
        if (step.effect == Effect.NONE || step.effect == Effect.TRAPS) {
            return;
        }
        for (int i = 0; i < earlier.size(); i++) {
            int distance = Math.max(distance(target, earlier.get(i), step, 0), i < fenced ? 1 : FREE);
            if (distance != FREE) {
                step.follow(earlier.get(i), distance);
            }
        }
        earlier.add(step);
    }

    /** How many cycles a step must follow one that ran {@code iterations} iterations of their loop before it. */
    public static int distance(Target target, Step first, Step second, int iterations) {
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
    static int gap(Target target, Step first, Step second) {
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

    private static boolean touchesMemory(Step step) {
        return step.access != null || (step.operation != null && step.operation.touchesMemory());
    }

    private static boolean onlyReads(Step step) {
        return step.access != null && step.outputs.length > 0;
    }
}
