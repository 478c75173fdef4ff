package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.plugin.Bank;

/** Places a select: one input goes to a register, or is there already, and a guarded move overwrites it with the other. */
final class Selects {
    private final Workspace work;
    private final Keeper keeper;
    private final Residence residence;
    private int cost;

    Selects(Workspace work, Keeper keeper) {
        this.work = work;
        this.keeper = keeper;
        this.residence = work.residence;
    }

    /** In place or in a new register, and each of those with the inputs' roles exchanged if the guard can be inverted. */
    int options(Step step) {
        return work.target.guards().canWrite(!step.inverted) ? 4 : 2;
    }

    /** What the last successful attempt costs, apart from its moves and its time. */
    int cost() {
        return cost;
    }

    /** After a failure, the caller must undo. */
    boolean attempt(Step step, int option, int time) {
        boolean exchanged = option >= 2;
        Value base = step.inputs[exchanged ? 1 : 0];
        Value result = step.outputs[0];
        if (option % 2 == 0) {
            Segment home = base.isImmediate() || work.outlives(base) ? null : residence.home(base);
            return home != null
                    && work.isUsable[home.location]
                    && home.to <= time
                    && overwrite(step, exchanged, home, time);
        }
        int mark = work.trail.mark();
        if (work.useGuard(requireNonNull(step.guard), time) < 0) {
            return false;
        }
        int wanted = work.outlook.wanted(result);
        if (wanted != Value.NOWHERE && work.isUsable[wanted] && inNewRegister(step, exchanged, wanted, time)) {
            return true;
        }
        Segment source = base.isImmediate() ? null : residence.newest(base);
        for (int file :
                work.filesFor(result, source == null || source.bank.reads().length == 0 ? -1 : source.bank.id())) {
            work.trail.undo(mark);
            int register = earliestFree(result, file, Math.max(residence.ready(base), time - 3), time - 1);
            if (register >= 0 && inNewRegister(step, exchanged, register, time)) {
                return true;
            }
        }
        return false;
    }

    private int earliestFree(Value value, int file, int from, int to) {
        int register = -1;
        for (int time = from; time <= to && register < 0; time++) {
            register = keeper.choose(value, file, time, Value.NOWHERE);
        }
        return register;
    }

    private boolean inNewRegister(Step step, boolean exchanged, int register, int time) {
        Value base = step.inputs[exchanged ? 1 : 0];
        Bank file = work.network.bankAt(register);
        if (!work.table.canWrite(file, time, Router.ANY_BUS)) {
            return false;
        }
        int earliest = Math.max(residence.ready(base), time - Router.WINDOW);
        for (int write = time - 1; write >= earliest && residence.isFreeAfter(register, write); write--) {
            int mark = work.trail.mark();
            Transport move = work.router.route(base, file, write, Router.ANY_BUS);
            if (move != null
                    && residence.isFreeAfter(register, write)
                    && overwrite(step, exchanged, residence.add(base, register, write + 1, time, move), time)) {
                return true;
            }
            work.trail.undo(mark);
        }
        return false;
    }

    private boolean overwrite(Step step, boolean exchanged, Segment base, int time) {
        Value result = step.outputs[0];
        residence.read(base, time);
        Transport move =
                work.move(step.inputs[exchanged ? 0 : 1], base.bank, time, step.guard, step.inverted != exchanged);
        if (move == null) {
            return false;
        }
        residence.close(base);
        work.releaseInputs(step);
        Segment segment = residence.add(result, base.location, time + 1, time + 1, move);
        residence.read(segment, time + 1);
        if (work.outlives(result)) {
            residence.open(segment);
        }
        int wanted = work.outlook.wanted(result);
        int copies = wanted == base.location
                ? 0
                : (wanted == Value.NOWHERE ? 0 : 1)
                        + work.outlook.rivalry(result, base.location, work.position) / 2
                        + work.outlook.copiesFrom(result, base.bank.id(), work.position);
        cost = Tactics.CYCLE_COST + copies * (work.tactics.moveCost() + 1);
        return true;
    }
}
