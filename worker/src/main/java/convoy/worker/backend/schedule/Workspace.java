package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.plugin.Bank;
import convoy.worker.backend.plugin.Guards;
import convoy.worker.backend.plugin.Implementation;
import convoy.worker.backend.plugin.Network;
import convoy.worker.backend.plugin.Target;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one attempt to schedule a sequence. */
final class Workspace {
    final Target target;
    final Network network;
    final Sequence sequence;
    final Tactics tactics;
    final Timetable table;
    final Trail trail;
    final Residence residence;
    final Router router;
    final Outlook outlook;

    /** By bank, the registers in which a value may stay. */
    final int[][] usable;

    final boolean[] isUsable;

    /** By step id, the cycle in which it starts. */
    final int[] starts;

    /** The index of the step that is being placed. */
    int position;

    /** {@code registers} are those that may be written, other than the transit registers. */
    Workspace(Sequence sequence, Tactics tactics, int period, List<Integer> registers) {
        this.target = sequence.flow().plan.machine.target;
        this.network = target.network();
        this.sequence = sequence;
        this.tactics = tactics;
        table = new Timetable(network, period);
        trail = table.trail;
        residence = new Residence(table, sequence.valueCount());
        outlook = new Outlook(network, sequence);
        starts = new int[sequence.stepCount()];
        isUsable = new boolean[network.locationCount()];
        usable = new int[network.banks().length][0];
        int[][] scratch = new int[usable.length][0];
        for (int register : target.convention().transit()) {
            append(scratch, register);
        }
        for (int i = 0; i < registers.size(); i++) {
            isUsable[registers.get(i)] = true;
            append(usable, registers.get(i));
            append(scratch, registers.get(registers.size() - 1 - i));
        }
        router = new Router(target, table, residence, scratch);
    }

    private void append(int[][] byBank, int register) {
        int bank = network.bankOf()[register];
        byBank[bank] = Arrays.copyOf(byBank[bank], byBank[bank].length + 1);
        byBank[bank][byBank[bank].length - 1] = register;
    }

    Bank bank(int id) {
        return network.banks()[id];
    }

    /** Whether a step after the current one reads the value. */
    boolean outlives(Value value) {
        return outlook.lastUse[value.id] > position;
    }

    /** The first cycle that a step's dependences allow. */
    int earliest(Step step) {
        int time = 0;
        for (Step.Dependence dependence : step.after) {
            time = Math.max(time, starts[dependence.step()] + dependence.distance());
        }
        for (Value input : step.inputs) {
            time = Math.max(time, residence.ready(input));
        }
        return step.guard == null ? time : Math.max(time, residence.ready(step.guard));
    }

    /** Makes sure that a guard can be used in a cycle, and returns its location; or -1. */
    int useGuard(Value guard, int time) {
        Guards guards = target.guards();
        for (Segment segment = residence.newest(guard); segment != null; segment = segment.older) {
            for (int i = 0; i < guards.locations().length; i++) {
                int sampled = time - guards.latencies()[i];
                if (guards.locations()[i] == segment.location && residence.canRead(segment, sampled)) {
                    residence.read(segment, sampled);
                    return segment.location;
                }
            }
        }
        return -1;
    }

    /** Routes a value to a bank in a cycle, under a guard if there is one. */
    @Nullable
    Transport move(Value value, Bank bank, int time, @Nullable Value guard, boolean inverted) {
        int location = guard == null ? Value.NOWHERE : useGuard(guard, time);
        if (guard != null && location < 0) {
            return null;
        }
        Transport move = router.route(
                value,
                bank,
                time,
                guard == null ? Router.ANY_BUS : target.guards().buses(inverted));
        if (move != null) {
            move.guard = location;
            move.inverted = inverted;
        }
        return move;
    }

