package convoy.explore.suggest;

import convoy.common.machine.Machine;
import convoy.common.measure.Outcome;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Operations;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import convoy.hardware.cost.HardwareCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Grows a machine by the operations that save the most cycles for their area. Estimates choose what to try next, and only
 * a run that gives the starting machine's output in fewer cycles keeps it. Trials follow each other, so threads do not
 * change the result.
 */
public final class Suggester {
    /** An operation waits for better ones if the whole budget, spent as well, would save less than this share. */
    private static final double GOOD_RATE = 0.15;

    /** An operation that is triggered in a smaller share of the cycles has probably been superseded. */
    private static final double IDLE = 0.002;

    /** After so many trials in a row that saved nothing, the estimates have no more to tell. */
    private static final int PATIENCE = 7;

    /**
     * How far to go.
     *
     * @param growth the share of the starting machine's LUTs that may be added
     * @param parallel how many programs to measure at once
     */
    public record Limits(double growth, int trials, int parallel) {}

    /** A machine with each program's run on it. */
    public record Measured(Subject subject, HardwareCost cost, List<Outcome.Run> runs) {
        /** The geometric mean of how many times fewer cycles the programs take here. */
        public double speedupOver(Measured other) {
            return StrictMath.exp(IntStream.range(0, runs.size())
                    .mapToDouble(i -> StrictMath.log(
                            (double) Math.max(1, other.runs.get(i).cycles())
                                    / Math.max(1, runs.get(i).cycles())))
                    .average()
                    .orElse(0));
        }

        /** The share of the other's cycles that is saved here. */
        double savingOver(Measured other) {
            return 1 - 1 / speedupOver(other);
        }
    }

    /**
     * What was added in one step.
     *
     * @param latency 0 if there is no result
     * @param saving the share of the cycles that the step saved, with the earlier steps that it has replaced
     * @param luts how many they added
     */
    public record Addition(List<Operation> operations, String unit, int latency, double saving, int luts) {
        /** With the figures of another step, which has no row of its own. */
        Addition plus(double moreSaving, int moreLuts) {
            return new Addition(operations, unit, latency, 1 - (1 - saving) * (1 - moreSaving), luts + moreLuts);
        }
    }

    /** The additions are sorted by what they saved for their area. */
    public record Result(Measured start, Measured end, List<Addition> additions, int trials) {}

    /** Hears how the search goes. */
    public interface Listener {
        /** {@code best} is the machine so far. */
        void trying(int trial, String operations, Measured start, Measured best);

        /** A trial went wrong in a way that an operation cannot explain. */
        void warn(String problem);
    }

    private final Bench bench;
    private final List<Workload> workloads;
    private final Runs runs;
    private final Limits limits;
    private final Listener listener;
    private final Measured start;
    private final int budget;
    private final Ranking ranking;
    private final List<Addition> additions = new ArrayList<>();

    /** The trials on the present machine that saved too little to be kept at once, by name. */
    private final Map<String, Measured> waiting = new HashMap<>();

    private final Set<String> doubted = new HashSet<>();
    private final Set<String> indispensable = new HashSet<>();
    private Measured present;
    private int trials;
    private int failures;

    private Suggester(
            Bench bench, Subject subject, List<Workload> workloads, Runs runs, Limits limits, Listener listener)
            throws InterruptedException {
        this.bench = bench;
        this.workloads = workloads;
        this.runs = runs;
        this.limits = limits;
        this.listener = listener;
        OperationSet known = subject.files().operations();
        start = new Measured(subject, HardwareCost.of(subject.machine(), known), runs.onStart());
        present = start;
        budget = (int) Math.min(limits.growth * start.cost.luts(), Integer.MAX_VALUE - start.cost.luts());
        ranking = new Ranking(subject.machine(), known, runs.survey(subject, start.runs), start.cost.luts() + budget);
    }

    /** Throws unless every program runs on the machine. */
    public static Result suggest(
            Bench bench, Subject subject, List<Workload> workloads, Limits limits, Listener listener)
            throws InterruptedException {
        try (Runs runs = new Runs(bench, subject, workloads, limits.parallel)) {
            return new Suggester(bench, subject, workloads, runs, limits, listener).search();
        }
    }

    private Result search() throws InterruptedException {
        while (trials < limits.trials && failures < PATIENCE) {
            Optional<Ranking.Choice> choice = ranking.best();
            if (choice.isEmpty()) {
                break;
            }
            consider(choice.get());
        }
        additions.sort(Comparator.comparingDouble(addition -> -addition.saving / Math.max(1, addition.luts)));
        return new Result(start, present, List.copyOf(additions), trials);
    }

