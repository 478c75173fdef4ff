package convoy.ops.compile;

import convoy.common.Threads;
import convoy.common.frontend.Abi;
import convoy.common.frontend.TargetCheck;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.job.Trust;
import convoy.common.llvm.LlvmModule;
import convoy.common.store.BlobStore;
import convoy.common.store.MemoryBlobStore;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.coordinator.link.Admission;
import convoy.coordinator.link.OpenLinker;
import convoy.coordinator.link.RuntimeNames;
import convoy.worker.Worker;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Links a job's inputs into one module, without the C library, for users who want to see or keep it. */
public final class MergedModule {
    private MergedModule() {}

    /** For any TTA with the ABI's byte order and word, which is enough up to {@link Stage#LINKED}. */
    public static byte[] forTta(
            List<Job.Module> modules,
            Abi usual,
            String machineName,
            LinkOptions options,
            Stage stage,
            Consumer<Diagnostic> diagnostics)
            throws InterruptedException {
        Abi abi = TargetCheck.abiOf(modules, usual, options);
        RuntimeLibrary library = RuntimeLibrary.of(abi);
        Admission admission = Admission.forTta(abi, machineName, library);
        return link(modules, admission, options, stage == Stage.MERGED ? null : RuntimeNames.of(library), diagnostics);
    }

    static byte[] of(Job job, Stage stage, Worker worker, Consumer<Diagnostic> diagnostics)
            throws InterruptedException {
        MachineFiles machine = job.machine();
        LinkOptions options = job.linkOptions();
        NativeTarget target = machine.nativeTarget();
        byte[] linked = target == null
                ? forTta(
                        job.modules(),
                        Abi.of(machine.machine(), options.wideTypes()),
                        machine.name(),
                        options,
                        stage,
                        diagnostics)
                : link(
                        job.modules(),
                        Admission.forNative(target, Trust.OWN_JOBS),
                        options,
                        stage == Stage.MERGED ? null : RuntimeNames.ofSystem(),
                        diagnostics);
        if (stage != Stage.OPTIMIZED) {
            return linked;
        }
        BlobStore blobs = new MemoryBlobStore();
        CodeOptions optimizing = job.codeOptions().with(CodeOptions.Product.OPTIMIZED_BITCODE);
        TaskResult result = worker.run(
                Task.Compile.of(
                        "the program",
                        blobs.put(linked),
                        blobs.put(JobCodec.encode(machine)),
                        machine.key(),
                        optimizing,
                        CodeModel.NONE),
                blobs);
        result.diagnostics().stream()
                .filter(diagnostic -> !diagnostic.isError())
                .forEach(diagnostics);
        return Optional.ofNullable(result.object())
                .flatMap(blobs::get)
                .orElseThrow(() -> Diagnostic.failure(result.diagnostics()));
    }

    /** Without the runtime's names, nothing is internalized. */
    private static byte[] link(
            List<Job.Module> modules,
            Admission admission,
            LinkOptions options,
            @Nullable Predicate<String> runtime,
            Consumer<Diagnostic> diagnostics)
            throws InterruptedException {
        return Threads.onDeepStack("linker", () -> {
            try (LlvmModule module = runtime == null
                    ? OpenLinker.merge(modules, admission, options.keep(), diagnostics)
                    : OpenLinker.link(modules, admission, options, runtime, diagnostics)
                            .module()) {
                return module.toBitcode();
            }
        });
    }
}
