package convoy.worker;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.CodeOptions;
import convoy.common.job.NativeTarget;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.job.Trust;
import convoy.common.llvm.AssemblyEditor;
import convoy.common.llvm.FatalErrors;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ObjcArc;
import convoy.common.llvm.TargetMachine;
import convoy.common.measure.Outcome;
import java.util.Optional;

/** Has LLVM optimize and generate the code. */
record NativeGenerator(NativeTarget target, Trust trust) implements Generator {
    @Override
    public Outcome run(Task.Compile task, byte[] bitcode) {
        return FatalErrors.guard(task.label(), () -> {
            try (LlvmModule module = LlvmModule.parse(task.label(), bitcode);
                    TargetMachine machine =
                            new TargetMachine(target, task.options().level(), module)) {
                Optional<String> readsFiles = new AssemblyEditor(module).reasonToRefuse();
                if (readsFiles.isPresent() && trust == Trust.ANY_JOB) {
                    throw new ConvoyException(readsFiles.get());
                }
                byte[] content = compile(module, machine, task.options());
                return new Outcome(
                        new StepOutput(content, module.takeDiagnostics()), readsFiles.isEmpty(), Threads.cpuSeconds());
            }
        });
    }

    private static byte[] compile(LlvmModule module, TargetMachine machine, CodeOptions options) {
        String pipeline = NativePipeline.of(module, options);
        Generator.optimize(
                module,
                options,
                () -> machine.optimize(module, pipeline, options.inlineThreshold(), options.unrollThreshold() != 0));
        if (options.product() == CodeOptions.Product.OPTIMIZED_BITCODE) {
            return module.toBitcode();
        }
        ObjcArc.contract(module);
        return machine.emit(module);
    }
}
