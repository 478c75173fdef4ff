package convoy.explore.sweep;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.LinkOptions;
import convoy.common.measure.Outcome;
import convoy.explore.machine.Cost;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;

/** Measures every program on every machine, and then what holds each back. */
public final class Sweep implements AutoCloseable {
    /** Hears of the work as it is finished, from any thread. */
    @FunctionalInterface
    public interface Listener {
        void finished(Row row, boolean remembered);

        default void tried(int done, int trials) {}
    }

    private final Bench bench;
    private final List<Workload> programs;
    private final Listener listener;
    private final ExecutorService threads;
    private final List<Future<?>> submitted = new ArrayList<>();
    private volatile boolean stopped;

    /** Works on {@code parallel} rows at a time. */
    public Sweep(Bench bench, List<Workload> programs, int parallel, Listener listener) {
        this.bench = bench;
        this.programs = programs;
        this.listener = listener;
        threads = Threads.pool("sweep", parallel);
    }

    /**
     * Throws if a program's sources suit none of the machines.
     *
     * @param trials how many further runs may be spent on finding bottlenecks
     */
    public SweepResults run(List<Candidate> machines, int trials) throws InterruptedException {
        for (Workload program : programs) {
            checkSources(program, machines);
        }
        Diagnosis diagnosis = new Diagnosis(measureAll(machines));
        runTrials(diagnosis, diagnosis.plan(stopped ? 0 : trials));
        return diagnosis.results();
    }

    /** Makes {@link #run} return at once, with the machines that have a row so far. It may be called from any thread. */
    public synchronized void stop() {
        stopped = true;
        submitted.forEach(future -> future.cancel(false));
        threads.shutdownNow();
    }

    public boolean wasStopped() {
        return stopped;
    }

    /** Waits for the work that a stop has left running. */
    @Override
    public void close() {
        Threads.stop(threads);
    }

    private SweepResults measureAll(List<Candidate> machines) throws InterruptedException {
        Deque<Future<Row>> pending = new ArrayDeque<>();
        for (Candidate machine : machines) {
            FutureTask<Subject> subject = new FutureTask<>(() -> load(machine));
            programs.forEach(program -> pending.add(submit(() -> measure(machine, subject, program))));
        }
        List<Row> rows = new ArrayList<>();
        for (Candidate machine : machines) {
            Map<String, Row> finished = new HashMap<>();
            for (Workload program : programs) {
                await(pending.remove()).ifPresent(row -> finished.put(program.name(), row));
            }
            finished.values().stream()
                    .findAny()
                    .ifPresent(some -> programs.forEach(program -> rows.add(finished.getOrDefault(
                            program.name(), new Row(machine, some.cost(), program.name(), new Row.Unfinished())))));
        }
        return new SweepResults(programs.stream().map(Workload::name).toList(), rows);
    }

    private void runTrials(Diagnosis diagnosis, List<Diagnosis.Trial> trials) throws InterruptedException {
        Map<String, Workload> byName = programs.stream().collect(Collectors.toMap(Workload::name, program -> program));
        List<Future<Optional<Relief>>> pending = trials.stream()
                .map(trial -> submit(() ->
                        trial.run(bench, requireNonNull(byName.get(trial.row().program())))))
                .toList();
        for (int i = 0; i < trials.size(); i++) {
            Diagnosis.Trial trial = trials.get(i);
            listener.tried(i, trials.size());
            await(pending.get(i)).flatMap(relief -> relief).ifPresent(relief -> diagnosis.add(trial, relief));
        }
    }

    private synchronized <T> Future<T> submit(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        if (stopped) {
            task.cancel(false);
        } else {
            submitted.add(task);
            threads.execute(task);
        }
        return task;
    }

    /** Empty if the sweep was stopped first. */
    private static <T> Optional<T> await(Future<T> work) throws InterruptedException {
        try {
            return Optional.of(Threads.await(work));
        } catch (CancellationException stoppedFirst) {
            return Optional.empty();
        }
    }

    /** A syntax error is worth one message, not a row for each machine. */
    private void checkSources(Workload program, List<Candidate> machines) throws InterruptedException {
        ConvoyException firstError = null;
        for (Candidate machine : machines) {
            Subject subject;
            try {
                subject = load(machine);
            } catch (ConvoyException reportedInItsRow) {
                continue;
            }
            try {
                if (subject.problems().isEmpty()) {
                    program.source().jobFor(subject);
                    return;
                }
            } catch (ConvoyException e) {
                firstError = Objects.requireNonNullElse(firstError, e);
            }
        }
        if (firstError != null) {
            throw firstError;
        }
    }

    private Subject load(Candidate machine) {
        return Subject.of(machine.files(), bench.toolchain());
    }

    private Row measure(Candidate machine, FutureTask<Subject> loading, Workload program) throws InterruptedException {
        // The first program loads the machine; for the others this does nothing.
        loading.run();
        Subject subject;
        try {
            subject = Threads.await(loading);
        } catch (ConvoyException e) {
            Row.Result failed = new Row.Failed(Outcome.Stage.MACHINE, String.valueOf(e.getMessage()));
            return report(new Row(machine, null, program.name(), failed), false);
        }
        Bench.Measured measured = bench.measure(program, subject);
        Row.Result result = summarize(measured.outcome(), program, subject);
        return report(
                new Row(machine, Cost.of(subject.machine(), subject.files().operations()), program.name(), result),
                measured.remembered());
    }

    private Row report(Row row, boolean remembered) {
        listener.finished(row, remembered);
        return row;
    }

    private Row.Result summarize(Outcome outcome, Workload program, Subject subject) throws InterruptedException {
        if (outcome instanceof Outcome.Failure failure) {
            return new Row.Failed(failure.stage(), failure.reason());
        }
        Outcome.Run run = (Outcome.Run) outcome;
        LinkOptions options = program.source().jobFor(subject).linkOptions();
        Usage usage = Usage.of(
                subject.machine(), run.usage(), bench.toolchain().emulationRoutines(subject.machine(), options));
        return new Row.Ran(run.cycles(), run.instructions(), run.output(), run.timed(), usage, List.of());
    }
}
