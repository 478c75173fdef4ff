package convoy.backend;

import convoy.backend.plugin.Target;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.FailurePoints;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ProfiledFunction;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.ProfileMatcher;
import convoy.common.program.LocalNames;
import java.util.List;
import java.util.function.Consumer;

/**
 * Applies a profile to optimized IR. LLVM's passes have run without it, as they did for the profiled program, so the
 * branches are those that were counted, and each inlined copy has counts of its own.
 */
final class ProfileUse {
    private ProfileUse() {}

    static void apply(
            LlvmModule module,
            ExecutionProfile profile,
            Target target,
            CodeOptions options,
            Consumer<Diagnostic> diagnostics) {
        ProfileMatcher matcher = new ProfileMatcher(profile);
        List<ProfiledFunction> functions = ProfiledFunction.annotate(module, matcher);
        List<String> changed = matcher.changed(
                functions.stream().flatMap(ProfiledFunction::origins).toList());
        if (!changed.isEmpty()) {
            diagnostics.accept(Diagnostic.warning("the profile is stale for " + LocalNames.listed(changed)
                    + ", whose control flow is not that of the profiled program; it is not used there"));
        }
        boolean forSpeed = options.level() == OptimizationLevel.O2 || options.level() == OptimizationLevel.O3;
        if (forSpeed
                && options.inlineThreshold() == CodeOptions.DEFAULT
                && !options.disabledPasses().contains(Passes.INLINE_HOT_CALLS)) {
            List<ProfiledFunction.Call> hot = HotCalls.choose(functions, profile, Inlining.of(target));
            if (!hot.isEmpty()) {
                ProfiledFunction.inline(module, hot);
                FailurePoints.seal(module);
            }
        }
    }
}
