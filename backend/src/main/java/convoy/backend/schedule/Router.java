package convoy.backend.schedule;

import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Immediates;
import convoy.backend.plugin.Network;
import convoy.backend.plugin.Target;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the moves that bring a value to a bank in a given cycle. It searches backwards from the destination, deepening
 * by one copy at a time: first straight from a result port, a register or an immediate, and then through the register
 * files.
 *
 * <p>Requires that the value has a live range that can be read, or is an immediate. Guarantees that a route's buses,
 * sockets and transit registers are reserved, and that a call which fails changes nothing.
 */
final class Router {
    static final long ANY_BUS = -1;

    /** How many cycles before its use a value may be sent on its way. */
    static final int WINDOW = 10;

    /** How many of a value's newest live ranges are looked at, besides its home. */
    private static final int RECENT = 10;

    /** The search grows exponentially with a route's copies. */
    private static final int MAX_DETOURS = 4;

    /** How many cycles the last copy of a route with two copies may be tried in. */
    private static final int TWO_COPY_WINDOW = 4;

    /** Likewise for longer routes, which get less choice so that the search stays small. */
    private static final int LONG_ROUTE_WINDOW = 2;

    private final ReservationTable table;
    private final Occupancy occupancy;
    private final Network network;
    private final Immediates immediates;

    /** By bank, the registers that a value may pass through, those kept for the purpose first. */
    private final int[][] scratch;

    private final boolean[] hasTransit;

    /** Whether a result may go from its port to one register only. */
    private final boolean writesBackOnce;

    /** Enough detours for any route through the transit registers. */
    final int maxDetours;

    /** How many more copies than the interconnect demands a route may have. */
    int detours;

    /**
     * For how many more cycles a route may keep a result in its port. In a pipelined loop, the unit is idle meanwhile in
     * every iteration.
     */
    int maxHold = Integer.MAX_VALUE;

    /** How many routes have been tried. */
    long probes;

    Router(Target target, ReservationTable table, Occupancy occupancy, int[][] scratch) {
        this.table = table;
        this.occupancy = occupancy;
        this.network = table.network;
        this.immediates = target.immediates();
        this.scratch = scratch;
        this.writesBackOnce = target.machine().writesBackResults();
        this.hasTransit = new boolean[scratch.length];
        Arrays.stream(target.convention().transit()).forEach(register -> hasTransit[network.bankOf()[register]] = true);
        this.maxDetours = Math.min(target.convention().transit().length + 1, MAX_DETOURS);
    }

    /** The fewest moves that are sure to bring the value to a bank, however late. */
    int distance(Value value, Bank bank) {
        if (!value.isImmediate()) {
            LiveRange home = occupancy.home(value);
            int longest = 1;
            for (LiveRange each = home != null ? null : occupancy.newest(value); each != null; each = each.older) {
                int hops = network.hops()[each.bank.id()][bank.id()];
                longest = hops == Network.UNREACHABLE ? longest : Math.max(longest, hops);
            }
            return home != null ? network.hops()[home.bank.id()][bank.id()] : longest;
        }
        long buses = value.shortBuses;
        for (Immediates.LongForm form : immediates.longForms()) {
            buses |= fits(form, value) ? network.banks()[form.bank()].readBuses() : 0;
        }
        int least = (buses & bank.writeBuses()) != 0 ? 1 : Network.UNREACHABLE;
        for (int i = 0; least > 2 && i < network.files().length; i++) {
            int file = network.files()[i];
            least = (buses & network.banks()[file].writeBuses()) != 0
                    ? Math.min(least, 1 + network.hops()[file][bank.id()])
                    : least;
        }
        return least;
    }

    private boolean fits(Immediates.LongForm form, Value value) {
        return form.range().covers(value.low, value.high, immediates.wordBits());
    }