    /** A quick test that is true whenever an operation can start in a cycle. */
    boolean mayStart(Step step, MachineOp.Choice choice, int time) {
        Implementation unit = choice.implementation();
        for (int i = 0; i < unit.outputs().length; i++) {
            if (residence.at(bank(unit.outputs()[i]).first(), time + unit.latencies()[i]) != null) {
                return false;
            }
        }
        for (int i = 0; i < unit.inputs().length; i++) {
            Segment held = residence.at(bank(unit.inputs()[i]).first(), time);
            if (held != null && held.value != step.inputs[choice.order()[i]]) {
                return false;
            }
        }
        return table.canStart(unit, time);
    }

    /** Triggers an operation and feeds its other inputs. After a failure, the caller must undo. */
    boolean start(Step step, MachineOp.Choice choice, int time, @Nullable Value guard, boolean inverted) {
        Implementation unit = choice.implementation();
        int mark = trail.mark();
        if (!table.start(unit, time)) {
            return false;
        }
        if (trigger(step, choice, time, guard, inverted) && feed(step, choice, time)) {
            return true;
        }
        // Operands that must arrive with the trigger may need the route that it took.
        boolean simultaneous = false;
        for (int i = 0; i < unit.inputs().length; i++) {
            simultaneous |= i != unit.trigger() && !bank(unit.inputs()[i]).holds();
        }
        if (!simultaneous) {
            return false;
        }
        trail.undo(mark);
        return table.start(unit, time) && feed(step, choice, time) && trigger(step, choice, time, guard, inverted);
    }

    private boolean trigger(Step step, MachineOp.Choice choice, int time, @Nullable Value guard, boolean inverted) {
        Implementation unit = choice.implementation();
        Bank port = bank(unit.inputs()[unit.trigger()]);
        int until = time + unit.holdCycles()[unit.trigger()] - 1;
        Transport move = residence.isUnmarked(port.first(), time, until)
                ? move(step.inputs[choice.order()[unit.trigger()]], port, time, guard, inverted)
                : null;
        if (move == null) {
            return false;
        }
        move.starts = unit;
        move.step = step;
        residence.read(residence.add(null, port.first(), time, until, move), until);
        return true;
    }

    private boolean feed(Step step, MachineOp.Choice choice, int time) {
        Implementation unit = choice.implementation();
        // Ports without a register go first: they need the trigger's cycle, while the others can be written earlier.
        int count = unit.inputs().length;
        for (int turn = 0; turn < 2 * count; turn++) {
            int i = turn % count;
            if (bank(unit.inputs()[i]).holds() == (turn >= count)
                    && i != unit.trigger()
                    && !router.feed(
                            step.inputs[choice.order()[i]],
                            bank(unit.inputs()[i]),
                            time,
                            time + unit.holdCycles()[i] - 1)) {
                return false;
            }
        }
        return true;
    }

    /** Ends the lives of the values that the current step is the last to read. */
    void releaseInputs(Step step) {
        for (Value input : step.inputs) {
            releaseIfDead(input);
        }
        if (step.guard != null) {
            releaseIfDead(step.guard);
        }
    }

    void releaseIfDead(Value value) {
        if (!value.isImmediate() && !outlives(value)) {
            residence.release(value);
        }
    }

    /** The files, best first for a value that comes from a bank, or from anywhere if that is negative. */
    int[] filesFor(Value value, int from) {
        int[] files = network.files();
        if (files.length == 1) {
            return files;
        }
        long[] ranked = new long[files.length];
        for (int i = 0; i < files.length; i++) {
            int file = files[i];
            int copies = (from < 0 ? 0 : network.hops()[from][file]) + outlook.copiesFrom(value, file, position);
            int open = 0;
            for (int register : usable[file]) {
                open += residence.openIn(register) == null ? 0 : 1;
            }
            // Values that share a file compete for its read ports.
            ranked[i] = (copies * 64L + 2L * open / bank(file).reads().length + tactics.jitter(value.id, file))
                            << Short.SIZE
                    | file;
        }
        Arrays.sort(ranked);
        int[] order = new int[files.length];
        Arrays.setAll(order, i -> (short) ranked[i]);
        return order;
    }
}
