package convoy.worker;

import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;

/** Turns partitions into objects for one machine. Thread-safe. */
sealed interface Generator permits TtaGenerator, NativeGenerator {
    /** The object or the optimized bitcode, as the task's options say. It is of no use if a diagnostic is an error. */
    Outcome run(Task.Compile task, byte[] bitcode);

    /**
     * What a run made.
     *
     * @param repeatable whether the task alone decided the output, so that it may be cached
     * @param otherCpuSeconds what was spent on other threads than the caller's
     */
    record Outcome(StepOutput output, boolean repeatable, double otherCpuSeconds) {}

    /** Applies the options that work through attributes, runs the passes, and checks their work. */
    static void optimize(LlvmModule module, CodeOptions options, Runnable passes) {
        ModuleEditor editor = new ModuleEditor(module);
        if (options.level() == OptimizationLevel.OS) {
            editor.optimizeForSize();
        }
        if (!options.runs(CodeOptions.Step.INLINING)) {
            editor.forbidInlining();
        }
        passes.run();
        if (options.runs(CodeOptions.Step.VERIFICATION)) {
            module.verify();
        }
    }
}
