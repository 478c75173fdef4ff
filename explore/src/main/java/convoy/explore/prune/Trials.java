package convoy.explore.prune;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Measures candidate machines side by side. The verdicts are those of trying them one after the other. */
final class Trials implements AutoCloseable {
    private final Bench bench;
    private final List<Workload> programs;

    private final int parallel;
    private final ExecutorService threads;

    /** The programs' positions, with the one that last refused a machine first: it is likely to refuse the next. */
    private final List<Integer> order = new ArrayList<>();

    Trials(Bench bench, List<Workload> programs, int parallel) {
        this.bench = bench;
        this.programs = programs;
        this.parallel = parallel;

        threads = Threads.pool("trial", parallel);
        IntStream.range(0, programs.size()).forEach(order::add);
    }

    record Success(Cutter.Cut cut, Design design) {}

    /** Says whether a program, given by its position, may run as it did. */
    @FunctionalInterface
    interface Demand {
        boolean isMetBy(int program, Outcome.Run run);
    }

    /** Throws unless every program runs on the machine. */
    Design measure(Subject subject) throws InterruptedException {
        List<Future<Outcome>> pending = programs.stream()
                .map(program ->
                        threads.submit(() -> bench.measure(program, subject).outcome()))
                .toList();
        List<Outcome.Run> runs = new ArrayList<>();
        for (Future<Outcome> future : pending) {
            Outcome outcome = Threads.await(future);
            if (outcome instanceof Outcome.Failure failure) {
                throw new ConvoyException(programs.get(runs.size()).name() + " does not run on "
                        + subject.files().name() + ":\n" + failure.reason());
            }
            runs.add((Outcome.Run) outcome);
        }
        return new Design(subject, List.copyOf(runs));
    }

    /**
     * Finds the first candidate that meets the demand. Idle threads try the next ones meanwhile, in case it does not.
     *
     * @param refused is told of each candidate before that one
     */
    Optional<Success> firstGood(Iterator<Cutter.Cut> candidates, Demand demand, Consumer<Cutter.Cut> refused)
            throws InterruptedException {
        Deque<Trial> started = new ArrayDeque<>();
        try {
            while (true) {
                while (started.size() < parallel && candidates.hasNext()) {
                    started.add(new Trial(candidates.next(), demand));
                }
                Trial trial = started.poll();
                if (trial == null) {
                    return Optional.empty();
                }
                Optional<Design> design = trial.await();
                if (design.isPresent()) {
                    return Optional.of(new Success(trial.cut, design.get()));
                }
                refused.accept(trial.cut);
            }
        } finally {
            started.forEach(trial -> trial.over = true);
        }
    }

    @Override
    public void close() {
        Threads.stop(threads);
    }

    /** One candidate. Its programs queue up behind those of earlier candidates, and are skipped once one has failed. */
    private final class Trial {
        private final Cutter.Cut cut;
        private final Map<Integer, Future<Optional<Outcome.Run>>> runs = new LinkedHashMap<>();
        private volatile boolean over;

        Trial(Cutter.Cut cut, Demand demand) {
            this.cut = cut;
            order.forEach(program -> runs.put(program, threads.submit(() -> run(program, demand))));
        }

        private Optional<Outcome.Run> run(int program, Demand demand) throws InterruptedException {
            if (!over
                    && bench.measure(programs.get(program), cut.subject()).outcome() instanceof Outcome.Run run
                    && demand.isMetBy(program, run)) {
                return Optional.of(run);
            }
            over = true;
            return Optional.empty();
        }

        Optional<Design> await() throws InterruptedException {
            SortedMap<Integer, Outcome.Run> good = new TreeMap<>();
            for (Map.Entry<Integer, Future<Optional<Outcome.Run>>> entry : runs.entrySet()) {
                Optional<Outcome.Run> run = Threads.await(entry.getValue());
                if (run.isEmpty()) {
                    order.remove(entry.getKey());
                    order.add(0, entry.getKey());
                    return Optional.empty();
                }
                good.put(entry.getKey(), run.get());
            }
            return Optional.of(new Design(cut.subject(), List.copyOf(good.values())));
        }
    }
}
