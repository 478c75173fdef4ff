package convoy.explore.design;

import convoy.common.Threads;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Compiles and simulates the programs on machines, several at a time, and checks what they print. */
public final class Evaluator implements AutoCloseable {
    private final Bench bench;
    private final List<Workload> programs;
    private final ExecutorService threads;
    private final List<Future<?>> running = new ArrayList<>();
    private List<Outcome.Run> expected = List.of();
    private int remembered;
    private boolean stopped;

    public Evaluator(Bench bench, List<Workload> programs, int parallel) {
        this.bench = bench;
        this.programs = programs;
        threads = Threads.pool("design", parallel);
    }

    /** A measurement under way. Waiting for it after a {@link #stop} throws a {@link CancellationException}. */
    public final class Pending {
        private final Sketch sketch;
        private final List<Future<Bench.Measured>> runs;

        private Pending(Sketch sketch, Subject subject) {
            this.sketch = sketch;
            runs = programs.stream()
                    .map(program -> submit(() -> bench.measure(program, subject)))
                    .toList();
        }

        /** Throws a {@link Refused} unless every program runs as it did on the first machine that was awaited. */
        public DesignPoint await() throws InterruptedException, Refused {
            List<Bench.Measured> all = new ArrayList<>();
            for (Future<Bench.Measured> run : runs) {
                all.add(Threads.await(run));
            }
            remembered += all.stream().allMatch(Bench.Measured::remembered) ? 1 : 0;
            List<Outcome.Run> good = new ArrayList<>();
            for (Bench.Measured measured : all) {
                good.add(checked(measured.outcome(), good.size()));
            }
            if (expected.isEmpty()) {
                expected = List.copyOf(good);
            }
            return new DesignPoint(sketch, sketch.cost(), good);
        }
    }

    /** A machine on which a program failed, or gave another output. */
    public static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        private final boolean wrongOutput;

        private Refused(String message, boolean wrongOutput) {
            super(message);
            this.wrongOutput = wrongOutput;
        }

        public boolean isWrongOutput() {
            return wrongOutput;
        }
    }

    private Outcome.Run checked(Outcome outcome, int program) throws Refused {
        String name = programs.get(program).name();
        if (outcome instanceof Outcome.Failure failure) {
            throw new Refused(name + " fails:\n" + failure.reason(), false);
        }
        Outcome.Run run = (Outcome.Run) outcome;
        if (!expected.isEmpty()
                && !expected.get(program).timed()
                && !run.output().equals(expected.get(program).output())) {
            throw new Refused(name + " gives another output or exit status", true);
        }
        return run;
    }

    /** Its problems tell whether it passes {@code machine check}. */
    public Subject subject(Sketch sketch, String name) {
        return Subject.of(sketch.files(name), bench.toolchain());
    }

    public Pending start(Sketch sketch, Subject subject) {
        return new Pending(sketch, subject);
    }

    /** How many machines the cache knew. */
    int remembered() {
        return remembered;
    }

    synchronized <T> Future<T> submit(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        if (stopped) {
            task.cancel(false);
        } else {
            running.removeIf(Future::isDone);
            running.add(task);
            threads.execute(task);
        }
        return task;
    }

    /** May be called from any thread. */
    synchronized void stop() {
        stopped = true;
        running.forEach(future -> future.cancel(false));
        threads.shutdownNow();
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    /** Waits for the work that a stop has left running. */
    @Override
    public void close() {
        Threads.stop(threads);
    }
}
