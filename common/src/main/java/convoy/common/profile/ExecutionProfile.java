package convoy.common.profile;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How often the functions of a program were called, and which ways their branches went. It holds no address, and so
 * serves any machine.
 *
 * @param cycles the length of the whole run, against which code counts as hot
 */
public record ExecutionProfile(long cycles, List<Function> functions) {
    /** What a call wastes: two jumps with their delay slots, its arguments, and the registers that are saved. */
    private static final double CALL_CYCLES = 20;

    /** A copy of a function in each of its callers' partitions must save at least this part of the run. */
    private static final double OFTEN = 0.005;

    /** A function of the compiled program, with the branches of all that was inlined into it, in order. */
    public record Function(String name, Origin origin, long calls, List<Branch> branches) {
        /** The function itself, and those of which it holds a branch. */
        public Stream<Origin> origins() {
            return Stream.concat(
                    Stream.of(origin),
                    branches.stream().map(branch -> branch.site().origin()));
        }
    }

    /** {@code counts} has a number for each way, or none if the compiled program did not show the branch. */
    public record Branch(BranchSite site, List<Long> counts) {}

    /** The functions whose calls waste a good part of the run. */
    public Set<String> calledOften() {
        return functions.stream()
                .filter(function -> shareOfCalls(function.calls()) >= OFTEN)
                .map(function -> function.origin().function())
                .collect(Collectors.toSet());
    }

    /** The part of the run that so many calls waste. */
    public double shareOfCalls(long calls) {
        return CALL_CYCLES * calls / Math.max(1, cycles);
    }

    /** The part that bears on these functions, which is all that their partition's task and cache key need hold. */
    public ExecutionProfile about(Set<String> names) {
        List<Function> part = functions.stream()
                .filter(function -> function.origins().anyMatch(origin -> names.contains(origin.function())))
                .toList();
        return new ExecutionProfile(cycles, part);
    }
}
