package convoy.worker;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.Threads;
import convoy.common.codec.Codec;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.PackedObject;
import convoy.common.job.StepOutput;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.program.ObjectFile;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import convoy.worker.backend.Backend;
import convoy.worker.backend.Plugin;
import java.util.ArrayList;
import java.util.List;

/** Compiles partitions. Thread-safe. */
public final class Worker {
    private final Cache cache;
    private final Plugins plugins;

    public Worker(Cache cache) {
        this.cache = cache;
        this.plugins = new Plugins(cache);
    }

    /** Gets ready to compile for a machine. Throws, listing the reasons, if that is impossible. */
    public void prepare(MachineFiles machine) throws InterruptedException {
        Threads.onDeepStack("plugin", () -> plugins.get(machine));
    }

    /** Bad input gives a result with errors. Any thread may call: the work runs on one with a deep stack. */
    public TaskResult run(Task task, BlobStore blobs) {
        try {
            return Threads.onDeepStack("worker", () -> runHere(task, blobs));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new TaskResult(
                    task.key(), null, List.of(Diagnostic.error(task.label() + ": interrupted")), false, 0);
        }
    }

    private TaskResult runHere(Task task, BlobStore blobs) {
        double start = Threads.cpuSeconds();
        StepOutput object = StepOutput.find(cache, task.key()).orElse(null);
        boolean cached = object != null;
        if (object == null) {
            try {
                Plugin plugin = plugins.get(task.machine().hash(), () -> fetch(blobs, task.machine()));
                object = compile(task, plugin, fetch(blobs, task.bitcode()));
            } catch (StoreFault e) {
                throw e.cause;
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                List<Diagnostic> errors = List.of(Diagnostic.of(task.label(), e));
                return new TaskResult(task.key(), null, errors, false, Threads.cpuSeconds() - start);
            }
            if (object.diagnostics().stream().anyMatch(Diagnostic::isError)) {
                return new TaskResult(task.key(), null, object.diagnostics(), false, Threads.cpuSeconds() - start);
            }
            object.store(cache, task.key());
        }
        BlobRef stored = blobs.put(object.content());
        return new TaskResult(task.key(), stored, object.diagnostics(), cached, Threads.cpuSeconds() - start);
    }

    private static byte[] fetch(BlobStore blobs, BlobRef reference) {
        try {
            return blobs.get(reference)
                    .orElseThrow(() -> new IllegalStateException("the store has lost the input " + reference.hash()));
        } catch (RuntimeException e) {
            throw new StoreFault(e);
        }
    }

    private StepOutput compile(Task task, Plugin plugin, byte[] bitcode) {
        StepOutput optimized = optimize(task, plugin, bitcode);
        List<Diagnostic> diagnostics = new ArrayList<>(optimized.diagnostics());
        // Always from bitcode, so that a cache hit and a miss give the code generator the very same module.
        try (LlvmModule module = LlvmModule.parse(task.label(), optimized.content())) {
            ObjectFile object = Backend.generate(module, plugin, task.options(), task.sizeClass(), diagnostics::add);
            return new StepOutput(PackedObject.encode(object), diagnostics);
        }
    }

    /** Similar machines, and all size classes, share the optimized IR. */
    private StepOutput optimize(Task task, Plugin plugin, byte[] bitcode) {
        ContentKey key = ContentKey.ofText(
                "optimized",
                BuildId.current().hex(),
                task.bitcode().hash().hex(),
                plugin.profile(),
                ContentKey.of(Codec.encode(task.options())).hex());
        return StepOutput.find(cache, key).orElseGet(() -> {
            try (LlvmModule module = LlvmModule.parse(task.label(), bitcode)) {
                if (task.options().level() == OptimizationLevel.OS) {
                    new ModuleEditor(module).optimizeForSize();
                }
                Backend.optimize(module, plugin, task.options());
                return new StepOutput(module.toBitcode(), module.takeDiagnostics()).store(cache, key);
            }
        });
    }

    /** A fault of the store is not the task's: it is thrown, so that the queue can try again. */
    private static final class StoreFault extends RuntimeException {
        private static final long serialVersionUID = 1;

        final RuntimeException cause;

        StoreFault(RuntimeException cause) {
            this.cause = cause;
        }
    }
}