    /** How many copies a route to the bank may take. */
    private int copiesAllowed(Value value, Bank bank, int time, long buses) {
        boolean restricted = (bank.writeBuses() & ~buses) != 0;
        if (table.initiationInterval != 0 && !value.isImmediate()) {
            // In a pipelined loop, a value that no longer waits anywhere needs a copy to carry it further.
            int least = Network.UNREACHABLE;
            for (LiveRange each = occupancy.newest(value); each != null; each = each.older) {
                int hops = network.hops()[each.bank.id()][bank.id()];
                least = hops > least || each.readers < 0 || each.from > time
                        ? least
                        : Math.min(
                                least,
                                occupancy.canRead(each, time) && !holdsPort(each, time) ? hops : Math.max(hops, 2));
            }
            return least == Network.UNREACHABLE ? 0 : least - 1 + detours + (restricted ? 1 : 0);
        }
        return Math.min(distance(value, bank) - 1 + detours + (restricted ? 1 : 0), network.files().length + 1);
    }

    /** The last move of a route with as few copies as possible. The caller records what it writes. */
    @Nullable
    Transport route(Value value, Bank bank, int time, long buses) {
        if (!table.canWrite(bank, time, buses)) {
            return null;
        }
        Transport move = direct(value, bank, time, buses);
        for (int copies = 1, most = move == null ? copiesAllowed(value, bank, time, buses) : 0;
                move == null && copies <= most;
                copies++) {
            move = through(value, bank, time, buses, copies);
        }
        return move;
    }

    /** The last move of a route with exactly so many copies. */
    @Nullable
    Transport route(Value value, Bank bank, int time, long buses, int copies) {
        if (!table.canWrite(bank, time, buses)) {
            return null;
        }
        return copies == 0 ? direct(value, bank, time, buses) : through(value, bank, time, buses, copies);
    }

    private @Nullable Transport direct(Value value, Bank bank, int time, long buses) {
        probes++;
        Transport move = (value.shortBuses & buses) != 0 ? table.connect(value, null, bank, time, buses) : null;
        // A result port comes first: if it serves every reader, the register is never written.
        for (int pass = 0; pass < 2 && move == null; pass++) {
            LiveRange liveRange = occupancy.newest(value);
            for (int seen = 0;
                    liveRange != null && seen < RECENT && move == null;
                    liveRange = liveRange.older, seen++) {
                move = (liveRange.bank.kind() == Bank.Kind.RESULT) == (pass == 0) && !mayBlock(liveRange, time)
                        ? read(liveRange, bank, time, buses)
                        : null;
            }
            LiveRange home = occupancy.home(value);
            move = move == null && pass == 1 && liveRange != null && home != null
                    ? read(home, bank, time, buses)
                    : move;
        }
        return move == null && value.isImmediate() ? longImmediate(value, bank, time, buses) : move;
    }

    /** Once waiting has not helped, an old copy is let go: keeping it may close the only way for another value. */
    private boolean mayBlock(LiveRange liveRange, int time) {
        if (table.initiationInterval != 0) {
            return holdsPort(liveRange, time);
        }
        LiveRange home = occupancy.home(liveRange.value());
        return detours > 0
                && time > liveRange.to
                && liveRange.bank.kind() != Bank.Kind.RESULT
                && (liveRange.value().isImmediate() || (home != null && home != liveRange));
    }

    private boolean holdsPort(LiveRange liveRange, int time) {
        return liveRange.bank.kind() == Bank.Kind.RESULT && time - liveRange.to > maxHold;
    }

    private @Nullable Transport read(LiveRange liveRange, Bank bank, int time, long buses) {
        if (network.hops()[liveRange.bank.id()][bank.id()] != 1 || !occupancy.canRead(liveRange, time)) {
            return null;
        }
        if (writesBackOnce
                && liveRange.bank.kind() == Bank.Kind.RESULT
                && bank.kind() == Bank.Kind.REGISTERS
                && occupancy.writeBackOf(liveRange.value()) != null) {
            return null;
        }
        Transport move = table.connect(liveRange.value(), liveRange, bank, time, buses);
        if (move != null) {
            occupancy.read(liveRange, time);
        }
        return move;
    }

