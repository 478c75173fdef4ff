package convoy.common.llvm;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.profile.BranchSite;
import convoy.common.profile.Origin;
import convoy.common.profile.ProfileMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** An optimized function that has been given a profile's counts, as branch weights. Valid until a pass runs. */
public final class ProfiledFunction {
    private static final String CALLS = "convoy.calls";

    /** The weights of a branch add up to about this, so that a way that was never taken is very unlikely, however few runs there were. */
    private static final double TOTAL_WEIGHT = 1 << 24;

    private final LLVMValueRef function;
    private final List<BranchSite> sites;
    private final Map<LLVMValueRef, List<Long>> counts = new HashMap<>();

    private ProfiledFunction(LLVMValueRef function, List<BranchSite> sites) {
        this.function = function;
        this.sites = sites;
    }

    /** Annotates each function of a module whose {@link BranchSites origins} were noted. */
    public static List<ProfiledFunction> annotate(LlvmModule module, ProfileMatcher profile) {
        BranchSites names = new BranchSites(module.context().ref());
        List<ProfiledFunction> all = new ArrayList<>();
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            List<LLVMValueRef> branches = BranchSites.branches(function);
            ProfiledFunction profiled = new ProfiledFunction(
                    function,
                    branches.stream()
                            .map(branch -> requireNonNull(names.site(branch)))
                            .toList());
            List<List<Long>> found = profile.counts(profiled.name(), profiled.sites);
            for (int i = 0; i < branches.size(); i++) {
                profiled.weigh(module, branches.get(i), found.get(i));
            }
            profile.calls(profiled.name(), BranchSites.origin(function)).ifPresent(profiled::setCalls);
            all.add(profiled);
        }
        return all;
    }

    private void weigh(LlvmModule module, LLVMValueRef branch, List<Long> ways) {
        if (ways.size() != LLVMGetNumSuccessors(branch)) {
            return;
        }
        counts.put(branch, ways);
        double total = ways.stream().mapToDouble(Long::doubleValue).sum();
        if (total > 0) {
            MetadataNodes nodes = new MetadataNodes(module.context().ref());
            LLVMTypeRef type = LLVMInt32TypeInContext(module.context().ref());
            List<LLVMValueRef> operands = new ArrayList<>(List.of(nodes.string("branch_weights")));
            ways.forEach(count -> operands.add(LLVMConstInt(type, 1 + (long) (count / total * TOTAL_WEIGHT), 0)));
            LLVMSetMetadata(branch, nodes.kind("prof"), nodes.node(operands));
        }
    }

    public String name() {
        return Globals.nameOf(function);
    }

    /** The function itself, and those of which it holds a branch. */
    public Stream<Origin> origins() {
        return Stream.concat(
                Stream.of(BranchSites.origin(function)), sites.stream().map(BranchSite::origin));
    }

    /** How often the profile saw a function called, if it tells. */
    static OptionalLong calls(LLVMValueRef function) {
        return TextAttributes.get(function, CALLS).stream()
                .mapToLong(Long::parseLong)
                .findAny();
    }

    private void setCalls(long calls) {
        TextAttributes.set(function, CALLS, Long.toString(calls));
    }
}
