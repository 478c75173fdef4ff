package convoy.common.profile;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How often the functions of a program were called, and which ways their branches went. It holds no address, and so
 * serves any machine.
 *
 * @param cycles the length of the whole run, against which code counts as hot
 */
public record ExecutionProfile(long cycles, List<Function> functions) {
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

    /** The part that bears on these functions, which is all that their partition's task and cache key need hold. */
    public ExecutionProfile about(Set<String> names) {
        List<Function> part = functions.stream()
                .filter(function -> function.origins().anyMatch(origin -> names.contains(origin.function())))
                .toList();
        return new ExecutionProfile(cycles, part);
    }
}
