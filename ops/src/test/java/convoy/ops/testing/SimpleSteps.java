package convoy.ops.testing;

import convoy.cluster.child.Child;
import convoy.common.ContentKey;
import convoy.common.CrashTrail;
import convoy.common.Threads;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.job.Task;
import convoy.common.job.TaskQueue;
import convoy.common.job.TaskResult;
import convoy.common.operation.OperationSet;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Compile steps with a known answer, for testing the cluster apart from the compiler. Each module is a line of text and
 * becomes one task; the object is that text in upper case, and the program is the objects joined. The first word can
 * make the step misbehave.
 */
public final class SimpleSteps {
    public static final String BUILD = "simple";

    private static final int COMMAND_BYTES = 64;
    private static final byte[] MACHINE = bytes("machine");

    private SimpleSteps() {}

    /** As a child process, for {@code jobs} or {@code tasks}. */
    public static void main(String[] arguments) {
        if (arguments[0].equals("jobs")) {
            Child.serveJobs(SimpleSteps::link);
        } else {
            Child.serveTasks(cache -> (task, blobs) -> {
                cache.put(
                        ContentKey.ofText("plugin"),
                        cache.get(ContentKey.ofText("plugin")).orElse(MACHINE));
                return compile(task, blobs);
            });
        }
    }

    public static Job job(String... modules) {
        return jobOf(Arrays.stream(modules)
                .map(text -> new Job.Module(text, bytes(text)))
                .toList());
    }

    public static Job jobOf(List<Job.Module> modules) {
        return new Job(
                modules,
                new MachineFiles("simple.adf", MACHINE, OperationSet.BASE),
                new LinkOptions(0),
                CodeOptions.of(OptimizationLevel.O3));
    }

    public static JobResult link(Job job, TaskQueue queue, BlobStore blobs, Progress progress)
            throws InterruptedException {
        BlobRef machine = blobs.put(job.machine().adf());
        List<CompletableFuture<TaskResult>> pending = new ArrayList<>();
        for (Job.Module module : job.modules()) {
            if (module.name().startsWith("abort-link")) {
                abort();
            }
            BlobRef text = blobs.put(module.bitcode());
            pending.add(queue.submit(new Task.Compile(
                    text.hash(), module.name(), text, machine, job.codeOptions(), new CodeModel(16, 16))));
        }
        ByteArrayOutputStream program = new ByteArrayOutputStream();
        List<Diagnostic> diagnostics = new ArrayList<>();
        int cached = 0;
        for (int done = 0; done < pending.size(); done++) {
            progress.report("compile", done, pending.size());
            TaskResult result = Threads.await(pending.get(done));
            diagnostics.addAll(result.diagnostics());
            if (result.object() == null) {
                return JobResult.failure(diagnostics);
            }
            cached += result.cached() ? 1 : 0;
            program.writeBytes(blobs.get(result.object()).orElseThrow());
        }
        return JobResult.ofProgram(
                program.toByteArray(),
                diagnostics,
                new JobResult.Statistics(pending.size(), pending.size() - cached, cached, 0, 0, 0, 0, 0, 0),
                "");
    }

    public static TaskResult compile(Task task, BlobStore blobs) throws InterruptedException {
        byte[] source = blobs.get(task.input()).orElseThrow();
        String[] words = text(Arrays.copyOf(source, Math.min(source.length, COMMAND_BYTES)))
                .split(" ", -1);
        List<Diagnostic> diagnostics = new ArrayList<>();
        switch (words[0]) {
            case "sleep" -> Thread.sleep(Long.parseLong(words[1]));
            case "abort" -> {
                CrashTrail.enter("function " + words[words.length - 1]);
                abort();
            }
            case "allocate" -> Arrays.fill(new byte[Integer.parseInt(words[1]) << 20], (byte) 1);
            case "warn" -> diagnostics.add(new Diagnostic(Diagnostic.Severity.WARNING, task.label()));
            case "refuse" -> {
                return new TaskResult(task.key(), null, List.of(Diagnostic.error(task.label())), false, 0);
            }
            default -> {}
        }
        return new TaskResult(task.key(), blobs.put(upperCase(source)), diagnostics, false, 0);
    }

    public static byte[] upperCase(byte[] source) {
        byte[] object = source.clone();
        for (int i = 0; i < object.length; i++) {
            if (object[i] >= 'a' && object[i] <= 'z') {
                object[i] = (byte) Character.toUpperCase(object[i]);
            }
        }
        return object;
    }

    /** Ends the process the way LLVM does on a fatal error. */
    private static void abort() {
        System.err.println("LLVM ERROR: told to abort");
        Runtime.getRuntime().halt(134);
    }

    public static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    public static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
