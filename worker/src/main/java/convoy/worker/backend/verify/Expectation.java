package convoy.worker.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the steps along a path do, on symbols. */
final class Expectation {
    /** One run of a step. {@code application} is set for an operation, unless it only reaches a word slot. */
    static final class Run {
        final Step step;
        final int stretch;
        final Term condition;
        Term[] inputs = {};

        @Nullable
        Term application;

        /** Whether the path's outcome depends on it. */
        boolean needed;

        Run(Step step, int stretch, Term condition) {
            this.step = step;
            this.stretch = stretch;
            this.condition = condition;
        }
    }

    final List<Run> runs = new ArrayList<>();
    final Results results;

    /** By location, what the last exit demands. */
    Map<Integer, Term> demanded = Map.of();

    /** For the address of each word slot, whether its content matters once the region is left. */
    final Map<Term, Boolean> slots = new LinkedHashMap<>();

    final Set<String> slotOperations = new HashSet<>();

    /** Whether knowing more conditions could change a term. */
    boolean usesConditions;

    /** Applications that may run any number of times. */
    final Set<Term> optional = new HashSet<>();

    /** Applications that must run, though some of them would be harmless to leave out. */
    final Set<Term> observed = new HashSet<>();

    /** Each guarded application with its condition. */
    final Set<List<Term>> guarded = new HashSet<>();

    /** False if two exits want one condition both ways, so that nothing can be learnt from the path. */
    boolean feasible = true;

    private final Hardware hardware;
    private final Terms terms;
    private Term[] values = {};

    /** Evaluates the path, and lets {@code terms} assume the conditions that lead along it. */
    Expectation(Hardware hardware, Terms terms, List<Stretch> path) {
        this.hardware = hardware;
        this.terms = terms;
        results = new Results(terms);
        for (int i = 0; i < path.size(); i++) {
            follow(path.get(i), i);
        }
        findNeeded(path);
    }

    private void follow(Stretch stretch, int index) {
        values = new Term[stretch.sequence().valueCount()];
        for (Value value : stretch.sequence().flow().entering) {
            if (value.entryLocation != Value.NOWHERE) {
                values[value.id] =
                        demanded.getOrDefault(value.entryLocation, terms.of(hardware.nameOf(value.entryLocation), 0));
            }
        }
        Results offPath = null;
        for (Step step : stretch.sequence().steps()) {
            Run run = evaluate(step, index, offPath == null ? results : offPath);
            if (run.application != null && !step.observable && (offPath == null || step.speculable)) {
                optional.add(run.application);
            }
            if (offPath != null) {
                continue;
            }
            runs.add(run);
            if (run.application != null && step.observable) {
                observed.add(run.application);
            }
            if (run.application != null && step.guard != null) {
                guarded.add(List.of(run.application, run.condition));
            }
            if (step.equals(stretch.exit())) {
                feasible &= terms.assume(takenIf(run));
                demanded = new LinkedHashMap<>();
                step.demands.forEach(demand -> demanded.put(demand.place(), valueOf(demand.value())));
                offPath = new Results(terms);
            } else if (step.kind == Step.Kind.EXIT) {
                feasible &= terms.assume(terms.not(takenIf(run)));
            }
        }
    }

    Term takenIf(Run exit) {
        return exit.step.operation == null || exit.step.guard != null
                ? exit.condition
                : hardware.meaning(exit.step.operation.name()).takenIf(terms, exit.inputs);
    }

    private Run evaluate(Step step, int stretch, Results state) {
        Run run = new Run(
                step, stretch, step.guard == null ? terms.always : terms.test(valueOf(step.guard), step.inverted));
        usesConditions |= step.guard != null && step.kind != Step.Kind.EXIT;
        run.inputs = new Term[step.inputs.length];
        Arrays.setAll(run.inputs, i -> valueOf(step.inputs[i]));
        Term[] outputs =
                switch (step.kind) {
                    case OPERATION -> operate(run, state);
                    case SELECT -> new Term[] {terms.choice(run.condition, run.inputs[1], run.inputs[0])};
                    case ASSIGN, GUARD, EXIT -> run.inputs;
                };
        for (int i = 0; i < step.outputs.length; i++) {
            values[step.outputs[i].id] = outputs[i];
        }
        return run;
    }

    private Term[] operate(Run run, Results state) {
        Step step = run.step;
        Term[] inputs = run.inputs;
        if (step.effect == Effect.NONE && step.operation().touchesMemory()) {
            slotOperations.add(step.operation().name());
            slots.merge(inputs[0], step.observable, Boolean::logicalOr);
            if (step.outputs.length == 0) {
                state.setSlot(inputs[0], inputs[1]);
            }
            return new Term[] {state.slot(inputs[0])};
        }
        Arrays.setAll(inputs, i -> terms.given(run.condition, inputs[i]));
        Meaning meaning = hardware.meaning(step.operation().name());
        run.application = meaning.apply(terms, inputs);
        return state.of(meaning, run.application, run.condition);
    }

    private Term valueOf(Value value) {
        return value.immediate != null ? terms.constant(value.immediate) : requireNonNull(values[value.id]);
    }

    /** Works back from the last exit's demands and the observable steps. A branch may be left out, so it needs nothing. */
    private void findNeeded(List<Stretch> path) {
        Set<Integer> locations = new HashSet<>(demanded.keySet());
        BitSet wanted = new BitSet();
        for (int i = runs.size() - 1; i >= 0; i--) {
            Run run = runs.get(i);
            Stretch stretch = path.get(run.stretch);
            run.needed = run.step.observable || (run.step.kind == Step.Kind.EXIT && path.size() == 1);
            for (Value output : run.step.outputs) {
                run.needed |= wanted.get(output.id);
            }
            for (int input = 0; run.needed && input < run.step.inputs.length; input++) {
                wanted.set(run.step.inputs[input].id);
            }
            if (run.needed && run.step.guard != null) {
                wanted.set(run.step.guard.id);
            }
            for (Step.Demand demand : run.step.equals(stretch.exit()) ? run.step.demands : List.<Step.Demand>of()) {
                if (locations.contains(demand.place())) {
                    wanted.set(demand.value().id);
                }
            }
            if (i > 0 && runs.get(i - 1).stretch != run.stretch) {
                locations.clear();
                stretch.sequence().flow().entering.stream()
                        .filter(value -> wanted.get(value.id))
                        .forEach(value -> locations.add(value.entryLocation));
                wanted.clear();
            }
        }
    }
}
