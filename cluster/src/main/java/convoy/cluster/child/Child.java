package convoy.cluster.child;

import convoy.cluster.ServiceThreads;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.Task;
import convoy.common.store.Cache;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The main loop of a child process. It runs a step for its parent, and ends when the parent does. */
public final class Child {
    @FunctionalInterface
    private interface Step {
        Object run(byte[] argument, Parent parent) throws InterruptedException;
    }

    private final DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    private final Map<Long, Thread> threads = new ConcurrentHashMap<>();
    private final Map<Long, Parent> calls = new ConcurrentHashMap<>();

    private Child() {
        System.setOut(System.err);
    }

    public static void serveJobs(JobStep step) {
        new Child().serve((job, parent) -> step.run(JobCodec.decode(job, Job.class), parent, parent, parent));
    }

    /** The step gets a cache that is its parent's. */
    public static void serveTasks(Function<Cache, TaskStep> steps) {
        Child child = new Child();
        TaskStep step = steps.apply(child.new ParentCache());
        child.serve((task, parent) -> step.run(JobCodec.decode(task, Task.class), parent));
    }

    private void serve(Step step) {
        // Ctrl-C reaches the whole process group. The parent may still be draining, so it alone decides when we end.
        Thread reader = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ServiceThreads.await(reader, Duration.ofDays(1))));
        try (DataInputStream in = new DataInputStream(System.in)) {
            while (true) {
                receive(PipeFrame.read(in), step);
            }
        } catch (IOException parentIsGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void receive(PipeFrame frame, Step step) {
        switch (frame.kind()) {
            case CALL -> {
                Parent parent = new Parent(frame.call(), out);
                calls.put(frame.call(), parent);
                threads.put(frame.call(), ServiceThreads.start("call-" + frame.call(), () -> run(step, frame, parent)));
            }
            case INTERRUPT -> {
                Optional.ofNullable(threads.remove(frame.call())).ifPresent(Thread::interrupt);
                Optional.ofNullable(calls.remove(frame.call())).ifPresent(Parent::hangUp);
            }
            default -> Optional.ofNullable(calls.get(frame.call())).ifPresent(parent -> parent.receive(frame));
        }
    }

    private void run(Step step, PipeFrame call, Parent parent) {
        try {
            new PipeFrame(PipeFrame.Kind.RETURN, call.call(), 0, JobCodec.encode(step.run(call.body(), parent)))
                    .write(out);
        } catch (InterruptedException | RuntimeException | Error e) {
            String message = e instanceof ConvoyException ? String.valueOf(e.getMessage()) : "internal error: " + e;
            new PipeFrame(PipeFrame.Kind.THROW, call.call(), 0, message.getBytes(StandardCharsets.UTF_8)).write(out);
        }
    }

    /** A child that compiles tasks has one call at a time, and asks in its name. */
    private final class ParentCache implements Cache {
        @Override
        public Optional<byte[]> get(ContentKey key) {
            return calls.values().stream().findAny().flatMap(parent -> parent.getCached(key));
        }

        @Override
        public void put(ContentKey key, byte[] value) {
            calls.values().stream().findAny().ifPresent(parent -> parent.putCached(key, value));
        }
    }
}
