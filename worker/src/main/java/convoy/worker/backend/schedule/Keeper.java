package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.plugin.Bank;
import convoy.worker.backend.plugin.Implementation;
import org.jspecify.annotations.Nullable;

/** Keeps live values alive: moves them to registers when their ports are about to be overwritten. */
final class Keeper {
    private final Workspace work;
    private final Residence residence;
    private final boolean writesBack;

    Keeper(Workspace work) {
        this.work = work;
        this.residence = work.residence;
        this.writesBack = work.target.machine().writesBackResults();
    }

    /** Records an operation's results. After a failure, the caller must undo. */
    boolean receive(Step step, Implementation unit, int time) {
        return receive(work, step, unit, time, this::overwrite);
    }

    /** Records that a port holds a value, or garbage, in some cycles. */
    interface Arrival {
        boolean record(Bank port, int from, int to, @Nullable Value value);
    }

    static boolean receive(Workspace work, Step step, Implementation unit, int time, Arrival arrivals) {
        for (int id : unit.invalidated()) {
            int until = time + 1;
            boolean written = false;
            for (int i = 0; i < unit.outputs().length; i++) {
                written |= unit.outputs()[i] == id;
                until = unit.outputs()[i] == id ? time + unit.latencies()[i] - 1 : until;
            }
            if ((!written || until > time) && !arrivals.record(work.bank(id), time + 1, until, null)) {
                return false;
            }
        }
        for (int i = 0; i < step.outputs.length; i++) {
            int arrival = time + unit.latencies()[i];
            if (!arrivals.record(work.bank(unit.outputs()[i]), arrival, arrival, step.outputs[i])) {
                return false;
            }
        }
        return true;
    }

    /** Puts a value, or garbage, in a port, and saves whatever that would lose. */
    boolean overwrite(Bank port, int from, int to, @Nullable Value value) {
        if (!residence.isUnmarked(port.first(), from, to)) {
            return false;
        }
        Segment old = residence.openIn(port.first());
        Segment segment = residence.add(value, port.first(), from, to, null);
        if (old != null && old.from < from) {
            if (residence.home(old.value()) == old && !save(old, from - 1)) {
                return false;
            }
            residence.close(old);
        }
        if (value != null && writesBack && port.kind() == Bank.Kind.RESULT) {
            return writeBack(segment);
        }
        if (value == null || !work.outlives(value)) {
            return true;
        }
        if (residence.canOpen(segment)) {
            residence.open(segment);
            return true;
        }
        return save(segment, residence.lastReadable(segment, from + Router.WINDOW));
    }

    /** Writes a new result to a register for good, whether or not anything reads it there. */
    private boolean writeBack(Segment result) {
        Value value = result.value();
        if (!copyToRegister(result, residence.lastReadable(result, result.from + Router.WINDOW))) {
            return false;
        }
        Segment register = requireNonNull(residence.home(value));
        residence.read(register, register.from);
        if (value.fleeting || !work.outlives(value)) {
            residence.close(register);
        }
        if (value.fleeting) {
            if (!residence.canOpen(result)) {
                return false;
            }
            residence.open(result);
        }
        return true;
    }

    /** The cycles from an operation's trigger until its results have been written back, or 0 if they need not be. */
    int writeBackCycles(Step step, int time) {
        int cycles = 0;
        for (int i = 0; writesBack && i < step.outputs.length; i++) {
            cycles = Math.max(cycles, requireNonNull(residence.writeBackOf(step.outputs[i])).time - time + 1);
        }
        return cycles;
    }

    /** Gives a value, which can be read from a segment until a given cycle, a register to stay in. */
    boolean save(Segment source, int lastRead) {
        Value value = source.value();
        if (value.fleeting) {
            return false;
        }
        for (Segment each = residence.newest(value); each != null; each = each.older) {
            if (each != source && work.isUsable[each.location] && residence.canOpen(each)) {
                residence.open(each);
                return true;
            }
        }
        return copyToRegister(source, lastRead);
    }

    private boolean copyToRegister(Segment source, int lastRead) {
        Value value = source.value();
        int first = Math.max(source.from, lastRead - Router.WINDOW);
        int wanted = work.outlook.wanted(value);
        if (wanted != Value.NOWHERE
                && wanted != source.location
                && copy(source, work.network.bankAt(wanted), wanted, first, lastRead)) {
            return true;
        }
        for (int file : work.filesFor(value, source.bank.id())) {
            if (copy(source, work.bank(file), Value.NOWHERE, first, lastRead)) {
                return true;
            }
        }
        return false;
    }

    private boolean copy(Segment source, Bank file, int fixedRegister, int first, int lastRead) {
        Value value = source.value();
        int least = work.network.hops()[source.bank.id()][file.id()] - 1;
        for (int copies = least;
                copies <= Math.min(least + work.router.detours, work.network.files().length);
                copies++) {
            for (int time = first + copies; time <= lastRead + 3 * copies; time++) {
                int register = fixedRegister == Value.NOWHERE
                        ? choose(value, file.id(), time, source.location)
                        : fixedRegister;
                if (register < 0 || !residence.isFreeAfter(register, time)) {
                    continue;
                }
                int mark = work.trail.mark();
                Transport move = work.router.route(value, file, time, Router.ANY_BUS, copies);
                if (move != null && residence.isFreeAfter(register, time)) {
                    residence.open(residence.add(value, register, time + 1, time + 1, move));
                    return true;
                }
                work.trail.undo(mark);
            }
        }
        return false;
    }

    /** The best register of a file for a value that is written in a cycle, or -1. */
    int choose(Value value, int file, int time, int except) {
        int best = -1;
        int least = Integer.MAX_VALUE;
        for (int register : work.usable[file]) {
            if (register != except && residence.isFreeAfter(register, time)) {
                // The tightest fit leaves the longer gaps for values that are placed earlier.
                int cost = (work.outlook.rivalry(value, register, work.position) << Short.SIZE)
                        - residence.lastUse(register);
                best = cost < least ? register : best;
                least = Math.min(cost, least);
            }
        }
        return best;
    }

    /** Takes back a dying input's unread copy if its result port can serve in this cycle. Tells whether it did. */
    boolean preferBypass(Step step, int time) {
        boolean changed = false;
        for (Value input : step.inputs) {
            Segment home = input.isImmediate() || work.outlives(input) ? null : residence.home(input);
            Transport writer = home == null || home.readers != 0 ? null : home.writer;
            Segment port = writer == null ? null : writer.source;
            if (home != null
                    && port != null
                    && port.bank.kind() == Bank.Kind.RESULT
                    && residence.canRead(port, Math.max(port.from, time - 1))) {
                residence.removeIfUnread(home);
                changed = true;
            }
        }
        return changed;
    }
}
