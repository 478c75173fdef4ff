package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the machine instructions along a path on symbols, which gives what its moves are held to: the operations that
 * must run, those that may, and the contents of registers and slots at the last exit. It requires that every value that
 * is read has been defined, which the {@link AllocationChecker} proves.
 */
final class Expectation {
    /** One run of a machine instruction. {@code application} is set for any operation but a slot's load or store. */
    static final class Run {
        final MachineInstr instr;
        final int stretch;
        final Term condition;
        Term[] inputs = {};

        @Nullable
        Term application;

        /** Whether the path's outcome depends on it. */
        boolean needed;

        Run(MachineInstr instr, int stretch, Term condition) {
            this.instr = instr;
            this.stretch = stretch;
            this.condition = condition;
        }
    }

    final List<Run> runs = new ArrayList<>();

    /** For each stretch, the run of the exit that ends it. */
    final List<Run> exits = new ArrayList<>();

    final OperationResults results;

    /** By location, what the last exit demands. */
    Map<Integer, Term> demanded = Map.of();

    /** For the address of each word slot, whether its content matters once the superblock is left. */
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
        results = new OperationResults(terms);
        for (int i = 0; i < path.size(); i++) {
            follow(path.get(i), i);
        }
        findNeeded(path);
    }

    private void follow(Stretch stretch, int index) {
        values = new Term[stretch.sequence().valueCount()];
        for (Value value : stretch.sequence().dependences().entering) {
            if (value.entryLocation != Value.NOWHERE) {
                values[value.id] =
                        demanded.getOrDefault(value.entryLocation, terms.of(hardware.nameOf(value.entryLocation), 0));
            }
        }
        OperationResults offPath = null;
        int passed = 0;
        for (MachineInstr instr : stretch.sequence().instrs()) {
            Run run = evaluate(instr, index, offPath == null ? results : offPath);
            if (run.application != null
                    && !instr.observable
                    && (offPath == null || instr.speculable || instr.exitsToPass <= passed)) {
                optional.add(run.application);
            }
            if (offPath != null) {
                if (instr.kind == MachineInstr.Kind.EXIT && instr.exitsToPass <= passed) {
                    // That its condition excludes the taken exit's is taken on trust, as aliasing is.
                    feasible &= terms.assume(terms.not(takenIf(run)));
                }
                continue;
            }
            runs.add(run);
            if (run.application != null && instr.observable) {
                observed.add(run.application);
            }
            if (run.application != null && instr.guard != null) {
                guarded.add(List.of(run.application, run.condition));
            }
            if (instr.equals(stretch.exit())) {
                exits.add(run);
                feasible &= terms.assume(takenIf(run));
                demanded = new LinkedHashMap<>();
                instr.demands.forEach(demand -> demanded.put(demand.place(), valueOf(demand.value())));
                offPath = results.fork();
            } else if (instr.kind == MachineInstr.Kind.EXIT) {
                passed++;
                // The end of a hardware loop is passed on a count that no term knows, so it tells nothing.
                feasible &= instr.operation == null || terms.assume(terms.not(takenIf(run)));
            }
        }
    }

    private Term takenIf(Run exit) {
        return exit.instr.operation == null || exit.instr.guard != null
                ? exit.condition
                : hardware.meaning(exit.instr.operation.name()).takenIf(terms, exit.inputs);
    }

    private Run evaluate(MachineInstr instr, int stretch, OperationResults state) {
        Run run = new Run(
                instr, stretch, instr.guard == null ? terms.always : terms.test(valueOf(instr.guard), instr.inverted));
        usesConditions |= instr.guard != null && instr.kind != MachineInstr.Kind.EXIT;
        run.inputs = new Term[instr.inputs.length];
        Arrays.setAll(run.inputs, i -> valueOf(instr.inputs[i]));
        Term[] outputs =
                switch (instr.kind) {
                    case OPERATION -> operate(run, state);
                    case SELECT -> new Term[] {terms.choice(run.condition, run.inputs[1], run.inputs[0])};
                    case ASSIGN, GUARD, EXIT -> run.inputs;
                };
        for (int i = 0; i < instr.outputs.length; i++) {
            values[instr.outputs[i].id] = outputs[i];
        }
        return run;
    }

    private Term[] operate(Run run, OperationResults state) {
        MachineInstr instr = run.instr;
        Term[] inputs = run.inputs;
        if (instr.effect == Effect.NONE && instr.operation().touchesMemory()) {
            slotOperations.add(instr.operation().name());
            slots.merge(inputs[0], instr.observable, Boolean::logicalOr);
            if (instr.outputs.length == 0) {
                state.setSlot(inputs[0], inputs[1]);
            }
            return new Term[] {state.slot(inputs[0])};
        }
        Arrays.setAll(inputs, i -> terms.given(run.condition, inputs[i]));
        Meaning meaning = hardware.meaning(instr.operation().name());
        run.application = meaning.apply(terms, inputs);
        return state.of(meaning, run.application, run.condition);
    }

    private Term valueOf(Value value) {
        return value.immediate != null ? terms.constant(value.immediate) : requireNonNull(values[value.id]);
    }

    /** Works back from the last demands and the observable instructions. On a longer path, exits need nothing. */
    private void findNeeded(List<Stretch> path) {
        Set<Integer> locations = new HashSet<>(demanded.keySet());
        BitSet wanted = new BitSet();
        for (int i = runs.size() - 1; i >= 0; i--) {
            Run run = runs.get(i);
            Stretch stretch = path.get(run.stretch);
            run.needed = run.instr.observable || (run.instr.kind == MachineInstr.Kind.EXIT && path.size() == 1);
            for (Value output : run.instr.outputs) {
                run.needed |= wanted.get(output.id);
            }
            for (int input = 0; run.needed && input < run.instr.inputs.length; input++) {
                wanted.set(run.instr.inputs[input].id);
            }
            if (run.needed && run.instr.guard != null) {
                wanted.set(run.instr.guard.id);
            }
            for (MachineInstr.Demand demand :
                    run.instr.equals(stretch.exit()) ? run.instr.demands : List.<MachineInstr.Demand>of()) {
                if (locations.contains(demand.place())) {
                    wanted.set(demand.value().id);
                }
            }
            if (i > 0 && runs.get(i - 1).stretch != run.stretch) {
                locations.clear();
                stretch.sequence().dependences().entering.stream()
                        .filter(value -> wanted.get(value.id))
                        .forEach(value -> locations.add(value.entryLocation));
                wanted.clear();
            }
        }
    }
}
