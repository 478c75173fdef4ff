package convoy.explore.design;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.cluster.ClusterException;
import convoy.common.job.MachineFiles;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Editable;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Searches for machines, in stages that each have a share of the trials.
 *
 * <ol>
 *   <li>A survey, on a machine that has every base operation, shows what the programs execute.
 *   <li>A few machines are built for that mix, each as large as the goal allows.
 *   <li>The best of them gets new operations, and the branches and latencies that suit the programs.
 *   <li>That changes the mix, so machines of other proportions are built for it.
 *   <li>The best is improved by changes of every kind, and then loses the immediates and guards that it can spare.
 *   <li>Smaller machines are built and improved, for the rest of the front.
 * </ol>
 */
public final class Designer implements AutoCloseable {
    public static final int DEFAULT_TRIALS = 200;
    public static final int DEFAULT_BATCH = 6;

    /** The share of the trials after which each stage ends. */
    private static final double OPERATIONS_END = 0.2;

    private static final double REBUILDING_END = 0.32;
    private static final double FIRST_CLIMB_END = 0.55;
    private static final double SECOND_CLIMB_END = 0.82;
    private static final double NARROWING_END = 0.87;

    private static final Set<Mutation.Kind> ALL = EnumSet.allOf(Mutation.Kind.class);
    private static final Set<Mutation.Kind> TIMING = EnumSet.of(Mutation.Kind.CONTROL, Mutation.Kind.LATENCY);
    private static final Set<Mutation.Kind> OPERATIONS =
            EnumSet.of(Mutation.Kind.NEW_OPERATION, Mutation.Kind.CONTROL, Mutation.Kind.LATENCY);

    /** The share of the trials that keeps the workers busy each time that new operations are being found. */
    private static final double MEANWHILE = 0.04;

    /** More new operations than this seldom fit beside the old ones. */
    private static final int MOST_AT_ONCE = 4;

    /** The LUTs of the rest of the front, as shares of the best machine's. */
    private static final List<Double> SMALLER = List.of(0.75, 0.55, 0.4, 0.25);

    /**
     * How to search. The result depends on all of it.
     *
     * @param trials the most machines to compile for
     * @param batch how many are under way at once
     */
    public record Settings(Goal goal, int trials, int batch, long seed) {}

    /** A finished trial, which has either a point or a refusal. */
    public record Trial(
            int number, String description, @Nullable DesignPoint point, Evaluator.@Nullable Refused refusal) {
        @Override
        public String toString() {
            String reason = refusal == null ? "" : String.valueOf(refusal.getMessage());
            return "trial " + number + ": " + description + ": " + (point != null ? point : reason.replace('\n', ' '));
        }
    }

    /** Hears of each trial in their order, on the thread that searches. */
    @FunctionalInterface
    public interface Listener {
        void finished(Trial trial);
    }

    private final Bench bench;
    private final Sketch start;
    private final @Nullable String startName;
    private final List<Workload> programs;
    private final Settings settings;
    private final Goal goal;
    private final Random random;
    private final Evaluator evaluator;
    private final Trials trials;
    private @Nullable DesignPoint proposedFor;
    private @Nullable ClusterException outage;

    /**
     * Throws the errors of the programs' sources.
     *
     * @param from null to start from nothing
     * @param known the user's operations
     * @param parallel how many programs to compile at once, which has no effect on the result
     */
    public Designer(
            Bench bench,
            List<Workload> programs,
            @Nullable MachineFiles from,
            OperationSet known,
            Settings settings,
            int parallel,
            Listener listener)
            throws InterruptedException {
        this.bench = bench;
        this.settings = settings;
        start = from == null ? Seeds.fromNothing(known) : new Sketch(Editable.machine(from), from.operations());
        startName = from == null ? null : from.name();
        Subject subject = Subject.of(start.files(name()), bench.toolchain());
        if (!subject.problems().isEmpty()) {
            throw new ConvoyException(
                    name() + ": C cannot be compiled for this machine:\n  " + String.join("\n  ", subject.problems()));
        }
        for (Workload program : programs) {
            program.source().jobFor(subject);
        }
        this.programs =
                programs.stream().map(each -> each.withFrontEndOf(subject)).toList();
        goal = settings.goal();
        random = new Random(settings.seed());
        evaluator = new Evaluator(bench, this.programs, parallel);
        trials = new Trials(evaluator, settings.trials(), settings.batch(), listener::finished);
    }

    private String name() {
        return startName == null ? "start.adf" : startName;
    }

    /** The programs as the search measured them. With these, the cache has the outcome of every trial. */
    public List<Workload> programs() {
        return programs;
    }

    /** Throws unless the programs run on the starting machine. Empty if it was stopped before they had. */
    public Optional<DesignResult> run() throws InterruptedException {
        DesignPoint first = null;
        try {
            first = measureStart();
            search(first);
        } catch (CancellationException stopped) {
            // What has been measured is the result.
        } catch (ClusterException e) {
            if (trials.points().isEmpty()) {
                throw e;
            }
            outage = e;
            stop();
        }
        return trials.points().isEmpty()
                ? Optional.empty()
                : Optional.of(new DesignResult(
                        goal,
                        startName == null ? null : first,
                        List.copyOf(trials.points()),
                        trials.finished(),
                        evaluator.remembered()));
    }

