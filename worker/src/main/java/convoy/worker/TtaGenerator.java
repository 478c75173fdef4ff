package convoy.worker;

import convoy.backend.Backend;
import convoy.backend.Plugin;
import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobCodec;
import convoy.common.job.PackedObject;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.llvm.LlvmModule;
import convoy.common.program.ObjectFile;
import convoy.common.store.Cache;
import java.util.ArrayList;
import java.util.List;

/** Compiles with Convoy's own backend. */
record TtaGenerator(Plugin plugin, Cache cache) implements Generator {
    @Override
    public Outcome run(Task.Compile task, byte[] bitcode) {
        StepOutput optimized = optimize(task, bitcode);
        if (task.options().product() == CodeOptions.Product.OPTIMIZED_BITCODE) {
            return new Outcome(optimized, true, 0);
        }
        List<Diagnostic> diagnostics = new ArrayList<>(optimized.diagnostics());
        // Always from bitcode, so that a cache hit and a miss give the code generator the very same module.
        try (LlvmModule module = LlvmModule.parse(task.label(), optimized.content())) {
            ObjectFile object = Backend.generate(module, plugin, task.options(), task.codeModel(), diagnostics::add);
            return new Outcome(new StepOutput(PackedObject.encode(object), diagnostics), true, 0);
        }
    }

    /** Similar machines, and all code models and profiles, share the optimized IR. */
    private StepOutput optimize(Task.Compile task, byte[] bitcode) {
        CodeOptions options =
                task.options().with(CodeOptions.Product.OPTIMIZED_BITCODE).withProfile(null);
        ContentKey key = ContentKey.derivedFrom(
                task.bitcode().hash(),
                "optimized",
                BuildId.current().hex(),
                plugin.profile(),
                ContentKey.of(JobCodec.encode(options)).hex());
        return StepOutput.find(cache, key).orElseGet(() -> {
            try (LlvmModule module = LlvmModule.parse(task.label(), bitcode)) {
                Generator.optimize(module, options, () -> Backend.optimize(module, plugin, options));
                return new StepOutput(module.toBitcode(), module.takeDiagnostics()).store(cache, key);
            }
        });
    }
}
