package convoy.backend.verify;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.Effect;
import convoy.backend.verify.MirRun.Action;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a spilled sequence on symbols, from one exit to the next, behind the {@link MirRun} of its superblock.
 *
 * <p>It requires the contents of the registers and word slots on entry, and that the MIR has been run up to the same
 * exit. It guarantees that each operation with an effect is one of the MIR's, with the same inputs and condition, that
 * none runs twice, early or against its dependences, and that no observable one is missing at an exit.
 */
final class SequenceRun {
    /** The word slots' contents, by their offset in the frame. */
    final Map<Long, Term> slots;

    private final FunctionFacts function;
    private final Terms terms;
    private final List<Action> actions;
    private final Iterator<MachineInstr> instrs;
    private final @Nullable Term[] values;

    /** By instruction id, the index of the MIR's action that it claims to do, or -1. */
    private final int[] actionOf;

    private final BitSet done = new BitSet();

    /** By id, the instructions that one which has run had to follow. */
    private final BitSet overtaken = new BitSet();

    /** How many actions lie before the exits that have been passed. */
    private int settled;

    SequenceRun(
            FunctionFacts function,
            Sequence sequence,
            List<Action> actions,
            Map<Integer, Term> registers,
            Map<Long, Term> slots) {
        this.function = function;
        this.actions = actions;
        this.slots = slots;
        terms = function.terms;
        instrs = sequence.instrs().iterator();
        values = new Term[sequence.valueCount()];
        for (Value value : sequence.dependences().entering) {
            values[value.id] = registers.get(value.entryLocation);
        }
        actionOf = new int[sequence.instrCount()];
        Arrays.fill(actionOf, -1);
        int count = 0;
        for (MachineInstr instr : sequence.dependences().instrs) {
            if (instr.effect != Effect.NONE) {
                actionOf[instr.id] = count++;
            }
        }
    }

    /** Runs up to the next exit, and returns it. */
    MachineInstr nextExit() {
        while (instrs.hasNext()) {
            MachineInstr instr = instrs.next();
            if (overtaken.get(instr.id)) {
                throw new Mismatch(instr + " comes after an instruction that must follow it");
            }
            instr.after.forEach(dependence -> overtaken.set(dependence.instr()));
            if (instr.kind == MachineInstr.Kind.EXIT) {
                settle();
                return instr;
            }
            Term[] outputs = evaluate(instr);
            for (int i = 0; i < instr.outputs.length; i++) {
                values[instr.outputs[i].id] = outputs[i];
            }
        }
        throw new Mismatch("an exit is missing");
    }

    boolean hasEnded() {
        return !instrs.hasNext();
    }

    Term valueOf(Value value) {
        Term term = value.immediate != null ? function.algebra.constant(value.immediate) : values[value.id];
        return term == null ? terms.garbage() : term;
    }

    Term[] inputsOf(MachineInstr instr) {
        Term[] inputs = new Term[instr.inputs.length];
        Arrays.setAll(inputs, i -> valueOf(instr.inputs[i]));
        return inputs;
    }

    Term guardOf(MachineInstr instr) {
        return instr.guard == null ? terms.always : terms.test(valueOf(instr.guard), instr.inverted);
    }

    private void settle() {
        for (; settled < actions.size(); settled++) {
            Action action = actions.get(settled);
            if (action.effect().isObservable() && !done.get(settled)) {
                throw new Mismatch(
                        action.operation() + Arrays.toString(action.inputs()) + " is not done before an exit");
            }
        }
    }

    private Term[] evaluate(MachineInstr instr) {
        Term[] inputs = inputsOf(instr);
        if (instr.kind == MachineInstr.Kind.SELECT) {
            return new Term[] {terms.choice(guardOf(instr), inputs[1], inputs[0])};
        }
        if (instr.effect != Effect.NONE) {
            return act(instr, inputs);
        }
        if (instr.guard != null) {
            throw new Mismatch(instr + " has a guard that the MIR does not give it");
        }
        if (instr.kind != MachineInstr.Kind.OPERATION) {
            return inputs;
        }
        return instr.operation().touchesMemory()
                ? accessSlot(instr, inputs)
                : function.algebra.apply(instr.operation(), inputs);
    }

    private Term[] act(MachineInstr instr, Term[] inputs) {
        int index = actionOf[instr.id];
        if (index < 0 || index >= actions.size() || done.get(index)) {
            throw new Mismatch(instr + " runs where the MIR does not run it");
        }
        done.set(index);
        Action action = actions.get(index);
        if (!action.operation().equals(instr.operation())
                || action.effect() != instr.effect
                || action.effect().isObservable() != instr.observable) {
            throw new Mismatch(instr + " stands where the MIR has " + action.operation());
        }
        for (int i = 0; i < inputs.length; i++) {
            Mismatch.unlessEqual(instr, action.inputs()[i], inputs[i]);
        }
        Mismatch.unlessEqual(instr, action.condition(), guardOf(instr));
        return action.outputs();
    }

    private Term[] accessSlot(MachineInstr instr, Term[] inputs) {
        long offset = function.frame.slotAt(inputs[0]);
        if (instr.operation().equals(function.loadWord)) {
            Term content = slots.get(offset);
            return new Term[] {content == null ? terms.garbage() : content};
        }
        if (!instr.operation().equals(function.storeWord)) {
            throw new Mismatch(instr + " is no load or store of a word of the stack");
        }
        // The scheduler may move any other store across exits, and the moves are not held to its outcome.
        if (!instr.observable && function.homeSlots.contains(offset)) {
            throw new Mismatch(instr + " writes a slot that outlasts the superblock, but may move across its exits");
        }
        slots.put(offset, inputs[1]);
        return new Term[0];
    }
}
