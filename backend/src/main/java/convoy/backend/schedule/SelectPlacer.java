package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;

/**
 * Places a select as a guarded move: one input goes to a register, or is there already, and the move overwrites it with
 * the other.
 *
 * <p>Requires that the condition has been made a guard. Guarantees that an input is overwritten in place only if this
 * is its last use.
 */
final class SelectPlacer {
    /** A register that is free so many cycles ahead leaves the first move a choice of cycles. */
    private static final int LEAD = 3;

    private final Workspace work;
    private final PortEviction eviction;
    private final Occupancy occupancy;
    private int cost;

    SelectPlacer(Workspace work, PortEviction eviction) {
        this.work = work;
        this.eviction = eviction;
        this.occupancy = work.occupancy;
    }

    /**
     * In place or in a new register, and each of those with the inputs' roles exchanged if the guard can be inverted.
     */
    static int options(MachineInstr instr, Workspace work) {
        return work.target.guards().canWrite(!instr.inverted) ? 4 : 2;
    }

    /** What the last successful attempt costs, apart from its moves and its time. */
    int cost() {
        return cost;
    }

    /** After a failure, the caller must undo. */
    boolean attempt(MachineInstr instr, int option, int time) {
        boolean exchanged = option >= 2;
        Value base = instr.inputs[exchanged ? 1 : 0];
        Value result = instr.outputs[0];
        if (option % 2 == 0) {
            LiveRange home = base.isImmediate() || work.outlives(base) ? null : occupancy.home(base);
            return home != null
                    && work.isUsable[home.location]
                    && home.to <= time
                    && overwrite(instr, exchanged, home, time);
        }
        int mark = work.undoLog.mark();
        if (work.useGuard(requireNonNull(instr.guard), time) < 0) {
            return false;
        }
        int wanted = work.nextUses.wanted(result);
        if (wanted != Value.NOWHERE && work.isUsable[wanted] && inNewRegister(instr, exchanged, wanted, time)) {
            return true;
        }
        LiveRange source = base.isImmediate() ? null : occupancy.newest(base);
        for (int file :
                work.filesFor(result, source == null || source.bank.reads().length == 0 ? -1 : source.bank.id())) {
            work.undoLog.undo(mark);
            int register = earliestFree(result, file, Math.max(occupancy.ready(base), time - LEAD), time - 1);
            if (register >= 0 && inNewRegister(instr, exchanged, register, time)) {
                return true;
            }
        }
        return false;
    }

    private int earliestFree(Value value, int file, int from, int to) {
        int register = -1;
        for (int time = from; time <= to && register < 0; time++) {
            register = eviction.choose(value, file, time, Value.NOWHERE);
        }
        return register;
    }

    private boolean inNewRegister(MachineInstr instr, boolean exchanged, int register, int time) {
        Value base = instr.inputs[exchanged ? 1 : 0];
        Bank file = work.network.bankAt(register);
        if (!work.table.canWrite(file, time, Router.ANY_BUS)) {
            return false;
        }
        int earliest = Math.max(occupancy.ready(base), time - Router.WINDOW);
        for (int write = time - 1; write >= earliest && occupancy.isFreeAfter(register, write); write--) {
            int mark = work.undoLog.mark();
            Transport move = work.router.route(base, file, write, Router.ANY_BUS);
            if (move != null
                    && occupancy.isFreeAfter(register, write)
                    && overwrite(instr, exchanged, occupancy.add(base, register, write + 1, time, move), time)) {
                return true;
            }
            work.undoLog.undo(mark);
        }
        return false;
    }

    private boolean overwrite(MachineInstr instr, boolean exchanged, LiveRange base, int time) {
        Value result = instr.outputs[0];
        occupancy.read(base, time);
        Transport move =
                work.move(instr.inputs[exchanged ? 0 : 1], base.bank, time, instr.guard, instr.inverted != exchanged);
        if (move == null) {
            return false;
        }
        occupancy.close(base);
        work.releaseInputs(instr);
        LiveRange liveRange = occupancy.add(result, base.location, time + 1, time + 1, move);
        occupancy.read(liveRange, time + 1);
        if (work.outlives(result)) {
            occupancy.open(liveRange);
        }
        int wanted = work.nextUses.wanted(result);
        int copies = wanted == base.location
                ? 0
                : (wanted == Value.NOWHERE ? 0 : 1)
                        + work.nextUses.rivalry(result, base.location, work.position) / 2
                        + work.nextUses.copiesFrom(result, base.bank.id(), work.position);
        cost = Tactics.CYCLE_COST + copies * work.tactics.copyCost();
        return true;
    }
}
