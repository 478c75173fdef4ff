package convoy.cluster.child;

import convoy.cluster.ServiceThreads;
import convoy.common.cluster.message.Messages;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service's end of one child, which may run several calls at once. */
final class ChildProcess implements AutoCloseable {
    private static final int KEPT_LINES = 6;

    /** Serves a request of the child's, on the caller's thread. */
    @FunctionalInterface
    interface Host {
        CompletableFuture<Optional<byte[]>> serve(PipeFrame request);
    }

    private final Process process;
    private final int heapMiB;
    private final DataOutputStream out;
    private final AtomicLong nextCall = new AtomicLong();
    private final Map<Long, BlockingQueue<PipeFrame>> inboxes = new ConcurrentHashMap<>();
    private final Deque<String> lastWords = new ConcurrentLinkedDeque<>();
    private volatile @Nullable PipeFrame death;

    ChildProcess(ChildCommand command, String... javaOptions) {
        this(command, List.of(javaOptions), line -> false);
    }

    /** {@code routine} sees each line of standard error, and picks those that do not explain a death. */
    ChildProcess(ChildCommand command, List<String> javaOptions, Predicate<String> routine) {
        try {
            process = new ProcessBuilder(command.line(javaOptions)).start();
        } catch (IOException e) {
            throw new CrashException("cannot start the compiler's process: " + e.getMessage());
        }
        heapMiB = command.heapMiB();
        out = new DataOutputStream(process.getOutputStream());
        Thread errors = ServiceThreads.start("child-" + process.pid() + "-errors", () -> keepLastWords(routine));
        ServiceThreads.start("child-" + process.pid(), () -> deliver(errors));
    }

    boolean isAlive() {
        return death == null && process.isAlive();
    }

    /** Throws {@link CrashException} if the child dies or its step throws. */
    byte[] call(Supplier<byte[]> argument, Host host) throws InterruptedException {
        long call = nextCall.incrementAndGet();
        BlockingQueue<PipeFrame> inbox = new LinkedBlockingQueue<>();
        Map<Long, Future<?>> unanswered = new ConcurrentHashMap<>();
        inboxes.put(call, inbox);
        try {
            Optional.ofNullable(death).ifPresent(inbox::add);
            lastWords.clear();
            new PipeFrame(PipeFrame.Kind.CALL, call, 0, argument.get()).write(out);
            while (true) {
                PipeFrame frame = inbox.take();
                switch (frame.kind()) {
                    case RETURN -> {
                        return frame.body();
                    }
                    case THROW -> throw new CrashException(frame.text());
                    case WITHDRAW ->
                        Optional.ofNullable(unanswered.remove(frame.question()))
                                .ifPresent(answer -> answer.cancel(false));
                    default -> answer(frame, host.serve(frame), unanswered);
                }
            }
        } finally {
            inboxes.remove(call);
            unanswered.values().forEach(answer -> answer.cancel(false));
            new PipeFrame(PipeFrame.Kind.INTERRUPT, call, 0, PipeFrame.EMPTY).write(out);
        }
    }

    private void answer(
            PipeFrame request, CompletableFuture<Optional<byte[]>> answer, Map<Long, Future<?>> unanswered) {
        unanswered.put(request.question(), answer);
        var unused = answer.thenAccept(body -> {
            unanswered.remove(request.question());
            PipeFrame.Kind kind = body.isPresent() ? PipeFrame.Kind.ANSWER : PipeFrame.Kind.NO_ANSWER;
            new PipeFrame(kind, request.call(), request.question(), body.orElse(PipeFrame.EMPTY)).write(out);
        });
    }

    private void deliver(Thread errors) throws InterruptedException {
        try (DataInputStream in = new DataInputStream(process.getInputStream())) {
            while (true) {
                PipeFrame frame = PipeFrame.read(in);
                BlockingQueue<PipeFrame> inbox = inboxes.get(frame.call());
                if (inbox != null) {
                    inbox.add(frame);
                }
            }
        } catch (IOException ended) {
            if (!process.waitFor(2, TimeUnit.SECONDS)) {
                close();
            }
        }
        int status = process.waitFor();
        errors.join(1000);
        PipeFrame last =
                new PipeFrame(PipeFrame.Kind.THROW, 0, 0, causeOfDeath(status).getBytes(StandardCharsets.UTF_8));
        death = last;
        inboxes.values().forEach(inbox -> inbox.add(last));
    }

    private String causeOfDeath(int status) {
        String words = String.join("; ", lastWords);
        if (words.contains("OutOfMemoryError")) {
            return "the compiler ran out of memory, with a heap of " + heapMiB + " MiB";
        }
        String how = status > 128 ? "died of signal " + (status - 128) : "exited with status " + status;
        return "the compiler's process " + how + (words.isEmpty() ? "" : ": " + words);
    }

    private void keepLastWords(Predicate<String> routine) {
        try (BufferedReader errors = process.errorReader(StandardCharsets.UTF_8)) {
            for (String line = errors.readLine(); line != null; line = errors.readLine()) {
                if (!routine.test(line.strip())) {
                    lastWords.add(Messages.clip(line.strip(), 300));
                }
                if (lastWords.size() > KEPT_LINES) {
                    lastWords.poll();
                }
            }
        } catch (IOException ignored) {
            // The child was killed.
        }
    }

    @Override
    public void close() {
        // Process.destroyForcibly would close the pipes under their readers. A read that a signal interrupts starts
        // again with the same descriptor, which may by then be the next child's, and would take that one's frames.
        process.toHandle().destroyForcibly();
    }
}
