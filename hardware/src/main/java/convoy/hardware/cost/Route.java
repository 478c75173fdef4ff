package convoy.hardware.cost;

import convoy.hardware.gates.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A way through the processor within one cycle.
 *
 * @param names of the components on it
 */
public record Route(Counts delay, List<String> names) {
    /** At the output of a register. */
    static final Route START = new Route(Counts.NONE.plus(Term.CLOCK_DELAY, 1), List.of());

    Route through(String name) {
        List<String> longer = new ArrayList<>(names);
        longer.add(name);
        return new Route(delay, Collections.unmodifiableList(longer));
    }

    Route plus(Term term, double count) {
        return new Route(delay.plus(term, count), names);
    }

    Route plus(Path path) {
        return plus(Term.UNIT_LEVEL_DELAY, path.luts())
                .plus(Term.CARRY_CHAIN_DELAY, path.carryChains())
                .plus(Term.CARRY_BIT_DELAY, path.carryBits())
                .plus(Term.DSP_DELAY, path.dsps());
    }

    /** By the nominal weights, so that the counts do not depend on the fit. */
    Route orLonger(Route other) {
        return other.delay.weighed(Term::nominal) > delay.weighed(Term::nominal) ? other : this;
    }
}
