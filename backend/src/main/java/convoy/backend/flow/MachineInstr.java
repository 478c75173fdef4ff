package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Access;
import convoy.backend.mir.Effect;
import convoy.backend.mir.MachineOp;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One thing that the scheduler places. */
public final class MachineInstr {
    public enum Kind {
        OPERATION,
        /** The second input if the guard holds, otherwise the first. */
        SELECT,
        /** Copies its input to a given register. */
        ASSIGN,
        /** Copies its input to a guard register. */
        GUARD,
        EXIT
    }

    /** The machine instruction starts at least {@code distance} cycles after the one with the id. */
    public record Dependence(int instr, int distance) {}

    /** A value that must be in a location, or in a stack slot, when the superblock is left. */
    public record Demand(int place, Value value) {}

    private static final Value[] NONE = {};

    /** A copy in a {@link Sequence} keeps the id of its original. */
    public final int id;

    public final Kind kind;
    public @Nullable MachineOp operation;
    public Value[] inputs = NONE;
    public Value[] outputs = NONE;
    public @Nullable Value guard;
    public boolean inverted;
    public List<Dependence> after = List.of();

    /** Whether it may run before an exit that precedes it. */
    public boolean speculable = true;

    /**
     * If not, how many of the superblock's first exits must have been passed. A load may need fewer than precede it, and so
     * does a jump whose condition is false whenever theirs is true.
     */
    public int exitsToPass = Integer.MAX_VALUE;

    /** Whether it must have run before an exit that follows it. */
    public boolean observable;

    /** Whether it is an effect of unoptimized code, which passes no other effect and no exit. */
    public boolean inSourceOrder;

    public Effect effect = Effect.NONE;
    public @Nullable Access access;
    public int register = Value.NOWHERE;

    /** Whether the frame is addressed from this machine instruction's output from now on. */
    public boolean becomesFrameBase;

    public @Nullable Exit exit;
    public List<Demand> demands = List.of();
    public List<Demand> stores = List.of();
    public Move.@Nullable SourceLine line;

    MachineInstr(int id, Kind kind) {
        this.id = id;
        this.kind = kind;
    }

    MachineInstr copy() {
        MachineInstr copy = new MachineInstr(id, kind);
        copy.operation = operation;
        copy.inputs = inputs.clone();
        copy.outputs = outputs;
        copy.inverted = inverted;
        copy.after = after;
        copy.speculable = speculable;
        copy.exitsToPass = exitsToPass;
        copy.inSourceOrder = inSourceOrder;
        copy.observable = observable;
        copy.effect = effect;
        copy.access = access;
        copy.register = register;
        copy.exit = exit;
        copy.line = line;
        return copy;
    }

    public MachineOp operation() {
        return requireNonNull(operation);
    }

    public Exit exit() {
        return requireNonNull(exit);
    }

    void follow(MachineInstr earlier, int distance) {
        after = after.isEmpty() ? new ArrayList<>() : after;
        after.add(new Dependence(earlier.id, distance));
    }

    /** Visits the inputs, the guard and the values demanded in registers. */
    public void forEachUse(Consumer<Value> action) {
        for (Value input : inputs) {
            action.accept(input);
        }
        if (guard != null) {
            action.accept(guard);
        }
        for (Demand demand : demands) {
            action.accept(demand.value);
        }
    }

    /** The least number of cycles from its start until a result can be read. */
    public int latency() {
        return operation == null ? 1 : operation.latency();
    }

    @Override
    public String toString() {
        return Arrays.toString(outputs) + " = " + (operation != null ? operation : kind) + Arrays.toString(inputs)
                + (guard == null ? "" : (inverted ? " !" : " ?") + guard)
                + (exit == null ? "" : " " + exit.kind() + demands + stores);
    }
}
