package convoy.explore.sweep;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.measure.Outcome;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Cost;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Measures every program on every machine. */
public final class Sweep {
    /** Hears of each row as it is finished, from any thread. */
    @FunctionalInterface
    public interface Listener {
        void finished(Row row, boolean remembered);
    }

    private final Bench bench;
    private final OperationSet operations;
    private final List<Workload> programs;
    private final Listener listener;

    public Sweep(Bench bench, OperationSet operations, List<Workload> programs, Listener listener) {
        this.bench = bench;
        this.operations = operations;
        this.programs = programs;
        this.listener = listener;
    }

    /** Works on {@code parallel} rows at a time. Throws if a program's sources suit none of the machines. */
    public SweepResults run(List<Candidate> machines, int parallel) throws InterruptedException {
        for (Workload program : programs) {
            checkSources(program, machines);
        }
        ExecutorService threads = Threads.pool("sweep", parallel);
        try {
            List<Future<Row>> pending = new ArrayList<>();
            for (Candidate machine : machines) {
                FutureTask<Subject> subject = new FutureTask<>(() -> load(machine));
                programs.forEach(program -> pending.add(threads.submit(() -> measure(machine, subject, program))));
            }
            List<Row> rows = new ArrayList<>();
            for (Future<Row> row : pending) {
                rows.add(Threads.await(row));
            }
            return new SweepResults(programs.stream().map(Workload::name).toList(), rows);
        } finally {
            Threads.stop(threads);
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
        return Subject.of(new MachineFiles(machine.name(), machine.adf().get(), operations), bench.toolchain());
    }

    private Row measure(Candidate machine, FutureTask<Subject> loading, Workload program) throws InterruptedException {
        // The first program loads the machine; for the others this does nothing.
        loading.run();
        Subject subject;
        try {
            subject = Threads.await(loading);
        } catch (ConvoyException e) {
            Row.Result failed = new Row.Failed(Outcome.Stage.MACHINE, String.valueOf(e.getMessage()));
            return report(new Row(machine.name(), machine.settings(), null, program.name(), failed), false);
        }
        Bench.Measured measured = bench.measure(program, subject);
        Row.Result result = summarize(measured.outcome(), program, subject);
        return report(
                new Row(machine.name(), machine.settings(), Cost.of(subject.machine()), program.name(), result),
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
        return new Row.Ran(run.cycles(), run.instructions(), run.output(), run.timed(), usage);
    }
}