    /** Makes {@link #run} return at once, with the best so far. It may be called from any thread. */
    public void stop() {
        evaluator.stop();
    }

    public boolean wasStopped() {
        return evaluator.isStopped();
    }

    /** The failure of the cluster that stopped the search, if one did. */
    public Optional<ClusterException> outage() {
        return Optional.ofNullable(outage);
    }

    @Override
    public void close() {
        evaluator.close();
    }

    private DesignPoint measureStart() throws InterruptedException {
        try {
            return trials.measure(start, name(), "start");
        } catch (Evaluator.Refused refused) {
            throw new ConvoyException(
                    "on " + (startName == null ? "the starting machine" : startName) + ", " + refused.getMessage(),
                    refused);
        }
    }

    private void search(DesignPoint first) throws InterruptedException {
        DesignPoint buildable = first.cost().omitted().isEmpty() ? first : withoutOmitted(first);
        DesignPoint survey = startName == null ? first : survey(buildable);
        Climber climber = new Climber(trials, survey, random);
        Builder builder = new Builder(trials, goal, random);
        builder.buildFirst(Mix.of(survey));
        extend(climber, builder, propose(climber, TIMING));
        climber.climb(goal, OPERATIONS, after(OPERATIONS_END));
        builder.rebuild(after(REBUILDING_END));
        propose(climber, ALL);
        climber.climb(goal, ALL, after(FIRST_CLIMB_END));
        extend(climber, builder, propose(climber, ALL));
        climber.climb(goal, ALL, after(SECOND_CLIMB_END));
        climber.climb(goal, EnumSet.of(Mutation.Kind.ENCODING), after(NARROWING_END));
        fillFront(climber, builder);
        climber.climb(goal, ALL, settings.trials());
        trials.awaitAll();
    }

    private int after(double share) {
        return (int) Math.round(share * settings.trials());
    }

    private DesignPoint withoutOmitted(DesignPoint first) throws InterruptedException {
        try {
            return trials.measure(Seeds.buildable(start), name(), "remove what Convoy cannot build");
        } catch (Evaluator.Refused refused) {
            throw new ConvoyException(
                    name() + ": Convoy has no logic for "
                            + String.join(", ", first.cost().omitted())
                            + ", and so no cost; give each a graph in its .opp file. Without them, "
                            + refused.getMessage(),
                    refused);
        }
    }

    /** Programs that name the units of the user's machine run on no other, and then that machine has to do. */
    private DesignPoint survey(DesignPoint model) throws InterruptedException {
        try {
            return trials.measure(Seeds.survey(model.sketch()), "survey.adf", "survey the operations");
        } catch (ClusterException noFaultOfTheMachine) {
            throw noFaultOfTheMachine;
        } catch (Evaluator.Refused | ConvoyException refused) {
            return model;
        }
    }

    /**
     * Tries the new operations for the best machine in bulk, and leaves them to the climber one by one.
     *
     * @param meanwhile the changes to try while they are being found
     */
    private List<Mutation> propose(Climber climber, Set<Mutation.Kind> meanwhile) throws InterruptedException {
        DesignPoint best = trials.best(goal);
        if (trials.areSpent() || best.equals(proposedFor)) {
            return List.of();
        }
        proposedFor = best;
        Future<List<Mutation>> finding = evaluator.submit(() -> NewOperations.of(best, bench, programs));
        climber.climb(goal, meanwhile, trials.started() + after(MEANWHILE));
        List<Mutation> proposals = Threads.await(finding);
        climber.propose(proposals);
        for (int count = Math.min(proposals.size(), MOST_AT_ONCE); count > 0; count /= 2) {
            trials.awaitRoom();
            climber.tryChanges(trials.best(goal), proposals.subList(0, count), goal);
        }
        return proposals;
    }

    /**
     * New operations may make others idle, so that a machine built for them fits where the old one with them does not.
     * A trial beyond the limit shows their mix.
     */
    private void extend(Climber climber, Builder builder, List<Mutation> proposals) throws InterruptedException {
        trials.awaitRoom();
        DesignPoint plain = trials.best(goal);
        Optional<Sketch> extended = climber.changed(plain, proposals);
        if (extended.isPresent()) {
            List<DesignPoint> measured = new ArrayList<>();
            trials.start(extended.get(), "survey the new operations", result -> result.ifPresent(measured::add));
            trials.awaitAll();
            for (DesignPoint point : measured) {
                builder.buildLike(plain, Mix.of(point));
            }
        }
    }

    private void fillFront(Climber climber, Builder builder) throws InterruptedException {
        DesignPoint best = trials.best(goal);
        List<Goal> smaller = SMALLER.stream()
                .map(share -> new Goal((int) (share * best.cost().luts()), null))
                .toList();
        for (Goal each : smaller) {
            builder.buildWithin(each, Mix.of(best));
        }
        for (int i = 0; i < smaller.size(); i++) {
            int until = trials.started() + (settings.trials() - trials.started()) / (smaller.size() - i);
            climber.climb(smaller.get(i), ALL, until);
        }
    }
}
