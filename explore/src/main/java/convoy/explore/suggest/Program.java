package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.common.program.LocalNames;
import convoy.common.sim.Profile;

/** What a workload computes, and where it spent its cycles on the present machine. */
record Program(DataFlow flow, Profile usage) {
    /** A profile names a local function's file only if another has the same name, so the two count as one. */
    static String name(String symbol) {
        return LocalNames.unqualified(symbol);
    }

    double cycles() {
        return Math.max(1, usage.cycles());
    }

    /** 0 for a function outside the one that is measured. */
    double shareOf(String function) {
        return usage.procedures().stream()
                        .filter(procedure -> name(procedure.name()).equals(name(function)))
                        .mapToLong(Profile.Count::count)
                        .sum()
                / cycles();
    }
}
