package convoy.backend;

import convoy.common.llvm.ProfiledFunction;
import convoy.common.llvm.ProfiledFunction.Call;
import convoy.common.profile.ExecutionProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the calls that LLVM has left and that a profile shows to be worth inlining, the most for their size first. */
final class HotCalls {

    /** A call must waste this part of the run, so that there are few candidates. */
    private static final double MIN_SHARE = 0.001;

    /** The IR instructions that may be added to save the whole run; so 600 for each hundredth. */
    private static final double SIZE_FOR_ALL = 60_000;

    /** In IR instructions. The passes take more than linear time on larger functions. */
    private static final int MAX_CALLER = 8000;

    private final List<Call> chosen = new ArrayList<>();

    /** For each function, those that it takes in; one that is called twice is listed twice. */
    private final Map<ProfiledFunction, List<ProfiledFunction>> inlined = new HashMap<>();

    private HotCalls() {}

    /**  The calls that are chosen form no cycle. */
    static List<Call> choose(List<ProfiledFunction> functions, ExecutionProfile profile, Inlining limits) {
        List<Call> candidates = ProfiledFunction.inlinableCalls(functions).stream()
                .filter(call -> profile.shareOfCalls(call.count()) >= MIN_SHARE)
                .sorted(Comparator.comparingDouble(call -> call.callee().size() / (double) call.count()))
                .toList();
        HotCalls choice = new HotCalls();
        candidates.forEach(call -> choice.consider(call, SIZE_FOR_ALL * profile.shareOfCalls(call.count()), limits));
        return choice.chosen;
    }

    private void consider(Call call, double worth, Inlining limits) {
        if (reaches(call.callee(), call.caller(), new HashSet<>())
                || size(call.callee()) > Math.min(worth, limits.largestHotCallee())) {
            return;
        }
        List<ProfiledFunction> callees = inlined.computeIfAbsent(call.caller(), unused -> new ArrayList<>());
        callees.add(call.callee());
        long growth = inlined.keySet().stream()
                .mapToLong(function -> size(function) - function.size())
                .sum();
        if (growth > limits.room() || size(call.caller()) > MAX_CALLER) {
            callees.remove(callees.size() - 1);
        } else {
            chosen.add(call);
        }
    }

    private boolean reaches(ProfiledFunction from, ProfiledFunction to, Set<ProfiledFunction> seen) {
        return from == to
                || (seen.add(from)
                        && inlined.getOrDefault(from, List.of()).stream().anyMatch(next -> reaches(next, to, seen)));
    }

    /** With all that it takes in. */
    private long size(ProfiledFunction function) {
        return function.size()
                + inlined.getOrDefault(function, List.of()).stream()
                        .mapToLong(this::size)
                        .sum();
    }
}
