package convoy.worker.backend;

import convoy.common.job.CodeOptions;
import convoy.common.llvm.IrTuning;
import convoy.common.llvm.LlvmModule;
import convoy.worker.backend.plugin.OperationNames;
import convoy.worker.backend.plugin.Target;

/** The little that LLVM's optimization is told about a machine. */
record IrProfile(int wordBits, boolean littleEndian, boolean multiplier, boolean shifter, boolean divider) {
    /** LLVM unrolls only short loops, whose arrays can then become registers. The backend knows better for the rest. */
    private static final String SHORT_LOOPS =
            ",function(loop-unroll<O3;no-partial;no-runtime;no-peeling;full-unroll-max=24>,"
                    + "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),dse,adce)";

    static IrProfile of(Target target) {
        OperationNames names = OperationNames.of(target.machine());
        return new IrProfile(
                names.wordBits(),
                names.littleEndian(),
                target.has(names.word("mul")) || target.has(names.word("mac")),
                target.has(names.word("shl")) && (target.has(names.word("shru")) || target.has(names.word("shr"))),
                target.has(names.word("divu")));
    }

    /** Runs LLVM's passes, after answering the runtime's questions about the machine. */
    void optimize(LlvmModule module, CodeOptions options) {
        IrTuning.foldCalls(module, "__convoy_has_multiplier", multiplier ? 1 : 0);
        IrTuning.foldCalls(module, "__convoy_has_shifter", shifter ? 1 : 0);
        IrTuning.foldCalls(module, "__convoy_has_divider", divider ? 1 : 0);
        String unrolling = options.unrollThreshold() == 0 ? "" : SHORT_LOOPS;
        String main =
                switch (options.level()) {
                    case O0 -> "always-inline,function(mem2reg),globaldce";
                    case O1 -> "default<O1>";
                    case O2 -> "default<O2>" + unrolling;
                    case O3 -> "default<O3>" + unrolling;
                    case OS -> "default<Os>";
                };
        IrTuning.runPasses(
                module,
                main + ",function(lower-constant-intrinsics,lower-invoke,lower-atomic)",
                options.inlineThreshold());
    }
}
