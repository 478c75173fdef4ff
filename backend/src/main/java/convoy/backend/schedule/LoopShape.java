package convoy.backend.schedule;

import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.Effect;
import convoy.backend.mir.Op;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sequence seen as a loop: the machine instructions up to a jump to its own start, and what they carry from one pass
 * to the next.
 */
final class LoopShape {
    final Sequence sequence;

    /** The position of the jump. */
    final int end;

    /** For each value that enters in a register and changes, its value in the next iteration. */
    final Map<Value, Value> carried = new LinkedHashMap<>();

    final Set<Value> invariants = new LinkedHashSet<>();

    /** What the machine instructions behind the jump need from the last iteration. */
    final Set<Value> results = new LinkedHashSet<>();

    private LoopShape(Sequence sequence, int end) {
        this.sequence = sequence;
        this.end = end;
    }

    /** Null unless the sequence is such a loop, with no other exit and nothing that must go to the stack. */
    static @Nullable LoopShape of(Sequence sequence) {
        List<MachineInstr> instrs = sequence.instrs();
        int end = 0;
        while (instrs.get(end).kind != MachineInstr.Kind.EXIT) {
            MachineInstr instr = instrs.get(end++);
            boolean storesSlot = instr.kind == MachineInstr.Kind.OPERATION
                    && instr.outputs.length == 0
                    && instr.effect == Effect.NONE;
            if (instr.kind == MachineInstr.Kind.ASSIGN
                    || storesSlot
                    || Arrays.stream(instr.outputs).anyMatch(value -> value.bypassOnly)) {
                return null;
            }
        }
        MachineInstr jump = instrs.get(end);
        DependenceGraph dependences = sequence.dependences();
        if (jump.exit().target() != dependences.superblock
                || jump.exit().last()
                || dependences.superblock.blocks.size() > 1
                || dependences.superblock.head().nodes.stream()
                        .anyMatch(node -> node.op == Op.SCOPE && node.detail() == null)) {
            return null;
        }
        LoopShape shape = new LoopShape(sequence, end);
        for (Value value : dependences.entering) {
            jump.demands.stream()
                    .filter(demand -> demand.place() == value.entryLocation && demand.value() != value)
                    .forEach(demand -> shape.carried.put(value, demand.value()));
            if (value.entryLocation != Value.NOWHERE && !shape.carried.containsKey(value)) {
                shape.invariants.add(value);
            }
        }
        Set<Value> later = new HashSet<>();
        for (MachineInstr instr : instrs.subList(end + 1, instrs.size())) {
            instr.forEachUse(value -> {
                if (!value.isImmediate() && !later.contains(value) && !shape.invariants.contains(value)) {
                    shape.results.add(value);
                }
            });
            Collections.addAll(later, instr.outputs);
        }
        boolean guardLivesOn = shape.results.stream()
                .anyMatch(value -> value.producer != null && value.producer.kind == MachineInstr.Kind.GUARD);
        return guardLivesOn ? null : shape;
    }

    List<MachineInstr> body() {
        return sequence.instrs().subList(0, end + 1);
    }

    MachineInstr jump() {
        return sequence.instrs().get(end);
    }

    boolean isFixed(Value value) {
        return value.isImmediate() || invariants.contains(value);
    }
}