    private void consider(Ranking.Choice choice) throws InterruptedException {
        String name = choice.candidate().name();
        Placement placement = choice.placement();
        Measured trial = waiting.containsKey(name)
                ? waiting.get(name)
                : measure(name, placement.machine(), placement.known()).orElse(present);
        double saving = trial.savingOver(present);
        failures = saving < Ranking.MIN_SAVING ? failures + 1 : 0;
        if (saving < Ranking.MIN_SAVING) {
            ranking.correct(choice, saving);
            ranking.refuse(choice.candidate());
        } else if (saving * budget < GOOD_RATE * choice.luts() && trials < limits.trials && doubted.add(name)) {
            ranking.correct(choice, saving);
            waiting.put(name, trial);
        } else {
            boolean changesCode = ranking.changesCode(choice.candidate());
            ranking.refuse(choice.candidate());
            additions.add(new Addition(
                    choice.candidate().operations(),
                    placement.unit(),
                    placement.latency(),
                    saving,
                    trial.cost.luts() - present.cost.luts()));
            present = trial;
            waiting.clear();
            dropIdle();
            goOn(changesCode);
        }
    }

    private void goOn(boolean newCode) throws InterruptedException {
        Subject subject = present.subject;
        if (newCode) {
            ranking.survey(subject.machine(), subject.files().operations(), runs.survey(subject, present.runs));
        } else {
            ranking.adopt(subject.machine(), subject.files().operations());
            ranking.calibrate(present.runs.stream().map(Outcome.Run::usage).toList());
        }
    }

    /** Wins back the area of earlier additions whose places later ones have taken. */
    private void dropIdle() throws InterruptedException {
        List<Addition> idle = additions.subList(0, additions.size() - 1).stream()
                .filter(addition -> !indispensable.contains(nameOf(addition)) && isIdle(addition))
                .toList();
        if (idle.isEmpty() || trials == limits.trials) {
            return;
        }
        Machine machine = present.subject.machine();
        for (Addition addition : idle) {
            for (Operation operation : addition.operations) {
                machine = Operations.remove(machine, operation.name());
            }
        }
        Optional<Measured> trial = measure(
                        "without " + nameOf(idle.get(0)),
                        machine,
                        present.subject.files().operations())
                .filter(lean -> present.savingOver(lean) < Ranking.MIN_SAVING
                        && lean.cost.delay() <= present.cost.delay()
                        && lean.cost.luts() <= present.cost.luts());
        if (trial.isPresent()) {
            // The last addition was measured against those that it replaces, so what they saved is now its own.
            Addition heir = additions.remove(additions.size() - 1);
            for (Addition replaced : idle) {
                heir = heir.plus(replaced.saving, replaced.luts);
            }
            additions.removeAll(idle);
            additions.add(
                    heir.plus(trial.get().savingOver(present), trial.get().cost.luts() - present.cost.luts()));
            present = trial.get();
        } else {
            idle.forEach(addition -> indispensable.add(nameOf(addition)));
        }
    }

    private static String nameOf(Addition addition) {
        return addition.operations.get(0).name();
    }

    private boolean isIdle(Addition addition) {
        List<String> triggers = addition.operations.stream()
                .map(operation -> addition.unit + "." + operation.name())
                .toList();
        return present.runs.stream()
                .allMatch(run -> run.usage().operations().stream()
                                .filter(count -> triggers.contains(count.name()))
                                .mapToLong(count -> count.count())
                                .sum()
                        < IDLE * run.cycles());
    }

    /** Empty unless every program does what it did on the starting machine. */
    private Optional<Measured> measure(String change, Machine machine, OperationSet known) throws InterruptedException {
        listener.trying(++trials, change, start, present);
        Subject subject = Subject.of(start.subject.files().name(), machine, known, bench.toolchain());
        List<Outcome.Run> good = new ArrayList<>();
        for (Outcome outcome : runs.on(subject)) {
            Outcome.Run before = start.runs.get(good.size());
            String trial = "the trial of " + change + " is left out, since "
                    + workloads.get(good.size()).name();
            if (outcome instanceof Outcome.Failure failure) {
                // New ports can leave a sparse interconnect without a route, which is no fault of anything.
                if (failure.stage() != Outcome.Stage.MACHINE) {
                    listener.warn(trial + " failed: " + failure.reason());
                }
                return Optional.empty();
            }
            Outcome.Run run = (Outcome.Run) outcome;
            if (!before.timed() && !run.output().equals(before.output())) {
                listener.warn(trial + " gave another output; its behaviour may be undefined");
                return Optional.empty();
            }
            good.add(run);
        }
        return Optional.of(new Measured(subject, HardwareCost.of(subject.machine(), known), List.copyOf(good)));
    }
}
