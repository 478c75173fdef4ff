package convoy.backend.execution;

import convoy.backend.Backend;
import convoy.backend.Plugin;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.frontend.Abi;
import convoy.common.frontend.Clang;
import convoy.common.frontend.ForeignIr;
import convoy.common.frontend.ToolRun;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.PackedObject;
import convoy.common.job.Progress;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.job.Trust;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.store.BlobStore;
import convoy.common.store.FileFaults;
import convoy.common.store.MemoryBlobStore;
import convoy.coordinator.Coordinator;
import convoy.coordinator.library.RuntimeSources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;

/**
 * The least that takes C to a program: Clang, the coordinator and the backend. It remembers plugins and partitions, so
 * that the tests compile the C library once for each machine.
 */
final class Pipeline {
    private static final Path HEADERS = Build.ROOT.resolve("backend/target/test-cache");
    private static final ExecutorService THREADS =
            Threads.pool("backend", Runtime.getRuntime().availableProcessors());
    private static final BlobStore BLOBS = new MemoryBlobStore();
    private static final Map<ContentKey, Plugin> PLUGINS = new ConcurrentHashMap<>();
    private static final Map<List<Object>, StepOutput> OPTIMIZED = new ConcurrentHashMap<>();
    private static final Map<ContentKey, CompletableFuture<TaskResult>> OBJECTS = new ConcurrentHashMap<>();

    /** One in so many of the library's members gets the search for a good schedule. */
    private static final int LIBRARY_SAMPLE = 7;

    private Pipeline() {}

    /** Bad input gives a result with errors. */
    static JobResult compile(MachineFiles machine, Options options) throws InterruptedException {
        List<Diagnostic> diagnostics = new ArrayList<>();
        List<Job.Module> modules = new ArrayList<>();
        Plugin plugin;
        try {
            plugin = PLUGINS.computeIfAbsent(
                    machine.key(), unused -> Plugin.build(machine.machine(), machine.operations()));
            Clang clang = new Clang(
                    Abi.of(machine.machine(), options.link().wideTypes()),
                    RuntimeSources.headers(HEADERS, machine.operations()));
            for (Path file : options.files()) {
                modules.add(new Job.Module(file.toString(), read(clang, file, options, diagnostics)));
            }
        } catch (ConvoyException e) {
            return JobResult.failure(List.of(Diagnostic.of("", e)));
        }
        // A copy, since the coordinator cancels what a failed job no longer needs.
        TaskQueue queue = task -> OBJECTS.computeIfAbsent(
                        task.key(),
                        unused -> CompletableFuture.supplyAsync(() -> run((Task.Compile) task, plugin), THREADS))
                .copy();
        JobResult result = new Coordinator(Trust.OWN_JOBS)
                .run(new Job(modules, machine, options.link(), options.code()), queue, BLOBS, Progress.NONE);
        diagnostics.addAll(result.diagnostics());
        return result.withDiagnostics(diagnostics);
    }

    private static byte[] read(Clang clang, Path file, Options options, List<Diagnostic> warnings)
            throws InterruptedException {
        String name = file.toString();
        if (name.endsWith(".ll")) {
            return ForeignIr.forLinking(name, FileFaults.read(file));
        }
        List<String> flags = clang.flags(name, options.code().level(), options.clangFlags());
        ToolRun run = clang.compile(Path.of(""), name, flags);
        if (!run.succeeded()) {
            throw new ConvoyException(run.messages());
        }
        if (!run.messages().isEmpty()) {
            warnings.add(new Diagnostic(Diagnostic.Severity.WARNING, run.messages()));
        }
        try (LlvmModule module = LlvmModule.parse(name, run.output())) {
            clang.finish(module, options.code().level(), flags);
            new ModuleEditor(module).setSourceName(file.getFileName().toString());
            return module.toBitcode();
        }
    }

    private static TaskResult run(Task.Compile task, Plugin plugin) {
        try {
            return Threads.onDeepStack("backend", () -> generate(task, plugin));
        } catch (InterruptedException | RuntimeException | AssertionError e) {
            return new TaskResult(task.key(), null, List.of(Diagnostic.of(task.label(), e)), false, 0);
        }
    }

    private static TaskResult generate(Task.Compile task, Plugin plugin) {
        StepOutput optimized = OPTIMIZED.computeIfAbsent(
                List.of(task.bitcode().hash(), plugin.profile(), task.options()), unused -> optimize(task, plugin));
        List<Diagnostic> diagnostics = new ArrayList<>(optimized.diagnostics());
        try (LlvmModule module = LlvmModule.parse(task.label(), optimized.content())) {
            byte[] object = PackedObject.encode(
                    Backend.generate(module, plugin, optionsOf(task), task.codeModel(), diagnostics::add));
            boolean failed = diagnostics.stream().anyMatch(Diagnostic::isError);
            return new TaskResult(task.key(), failed ? null : BLOBS.put(object), diagnostics, false, 0);
        }
    }

    /**
     * The coordinator asks for a full search in the library whatever the job's effort, and for each new machine that
     * would take longer than the test's own program. So each machine searches a different few of the members, and
     * takes the first schedule for the others.
     */
    private static CodeOptions optionsOf(Task.Compile task) {
        CodeOptions options = task.options();
        boolean searches = !task.label().startsWith("the library's ")
                || Objects.hash(task.label(), task.machine().hash().hex()) % LIBRARY_SAMPLE == 0;
        return searches ? options : Options.withEffort(options, 0);
    }

    private static StepOutput optimize(Task.Compile task, Plugin plugin) {
        CodeOptions options = task.options();
        try (LlvmModule module =
                LlvmModule.parse(task.label(), BLOBS.get(task.bitcode()).orElseThrow())) {
            if (options.level() == OptimizationLevel.OS) {
                new ModuleEditor(module).optimizeForSize();
            }
            Backend.optimize(module, plugin, options);
            module.verify();
            return new StepOutput(module.toBitcode(), module.takeDiagnostics());
        }
    }
}
