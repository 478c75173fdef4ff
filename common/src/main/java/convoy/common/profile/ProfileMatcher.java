package convoy.common.profile;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the counts for the code that is being compiled, which may have been edited or inlined in another way than the
 * profiled program.
 */
public final class ProfileMatcher {
    private final Map<String, ExecutionProfile.Function> functions = new HashMap<>();
    private final Set<Origin> origins = new HashSet<>();

    /** Those that had a branch executed in some other function, into which they were inlined. */
    private final Set<Origin> ranInlined = new HashSet<>();

    /** The counts of all copies of a site together. */
    private final Map<BranchSite, List<Long>> totals = new HashMap<>();

    public ProfileMatcher(ExecutionProfile profile) {
        for (ExecutionProfile.Function function : profile.functions()) {
            functions.put(function.name(), function);
            function.origins().forEach(origins::add);
            for (ExecutionProfile.Branch branch : function.branches()) {
                BranchSite site = branch.site();
                if (site.ordinal() != BranchSite.MADE_UP && !branch.counts().isEmpty()) {
                    totals.merge(site, branch.counts(), ProfileMatcher::sum);
                }
                if (!site.origin().equals(function.origin())
                        && branch.counts().stream().anyMatch(count -> count > 0)) {
                    ranInlined.add(site.origin());
                }
            }
        }
    }

    private static List<Long> sum(List<Long> a, List<Long> b) {
        return IntStream.range(0, a.size()).mapToObj(i -> a.get(i) + b.get(i)).toList();
    }

    /** The names of those of the program's own functions that the profile knows in another shape only. */
    public List<String> changed(Collection<Origin> present) {
        Set<String> known = origins.stream().map(Origin::function).collect(Collectors.toSet());
        return present.stream()
                .filter(origin -> !origin.inLibrary() && known.contains(origin.function()) && !origins.contains(origin))
                .map(Origin::function)
                .distinct()
                .sorted()
                .toList();
    }

    /** How often a function was called. One that ran only inlined is not said to be cold, since it may be called now. */
    public OptionalLong calls(String name, Origin origin) {
        ExecutionProfile.Function function = functions.get(name);
        if (function == null
                || !function.origin().equals(origin)
                || (function.calls() == 0 && ranInlined.contains(origin))) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(function.calls());
    }

    /**
     * The counts of each of a function's branches; empty where they are unknown. If the function has as many copies of a
     * site as it had, each keeps its own counts. Otherwise each gets those of all copies in the profile, unless optimization has
     * made it, since such sites can be equal by chance.
     */
    public List<List<Long>> counts(String name, List<BranchSite> sites) {
        ExecutionProfile.Function function = functions.get(name);
        Map<BranchSite, List<ExecutionProfile.Branch>> before = function == null
                ? Map.of()
                : function.branches().stream().collect(Collectors.groupingBy(ExecutionProfile.Branch::site));
        Map<BranchSite, Long> copies =
                sites.stream().collect(Collectors.groupingBy(site -> site, Collectors.counting()));
        boolean ran = function != null && function.calls() > 0;
        Map<BranchSite, Integer> seen = new HashMap<>();
        List<List<Long>> counts = new ArrayList<>();
        for (BranchSite site : sites) {
            List<ExecutionProfile.Branch> own = before.getOrDefault(site, List.of());
            int position = seen.merge(site, 1, Integer::sum) - 1;
            boolean paired = ran && own.size() == copies.getOrDefault(site, 0L);
            counts.add(paired ? own.get(position).counts() : totals.getOrDefault(site, List.of()));
        }
        return counts;
    }
}