    private @Nullable Transport longImmediate(Value value, Bank bank, int time, long buses) {
        for (Immediates.LongForm form : immediates.longForms()) {
            Bank unit = network.banks()[form.bank()];
            if (!fits(form, value) || network.hops()[unit.id()][bank.id()] != 1) {
                continue;
            }
            for (int issue = time - 1; issue >= Math.max(0, time - WINDOW); issue--) {
                int location = oldestFree(unit, issue + 1, time);
                if (location < 0) {
                    break;
                }
                int mark = table.undoLog.mark();
                if (table.takeTemplate(form.buses(), issue, occupancy.nextId())) {
                    Transport move = read(occupancy.add(value, location, issue + 1, time, null), bank, time, buses);
                    if (move != null) {
                        return move;
                    }
                    table.undoLog.undo(mark);
                    break;
                }
            }
        }
        return null;
    }

    private int oldestFree(Bank unit, int from, int to) {
        int best = -1;
        for (int location = unit.first(); location < unit.first() + unit.size(); location++) {
            if ((best < 0 || occupancy.lastUse(location) < occupancy.lastUse(best))
                    && occupancy.isFree(location, from, to)) {
                best = location;
            }
        }
        return best;
    }

    private @Nullable Transport through(Value value, Bank bank, int time, long buses, int copies) {
        int earliest = Math.max(occupancy.ready(value) + copies - 1, time - Math.max(WINDOW, table.initiationInterval));
        for (int id : network.files()) {
            Bank file = network.banks()[id];
            if (network.hops()[id][bank.id()] != 1
                    || (file.readBuses() & bank.writeBuses() & buses) == 0
                    || !mayReach(value, file, copies)) {
                continue;
            }
            // A long route gets little choice of files and cycles, or the search would be exponential.
            if (copies > 1 && !hasTransit[id] && mayReach(value, file, copies - 1)) {
                continue;
            }
            for (int write = time - 1;
                    write
                            >= (copies > 1
                                    ? Math.max(earliest, time - (copies > 2 ? LONG_ROUTE_WINDOW : TWO_COPY_WINDOW))
                                    : earliest);
                    write--) {
                int register = freeScratch(id, write + 1, time);
                if (register < 0) {
                    break;
                }
                int mark = table.undoLog.mark();
                Transport first = route(value, file, write, ANY_BUS, copies - 1);
                if (first == null) {
                    continue;
                }
                register = freeScratch(id, write + 1, time);
                Transport move = register < 0
                        ? null
                        : read(occupancy.add(value, register, write + 1, time, first), bank, time, buses);
                if (move != null) {
                    return move;
                }
                table.undoLog.undo(mark);
                break;
            }
        }
        return null;
    }

    private boolean mayReach(Value value, Bank file, int moves) {
        LiveRange liveRange = occupancy.newest(value);
        for (int seen = 0; liveRange != null && seen < RECENT; liveRange = liveRange.older, seen++) {
            if (network.hops()[liveRange.bank.id()][file.id()] <= moves) {
                return true;
            }
        }
        return distance(value, file) <= moves;
    }

    private int freeScratch(int file, int from, int to) {
        for (int register : scratch[file]) {
            if (occupancy.isFree(register, from, to)) {
                return register;
            }
        }
        return -1;
    }

    /** Has a value in an operand port from a trigger until cycle {@code until}; it may be there already. */
    boolean feed(Value value, Bank port, int trigger, int until) {
        LiveRange left = port.holds() ? occupancy.lastBefore(port.first(), trigger) : null;
        if (left != null && left.value == value && left.from <= trigger && occupancy.canRead(left, until)) {
            occupancy.read(left, until);
            return true;
        }
        int earliest = port.holds() ? Math.max(occupancy.ready(value), trigger - WINDOW) : trigger;
        for (int copies = 0, most = 0; copies <= most; copies++) {
            for (int time = trigger; time >= earliest && occupancy.isUnmarked(port.first(), time, until); time--) {
                Transport move = route(value, port, time, ANY_BUS, copies);
                if (move != null) {
                    occupancy.read(occupancy.add(value, port.first(), time, until, move), until);
                    return true;
                }
            }
            most = copies == 0 ? copiesAllowed(value, port, trigger, ANY_BUS) : most;
        }
        return false;
    }
}
