package convoy.common.llvm;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.profile.BranchSite;
import convoy.common.profile.Origin;
import convoy.common.profile.ProfileMatcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** An optimized function that has been given a profile's counts, as branch weights. Valid until a pass runs. */
public final class ProfiledFunction {
    private static final String CALLS = "convoy.calls";

    /** The weights of a branch add up to about this, so that a way that was never taken is very unlikely, however few runs there were. */
    private static final double TOTAL_WEIGHT = 1 << 24;

    /** A callee's variables stay on the stack for as long as its caller runs. LLVM's own limit for recursive callers. */
    private static final long MAX_INLINED_FRAME = 1024;

    /** What pays in a caller that has taken in a callee, both being optimized. These passes keep branch weights true. */
    private static final String CLEAN_UP =
            "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,"
                    + "correlated-propagation,loop-mssa(licm),gvn,sccp,bdce,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg";

    /** A direct call, and how often it ran. */
    public static final class Call {
        private final LLVMValueRef instruction;
        private final ProfiledFunction caller;
        private final ProfiledFunction callee;
        private final long count;

        private Call(LLVMValueRef instruction, ProfiledFunction caller, ProfiledFunction callee, long count) {
            this.instruction = instruction;
            this.caller = caller;
            this.callee = callee;
            this.count = count;
        }

        public ProfiledFunction caller() {
            return caller;
        }

        public ProfiledFunction callee() {
            return callee;
        }

        public long count() {
            return count;
        }
    }

    private final LLVMValueRef function;
    private final List<BranchSite> sites;
    private final Map<LLVMValueRef, List<Long>> counts = new HashMap<>();
    private final int size;

    private ProfiledFunction(LLVMValueRef function, List<BranchSite> sites) {
        this.function = function;
        this.sites = sites;
        this.size = instructions().size();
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

    /** In IR instructions. */
    public int size() {
        return size;
    }

    private List<LLVMValueRef> instructions() {
        return IrWalk.blocks(function).stream()
                .flatMap(block -> IrWalk.instructions(block).stream())
                .toList();
    }

    /** The calls among some functions that ran, and may be inlined. */
    public static List<Call> inlinableCalls(List<ProfiledFunction> functions) {
        Map<LLVMValueRef, ProfiledFunction> all = new HashMap<>();
        functions.forEach(each -> all.put(each.function, each));
        return functions.stream()
                .flatMap(caller -> caller.inlinableCalls(all).stream())
                .toList();
    }

    private List<Call> inlinableCalls(Map<LLVMValueRef, ProfiledFunction> callees) {
        List<Call> calls = new ArrayList<>();
        if (IrTuning.wasSkipped(function)
                || Globals.hasAttribute(function, Globals.attributeKind("alwaysinline"))
                || Globals.hasAttribute(function, Globals.attributeKind("optsize"))) {
            return calls;
        }

        Map<LLVMBasicBlockRef, Long> runs = blockRuns();
        for (LLVMValueRef call : Globals.calls(function)) {
            ProfiledFunction callee = callees.get(LLVMGetCalledValue(call));
            long count = runs.getOrDefault(LLVMGetInstructionParent(call), 0L);
            if (callee != null
                    && count > 0
                    && LLVMIsACallInst(call) != null
                    && !FunctionOutline.sourceForbidsInlining(call)
                    && callee.canBeInlined()) {
                calls.add(new Call(call, this, callee, count));
            }
        }
        return calls;
    }

    /** A branch without counts is taken to go each way alike, and never back. */
    private Map<LLVMBasicBlockRef, Long> blockRuns() {
        Map<LLVMBasicBlockRef, Long> runs = new HashMap<>();
        runs.put(LLVMGetEntryBasicBlock(function), calls(function).orElse(0));
        counts.forEach((branch, ways) -> {
            for (int i = 0; i < ways.size(); i++) {
                runs.merge(LLVMGetSuccessor(branch, i), ways.get(i), Long::sum);
            }
        });
        Map<LLVMBasicBlockRef, Long> settled = new HashMap<>();
        for (LLVMBasicBlockRef block : reversePostorder()) {
            List<Long> ways = counts.get(LLVMGetBasicBlockTerminator(block));
            long count =
                    ways == null ? runs.getOrDefault(block, 0L) : ways.stream().reduce(0L, Long::sum);
            settled.put(block, count);
            List<LLVMBasicBlockRef> onward = IrWalk.successors(block).stream()
                    .filter(next -> ways == null && !settled.containsKey(next))
                    .toList();
            onward.forEach(next -> runs.merge(next, count / onward.size(), Long::sum));
        }
        return settled;
    }

    private List<LLVMBasicBlockRef> reversePostorder() {
        List<LLVMBasicBlockRef> order = new ArrayList<>();
        visit(LLVMGetEntryBasicBlock(function), new HashSet<>(), order);
        Collections.reverse(order);
        return order;
    }

    private static void visit(LLVMBasicBlockRef block, Set<LLVMBasicBlockRef> seen, List<LLVMBasicBlockRef> order) {
        if (seen.add(block)) {
            IrWalk.successors(block).forEach(next -> visit(next, seen, order));
            order.add(block);
        }
    }

    private boolean canBeInlined() {
        int linkage = LLVMGetLinkage(function);
        if (linkage == LLVMWeakAnyLinkage
                || linkage == LLVMLinkOnceAnyLinkage
                || Globals.hasAttribute(function, Globals.attributeKind("noinline"))
                // LLVM would delete it, while the later rounds still refer to it.
                || Globals.hasAttribute(function, Globals.attributeKind("alwaysinline"))) {
            return false;
        }
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
        long frame = 0;
        for (LLVMValueRef each : IrWalk.instructions(LLVMGetEntryBasicBlock(function))) {
            frame += LLVMIsAAllocaInst(each) == null ? 0 : LLVMABISizeOfType(layout, LLVMGetAllocatedType(each));
        }
        return frame <= MAX_INLINED_FRAME;
    }

    /** Inlines calls that form no cycle, and optimizes their callers again. A call's weights are its callee's. */
    public static void inline(LlvmModule module, List<Call> chosen) {
        Set<ProfiledFunction> waiting = new LinkedHashSet<>();
        chosen.forEach(call -> waiting.add(call.caller));
        // Jump threading leads a callee's returns around the test of its result, and this program may be profiled too.
        BranchSites sites = new BranchSites(module.context().ref());
        chosen.forEach(call -> sites.forget(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call.instruction))));
        while (!waiting.isEmpty()) {
            // Callees first, so that each is copied with all that it has taken in.
            List<ProfiledFunction> ready = waiting.stream()
                    .filter(caller ->
                            chosen.stream().noneMatch(call -> call.caller == caller && waiting.contains(call.callee)))
                    .toList();
            for (Call call : chosen) {
                if (ready.contains(call.caller)) {
                    LLVMRemoveCallSiteEnumAttribute(
                            call.instruction, LLVMAttributeFunctionIndex, Globals.attributeKind("noinline"));
                    LLVMAddCallSiteAttribute(
                            call.instruction, LLVMAttributeFunctionIndex, Calls.attribute(module, "alwaysinline"));
                    // Counts of blocks are partly guessed, so the callee is not made to look cold.
                    calls(call.callee.function)
                            .ifPresent(calls -> call.callee.setCalls(Math.max(1, calls - call.count)));
                }
            }
            List<String> names = ready.stream().map(ProfiledFunction::name).toList();
            module.runPasses("always-inline");
            names.forEach(name -> module.runPassesOn(name, CLEAN_UP));
            ready.forEach(waiting::remove);
        }
        module.runPasses("globaldce");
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
