package convoy.explore.suggest;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs all programs side by side, on a machine and on its extensions. */
final class Runs implements AutoCloseable {
    private final Bench bench;
    private final Subject start;
    private final List<Workload> workloads;
    private final ExecutorService threads;

    Runs(Bench bench, Subject start, List<Workload> workloads, int parallel) {
        this.bench = bench;
        this.start = start;
        this.workloads = workloads.stream()
                .map(workload -> workload.withFrontEndOf(start))
                .toList();
        threads = Threads.pool("trial", parallel);
    }

    /** Throws unless every program runs on the starting machine. */
    List<Outcome.Run> onStart() throws InterruptedException {
        List<Outcome.Run> runs = new ArrayList<>();
        for (Outcome outcome : on(start)) {
            if (outcome instanceof Outcome.Failure failure) {
                throw new ConvoyException(workloads.get(runs.size()).name() + " does not run on "
                        + start.files().name() + ":\n" + failure.reason());
            }
            runs.add((Outcome.Run) outcome);
        }
        return runs;
    }

    List<Outcome> on(Subject subject) throws InterruptedException {
        return each(i -> () -> bench.measure(workloads.get(i), subject).outcome());
    }

    /** The programs' code for a machine on which they ran so. */
    List<Program> survey(Subject subject, List<Outcome.Run> runs) throws InterruptedException {
        return each(i -> () -> {
            Workload workload = workloads.get(i);
            return new Program(
                    bench.toolchain()
                            .dataFlow(workload.source().jobFor(subject), workload.maxCycles(), workload.input()),
                    runs.get(i).usage());
        });
    }

    private <T> List<T> each(IntFunction<Callable<T>> work) throws InterruptedException {
        List<Future<T>> pending = IntStream.range(0, workloads.size())
                .mapToObj(i -> threads.submit(work.apply(i)))
                .toList();
        List<T> results = new ArrayList<>();
        for (Future<T> future : pending) {
            results.add(Threads.await(future));
        }
        return results;
    }

    @Override
    public void close() {
        Threads.stop(threads);
    }
}
