package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Implementation;
import org.jspecify.annotations.Nullable;

/**
 * Local register allocation, as late as it can be. A result stays in its port until something is about to overwrite it,
 * and is only then copied to a register: the one that an exit wants it in, or else the tightest fit. Bypassing and
 * dead-result elimination follow from never making the copy.
 *
 * <p>Requires a free register for every live value that is not bypass-only, which the spiller ensures. Guarantees that
 * after a call that succeeds, every live value still has an open live range. On a machine that must write results back,
 * each goes to a register at once.
 */
final class PortEviction {
    /**
     * Each copy on the way to a distant file may have to wait for a bus, so it extends the search by so many cycles.
     */
    private static final int CYCLES_PER_COPY = 3;

    private final Workspace work;
    private final Occupancy occupancy;
    private final boolean writesBack;

    PortEviction(Workspace work) {
        this.work = work;
        this.occupancy = work.occupancy;
        this.writesBack = work.target.machine().writesBackResults();
    }

    /** Records an operation's results. After a failure, the caller must undo. */
    boolean receive(MachineInstr instr, Implementation unit, int time) {
        return receive(work, instr, unit, time, this::overwrite);
    }

    /** Records that a port holds a value, or garbage, in some cycles. */
    interface Arrival {
        boolean record(Bank port, int from, int to, @Nullable Value value);
    }

    static boolean receive(Workspace work, MachineInstr instr, Implementation unit, int time, Arrival arrivals) {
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
        for (int i = 0; i < instr.outputs.length; i++) {
            int arrival = time + unit.latencies()[i];
            if (!arrivals.record(work.bank(unit.outputs()[i]), arrival, arrival, instr.outputs[i])) {
                return false;
            }
        }
        return true;
    }

    /** Puts a value, or garbage, in a port, and saves whatever that would lose. */
    boolean overwrite(Bank port, int from, int to, @Nullable Value value) {
        if (!occupancy.isUnmarked(port.first(), from, to)) {
            return false;
        }
        LiveRange old = occupancy.openIn(port.first());
        LiveRange liveRange = occupancy.add(value, port.first(), from, to, null);
        if (old != null && old.from < from) {
            if (occupancy.home(old.value()) == old && !save(old, from - 1)) {
                return false;
            }
            occupancy.close(old);
        }
        if (value != null && writesBack && port.kind() == Bank.Kind.RESULT) {
            return writeBack(liveRange);
        }
        if (value == null || !work.outlives(value)) {
            return true;
        }
        if (occupancy.canOpen(liveRange)) {
            occupancy.open(liveRange);
            return true;
        }
        return save(liveRange, occupancy.lastReadable(liveRange, from + Router.WINDOW));
    }

    /** Writes a new result to a register for good, whether or not anything reads it there. */
    private boolean writeBack(LiveRange result) {
        Value value = result.value();
        if (!copyToRegister(result, occupancy.lastReadable(result, result.from + Router.WINDOW))) {
            return false;
        }
        LiveRange register = requireNonNull(occupancy.home(value));
        occupancy.read(register, register.from);
        if (value.bypassOnly || !work.outlives(value)) {
            occupancy.close(register);
        }
        if (value.bypassOnly) {
            if (!occupancy.canOpen(result)) {
                return false;
            }
            occupancy.open(result);
        }
        return true;
    }

    /** The cycles from an operation's trigger until its results have been written back, or 0 if they need not be. */
    int writeBackCycles(MachineInstr instr, int time) {
        int cycles = 0;
        for (int i = 0; writesBack && i < instr.outputs.length; i++) {
            cycles = Math.max(cycles, requireNonNull(occupancy.writeBackOf(instr.outputs[i])).time - time + 1);
        }
        return cycles;
    }

    /** Gives a value, which can be read from a live range until a given cycle, a register to stay in. */
    boolean save(LiveRange source, int lastRead) {
        Value value = source.value();
        if (value.bypassOnly) {
            return false;
        }
        for (LiveRange each = occupancy.newest(value); each != null; each = each.older) {
            if (each != source && work.isUsable[each.location] && occupancy.canOpen(each)) {
                occupancy.open(each);
                return true;
            }
        }
        return copyToRegister(source, lastRead);
    }

    private boolean copyToRegister(LiveRange source, int lastRead) {
        Value value = source.value();
        int first = Math.max(source.from, lastRead - Router.WINDOW);
        int wanted = work.nextUses.wanted(value);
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

    private boolean copy(LiveRange source, Bank file, int fixedRegister, int first, int lastRead) {
        Value value = source.value();
        int least = work.network.hops()[source.bank.id()][file.id()] - 1;
        for (int copies = least;
                copies <= Math.min(least + work.router.detours, work.network.files().length);
                copies++) {
            for (int time = first + copies; time <= lastRead + CYCLES_PER_COPY * copies; time++) {
                int register = fixedRegister == Value.NOWHERE
                        ? choose(value, file.id(), time, source.location)
                        : fixedRegister;
                if (register < 0 || !occupancy.isFreeAfter(register, time)) {
                    continue;
                }
                int mark = work.undoLog.mark();
                Transport move = work.router.route(value, file, time, Router.ANY_BUS, copies);
                if (move != null && occupancy.isFreeAfter(register, time)) {
                    occupancy.open(occupancy.add(value, register, time + 1, time + 1, move));
                    return true;
                }
                work.undoLog.undo(mark);
            }
        }
        return false;
    }

    /** The best register of a file for a value that is written in a cycle, or -1. */
    int choose(Value value, int file, int time, int except) {
        int best = -1;
        int least = Integer.MAX_VALUE;
        for (int register : work.usable[file]) {
            if (register != except && occupancy.isFreeAfter(register, time)) {
                // The tightest fit leaves the longer gaps for values that are placed earlier.
                int cost = (work.nextUses.rivalry(value, register, work.position) << Short.SIZE)
                        - occupancy.lastUse(register);
                best = cost < least ? register : best;
                least = Math.min(cost, least);
            }
        }
        return best;
    }

    /** Takes back a dying input's unread copy if its result port can serve in this cycle. Tells whether it did. */
    boolean preferBypass(MachineInstr instr, int time) {
        boolean changed = false;
        for (Value input : instr.inputs) {
            LiveRange home = input.isImmediate() || work.outlives(input) ? null : occupancy.home(input);
            Transport writer = home == null || home.readers != 0 ? null : home.writer;
            LiveRange port = writer == null ? null : writer.source;
            if (home != null
                    && port != null
                    && port.bank.kind() == Bank.Kind.RESULT
                    && occupancy.canRead(port, Math.max(port.from, time - 1))) {
                occupancy.removeIfUnread(home);
                changed = true;
            }
        }
        return changed;
    }
}
