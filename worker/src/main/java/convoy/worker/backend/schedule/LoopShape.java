package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.Effect;
import convoy.worker.backend.mir.Op;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A sequence seen as a loop: the steps up to a jump to its own start, and what they carry from one pass to the next. */
final class LoopShape {
    final Sequence sequence;

    /** The position of the jump. */
    final int end;

    /** For each value that enters in a register and changes, its value in the next iteration. */
    final Map<Value, Value> carried = new LinkedHashMap<>();

    final Set<Value> invariants = new LinkedHashSet<>();

    /** What the steps behind the jump need from the last iteration. */
    final Set<Value> results = new LinkedHashSet<>();

    private LoopShape(Sequence sequence, int end) {
        this.sequence = sequence;
        this.end = end;
    }

    /** Null unless the sequence is such a loop, with no other exit and nothing that must go to the stack. */
    static @Nullable LoopShape of(Sequence sequence) {
        List<Step> steps = sequence.steps();
        int end = 0;
        while (steps.get(end).kind != Step.Kind.EXIT) {
            Step step = steps.get(end++);
            boolean storesSlot =
                    step.kind == Step.Kind.OPERATION && step.outputs.length == 0 && step.effect == Effect.NONE;
            if (step.kind == Step.Kind.ASSIGN
                    || storesSlot
                    || Arrays.stream(step.outputs).anyMatch(value -> value.fleeting)) {
                return null;
            }
        }
        Step jump = steps.get(end);
        RegionFlow flow = sequence.flow();
        if (jump.exit().target() != flow.region
                || jump.exit().last()
                || flow.region.blocks.size() > 1
                || flow.region.head().nodes.stream().anyMatch(node -> node.op == Op.SCOPE && node.detail() == null)) {
            return null;
        }
        LoopShape shape = new LoopShape(sequence, end);
        for (Value value : flow.entering) {
            jump.demands.stream()
                    .filter(demand -> demand.place() == value.entryLocation && demand.value() != value)
                    .forEach(demand -> shape.carried.put(value, demand.value()));
            if (value.entryLocation != Value.NOWHERE && !shape.carried.containsKey(value)) {
                shape.invariants.add(value);
            }
        }
        Set<Value> later = new HashSet<>();
        for (Step step : steps.subList(end + 1, steps.size())) {
            step.forEachUse(value -> {
                if (!value.isImmediate() && !later.contains(value) && !shape.invariants.contains(value)) {
                    shape.results.add(value);
                }
            });
            Collections.addAll(later, step.outputs);
        }
        boolean guardLivesOn = shape.results.stream()
                .anyMatch(value -> value.producer != null && value.producer.kind == Step.Kind.GUARD);
        return guardLivesOn ? null : shape;
    }

    List<Step> body() {
        return sequence.steps().subList(0, end + 1);
    }

    Step jump() {
        return sequence.steps().get(end);
    }

    boolean isFixed(Value value) {
        return value.isImmediate() || invariants.contains(value);
    }
}
