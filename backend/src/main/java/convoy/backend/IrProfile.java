package convoy.backend;

import convoy.backend.lower.Constraints;
import convoy.backend.plugin.OperationNames;
import convoy.backend.plugin.Target;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.Atomics;
import convoy.common.llvm.BlockOperands;
import convoy.common.llvm.BranchSites;
import convoy.common.llvm.FunctionOutline;
import convoy.common.llvm.HugeJoins;
import convoy.common.llvm.HugeSwitches;
import convoy.common.llvm.ImmediateOperands;
import convoy.common.llvm.IrTuning;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ParallelLoops;
import convoy.common.llvm.UnescapedObjects;
import convoy.common.llvm.WorkItems;
import java.util.List;

/** The little that LLVM's optimization is told about a machine. */
record IrProfile(
        int wordBits, boolean littleEndian, boolean multiplier, boolean shifter, boolean divider, Inlining inlining) {
    /** LLVM unrolls only short loops, whose arrays can then become registers. The backend knows better for the rest. */
    private static final String SHORT_LOOPS =
            ",function(loop-unroll<O3;no-partial;no-runtime;no-peeling;full-unroll-max=24>,"
                    + "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),dse,adce)";

    /**
     * Each of LLVM's loop transformations takes time in proportion to the whole function. This bounds loops times blocks at
     * effort 1: about 4,000 statements of which one in ten is a loop.
     */
    private static final long MAX_LOOP_WORK = 2_000_000;

    /** Where a loop switches on a state that it has just set, the arms are made to jump to each other. */
    private static final String STATE_MACHINES = "function(dfa-jump-threading,simplifycfg)";

    /** Keeps in registers what no store can reach after all. */
    private static final String MEMORY_AGAIN = "require<globals-aa>,function(invalidate<aa>,loop-mssa(licm),gvn,dse,"
            + "instcombine<no-verify-fixpoint>,simplifycfg)";

    private static final String LOWERING = "function(lower-constant-intrinsics,lower-invoke)";

    /** For functions beyond that bound, which the usual pipeline then skips. */
    private static final String WITHOUT_LOOP_TRANSFORMATIONS =
            "cgscc(inline),function(sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
                    + "loop-mssa(licm),gvn,sccp,bdce,instcombine<no-verify-fixpoint>,dse,adce,"
                    + "simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts>)";

    static IrProfile of(Target target) {
        OperationNames names = OperationNames.of(target.machine());
        return new IrProfile(
                names.wordBits(),
                names.littleEndian(),
                target.has(names.word("mul")) || target.has(names.word("mac")),
                target.has(names.word("shl")) && (target.has(names.word("shru")) || target.has(names.word("shr"))),
                target.has(names.word("divu")),
                Inlining.of(target));
    }

    /** Runs LLVM's passes, after answering the runtime's questions about the machine. */
    void optimize(LlvmModule module, CodeOptions options) {
        BranchSites.noteOrigins(module);
        IrTuning.foldCalls(module, "__convoy_has_multiplier", multiplier ? 1 : 0);
        IrTuning.foldCalls(module, "__convoy_has_shifter", shifter ? 1 : 0);
        IrTuning.foldCalls(module, "__convoy_has_divider", divider ? 1 : 0);
        boolean wantsSpeed = (options.level() == OptimizationLevel.O2 || options.level() == OptimizationLevel.O3)
                && !options.disabledPasses().containsAll(CodeOptions.GROWING_PASSES);
        IrTuning.foldCalls(module, "__convoy_wants_speed", wantsSpeed ? 1 : 0);
        if (options.level() == OptimizationLevel.O0) {
            // Locals stay in memory, where a debugger finds them for as long as they are in scope.
            IrTuning.runPasses(module, "always-inline,globaldce", CodeOptions.DEFAULT);
            ImmediateOperands.propagate(module, Constraints::isImmediate);
        } else {
            improve(module, options);
        }
        if (wantsSpeed) {
            BlockOperands.align(module, wordBits / Byte.SIZE);
        }
        IrTuning.skipNone(module);
        module.runPasses(LOWERING);
        Atomics.lower(module);
    }

    private void improve(LlvmModule module, CodeOptions options) {
        HugeSwitches.split(module);
        HugeJoins.split(module);
        WorkItems.declareIndependent(module);
        ParallelLoops.keepWhole(module);
        List<FunctionOutline> functions = FunctionOutline.of(module);
        boolean forSpeed = options.level() == OptimizationLevel.O2 || options.level() == OptimizationLevel.O3;
        int threshold = options.inlineThreshold() == CodeOptions.DEFAULT
                ? inlining.steer(functions, forSpeed)
                : options.inlineThreshold();
        List<String> huge = functions.stream()
                .filter(function -> !function.isUnoptimized()
                        && (long) function.loops() * function.blocks() > MAX_LOOP_WORK * Math.max(1, options.effort()))
                .map(FunctionOutline::name)
                .toList();
        if (!huge.isEmpty()) {
            IrTuning.runPasses(module, WITHOUT_LOOP_TRANSFORMATIONS, threshold);
            IrTuning.skip(module, huge);
        }
        String unrolling = forSpeed && options.unrollThreshold() != 0 ? SHORT_LOOPS : "";
        IrTuning.runPasses(module, "default<" + options.level().spelling() + ">" + unrolling, threshold);
        if (forSpeed && !options.disabledPasses().contains(Passes.THREAD_STATE_MACHINES)) {
            IrTuning.runPasses(module, STATE_MACHINES, threshold);
        }
        if (!options.disabledPasses().contains(Passes.FIND_UNESCAPED) && UnescapedObjects.declareApart(module)) {
            IrTuning.runPasses(module, MEMORY_AGAIN, threshold);
        }
    }
}
