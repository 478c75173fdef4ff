package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Guards;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Network;
import convoy.backend.plugin.Target;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one attempt to schedule a sequence. */
final class Workspace {
    final Target target;
    final Network network;
    final Sequence sequence;
    final Tactics tactics;
    final ReservationTable table;
    final UndoLog undoLog;
    final Occupancy occupancy;
    final Router router;
    final NextUseDistances nextUses;

    /** By bank, the registers in which a value may stay. */
    final int[][] usable;

    final boolean[] isUsable;

    /** By machine instruction id, the cycle in which it starts. */
    final int[] starts;

    /** The index of the machine instruction that is being placed. */
    int position;

    /** {@code registers} are those that may be written, other than the transit registers. */
    Workspace(Sequence sequence, Tactics tactics, int initiationInterval, List<Integer> registers) {
        this.target = sequence.dependences().plan.machine.target;
        this.network = target.network();
        this.sequence = sequence;
        this.tactics = tactics;
        table = new ReservationTable(network, initiationInterval);
        undoLog = table.undoLog;
        occupancy = new Occupancy(table, sequence.valueCount());
        nextUses = new NextUseDistances(network, sequence, occupancy);
        starts = new int[sequence.instrCount()];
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
        router = new Router(target, table, occupancy, scratch);
    }

    private void append(int[][] byBank, int register) {
        int bank = network.bankOf()[register];
        byBank[bank] = Arrays.copyOf(byBank[bank], byBank[bank].length + 1);
        byBank[bank][byBank[bank].length - 1] = register;
    }

    Bank bank(int id) {
        return network.banks()[id];
    }

    /** Whether a machine instruction after the current one reads the value. */
    boolean outlives(Value value) {
        return nextUses.lastUse[value.id] > position;
    }

    /** The first cycle that a machine instruction's dependences allow. */
    int earliest(MachineInstr instr) {
        int time = 0;
        for (MachineInstr.Dependence dependence : instr.after) {
            time = Math.max(time, starts[dependence.instr()] + dependence.distance());
        }
        for (Value input : instr.inputs) {
            time = Math.max(time, occupancy.ready(input));
        }
        return instr.guard == null ? time : Math.max(time, occupancy.ready(instr.guard));
    }

    /** Makes sure that a guard can be used in a cycle, and returns its location; or -1. */
    int useGuard(Value guard, int time) {
        Guards guards = target.guards();
        for (LiveRange liveRange = occupancy.newest(guard); liveRange != null; liveRange = liveRange.older) {
            for (int i = 0; i < guards.locations().length; i++) {
                int sampled = time - guards.latencies()[i];
                if (guards.locations()[i] == liveRange.location && occupancy.canRead(liveRange, sampled)) {
                    occupancy.read(liveRange, sampled);
                    return liveRange.location;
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
    boolean mayStart(MachineInstr instr, MachineOp.Choice choice, int time) {
        Implementation unit = choice.implementation();
        for (int i = 0; i < unit.outputs().length; i++) {
            if (occupancy.at(bank(unit.outputs()[i]).first(), time + unit.latencies()[i]) != null) {
                return false;
            }
        }
        for (int i = 0; i < unit.inputs().length; i++) {
            LiveRange held = occupancy.at(bank(unit.inputs()[i]).first(), time);
            if (held != null && held.value != instr.inputs[choice.order()[i]]) {
                return false;
            }
        }
        return table.canStart(unit, time);
    }

    /** Triggers an operation and feeds its other inputs. After a failure, the caller must undo. */
    boolean start(MachineInstr instr, MachineOp.Choice choice, int time, @Nullable Value guard, boolean inverted) {
        Implementation unit = choice.implementation();
        int mark = undoLog.mark();
        if (!table.start(unit, time)) {
            return false;
        }
        if (trigger(instr, choice, time, guard, inverted) && feed(instr, choice, time)) {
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
        undoLog.undo(mark);
        return table.start(unit, time) && feed(instr, choice, time) && trigger(instr, choice, time, guard, inverted);
    }

    private boolean trigger(
            MachineInstr instr, MachineOp.Choice choice, int time, @Nullable Value guard, boolean inverted) {
        Implementation unit = choice.implementation();
        Bank port = bank(unit.inputs()[unit.trigger()]);
        int until = time + unit.holdCycles()[unit.trigger()] - 1;
        Transport move = occupancy.isUnmarked(port.first(), time, until)
                ? move(instr.inputs[choice.order()[unit.trigger()]], port, time, guard, inverted)
                : null;
        if (move == null) {
            return false;
        }
        move.starts = unit;
        move.instr = instr;
        occupancy.read(occupancy.add(null, port.first(), time, until, move), until);
        return true;
    }

    private boolean feed(MachineInstr instr, MachineOp.Choice choice, int time) {
        Implementation unit = choice.implementation();
        // Ports without a register go first: they need the trigger's cycle, while the others can be written earlier.
        int count = unit.inputs().length;
        for (int turn = 0; turn < 2 * count; turn++) {
            int i = turn % count;
            if (bank(unit.inputs()[i]).holds() == (turn >= count)
                    && i != unit.trigger()
                    && !router.feed(
                            instr.inputs[choice.order()[i]],
                            bank(unit.inputs()[i]),
                            time,
                            time + unit.holdCycles()[i] - 1)) {
                return false;
            }
        }
        return true;
    }

    /** Ends the lives of the values that the current machine instruction is the last to read. */
    void releaseInputs(MachineInstr instr) {
        for (Value input : instr.inputs) {
            releaseIfDead(input);
        }
        if (instr.guard != null) {
            releaseIfDead(instr.guard);
        }
    }

    void releaseIfDead(Value value) {
        if (!value.isImmediate() && !outlives(value)) {
            occupancy.release(value);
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
            int copies = (from < 0 ? 0 : network.hops()[from][file]) + nextUses.copiesFrom(value, file, position);
            int open = 0;
            for (int register : usable[file]) {
                open += occupancy.openIn(register) == null ? 0 : 1;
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
