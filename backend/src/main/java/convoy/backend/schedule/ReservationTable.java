package convoy.backend.schedule;

import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reservation table: who has each bus, socket and pipeline resource in each cycle. With an initiation interval it
 * is a modulo reservation table, in which cycles that far apart share a row. A move is not tied to its bus, but is
 * moved to another if that makes room.
 *
 * <p>Guarantees that no resource is taken twice in a row of the table, and that every change can be undone.
 */
final class ReservationTable {
    private static final int BUSY_BUSES = 0;
    private static final int LONG_IMMEDIATE = 1;
    private static final int IN_FLIGHT = 2;
    private static final int BUSES = 3;
    private static final long TEMPLATE = -1;
    private static final long ONE_READER = 1L << Integer.SIZE;

    private static final int HORIZON = 0;
    private static final int MOVES = 1;
    private static final int MADE = 2;

    final UndoLog undoLog = new UndoLog();
    final Network network;

    /** The initiation interval of a pipelined loop, or 0. */
    final int initiationInterval;

    /** Where a row's entries for locations begin; those belong to {@link Occupancy}. */
    final int locations;

    private final int sockets;
    private final int resources;
    private final long[] totals = new long[3];
    private final List<Transport> transports = new ArrayList<>();
    private long[][] rows = new long[64][];

    ReservationTable(Network network, int initiationInterval) {
        this.network = network;
        this.initiationInterval = initiationInterval;
        sockets = BUSES + network.busCount();
        resources = sockets + network.socketCount();
        locations = resources + network.resourceCount();
    }

    long[] row(int time) {
        int index = initiationInterval == 0 ? time : Math.floorMod(time, initiationInterval);
        if (index >= rows.length) {
            rows = Arrays.copyOf(rows, 2 * index);
        }
        if (rows[index] == null) {
            rows[index] = new long[locations + network.locationCount()];
        }
        return rows[index];
    }

    /** One more than the last cycle that has, or once had, a move. */
    int horizon() {
        return (int) totals[HORIZON];
    }

    /** The bus cycles that are taken. */
    int moves() {
        return (int) totals[MOVES];
    }

    int transportCount() {
        return (int) totals[MADE];
    }

    Transport transport(int id) {
        return transports.get(id);
    }

    @Nullable
    Transport transportOn(int time, int bus) {
        long entry = row(time)[BUSES + bus];
        return entry > 0 ? transports.get((int) entry - 1) : null;
    }

    /** The id of the live range that the cycle's long immediate starts, or -1. */
    int longImmediate(int time) {
        return (int) row(time)[LONG_IMMEDIATE] - 1;
    }

    /** Whether some unit would still be busy if the superblock were left at this cycle. */
    boolean isInFlight(int time) {
        return row(time)[IN_FLIGHT] != 0;
    }

    boolean isResourceFree(int resource, int time) {
        return row(time)[resources + resource] == 0;
    }

    boolean canStart(Implementation unit, int time) {
        int[] taken = unit.reservations();
        for (int i = 0; i < taken.length; i += 2) {
            if (!isResourceFree(taken[i], time + taken[i + 1])) {
                return false;
            }
        }
        return canWrite(network.banks()[unit.inputs()[unit.trigger()]], time, -1);
    }

    boolean start(Implementation unit, int time) {
        int[] taken = unit.reservations();
        for (int i = 0; i < taken.length; i += 2) {
            if (!isResourceFree(taken[i], time + taken[i + 1])) {
                return false;
            }
            undoLog.set(row(time + taken[i + 1]), resources + taken[i], 1);
        }
        keepInFlight(time, unit.drain());
        return true;
    }

    /** Keeps the superblock from being left until so many cycles after a trigger. */
    void keepInFlight(int time, int cycles) {
        for (int later = 1; later < cycles; later++) {
            undoLog.set(row(time + later), IN_FLIGHT, 1);
        }
    }

    /** A quick test that is true whenever a move into the bank is possible. */
    boolean canWrite(Bank bank, int time, long allowed) {
        long[] row = row(time);
        for (Bank.Tap tap : bank.writes()) {
            if (row[sockets + tap.socket()] == 0) {
                for (long rest = tap.buses() & allowed; rest != 0; rest &= rest - 1) {
                    long entry = row[BUSES + Long.numberOfTrailingZeros(rest)];
                    if (entry == 0 || (entry > 0 && (transports.get((int) entry - 1).buses & ~row[BUSY_BUSES]) != 0)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Adds a move from a live range, or of a short immediate, if sockets and one of the allowed buses can be had. */
    @Nullable
    Transport connect(Value value, @Nullable LiveRange source, Bank destination, int time, long allowed) {
        long[] row = row(time);
        for (Bank.Tap write : destination.writes()) {
            if (row[sockets + write.socket()] != 0) {
                continue;
            }
            if (source == null) {
                long buses = write.buses() & allowed & value.shortBuses;
                int bus = vacate(row, buses, 0);
                if (bus >= 0) {
                    return add(row, bus, new Transport(transportCount(), time, value, null, buses, -1, write.socket()));
                }
                continue;
            }
            // A socket that already reads the location can drive a second bus, which leaves the other sockets free.
            for (long wanted = source.location + 1L; wanted >= 0; wanted = wanted == 0 ? -1 : 0) {
                for (Bank.Tap read : source.bank.reads()) {
                    long buses = write.buses() & read.buses() & allowed;
                    int bus = (row[sockets + read.socket()] & (ONE_READER - 1)) == wanted ? vacate(row, buses, 0) : -1;
                    if (bus >= 0) {
                        undoLog.set(
                                row,
                                sockets + read.socket(),
                                (row[sockets + read.socket()] + ONE_READER) | (source.location + 1L));
                        return add(
                                row,
                                bus,
                                new Transport(
                                        transportCount(), time, value, source, buses, read.socket(), write.socket()));
                    }
                }
            }
        }
        return null;
    }

    private Transport add(long[] row, int bus, Transport transport) {
        if (transport.id == transports.size()) {
            transports.add(transport);
        } else {
            transports.set(transport.id, transport);
        }
        undoLog.set(totals, MADE, transport.id + 1L);
        undoLog.set(row, sockets + transport.writeSocket, ONE_READER - 1);
        occupy(row, bus, transport.id + 1L);
        count(1, transport.time);
        return transport;
    }

    private void count(int moves, int time) {
        undoLog.set(totals, MOVES, totals[MOVES] + moves);
        if (time >= horizon()) {
            undoLog.set(totals, HORIZON, time + 1L);
        }
    }

    private void occupy(long[] row, int bus, long entry) {
        undoLog.set(row, BUSES + bus, entry);
        undoLog.set(row, BUSY_BUSES, entry == 0 ? row[BUSY_BUSES] & ~(1L << bus) : row[BUSY_BUSES] | 1L << bus);
    }

    /** One of the buses, emptied if need be by sending its move over another that is not in {@code fixed}; or -1. */
    private int vacate(long[] row, long buses, long fixed) {
        long free = buses & ~row[BUSY_BUSES];
        if (free != 0) {
            for (int bus : network.busOrder()) {
                if ((free >>> bus & 1) != 0) {
                    return bus;
                }
            }
        }
        for (long rest = buses; rest != 0; rest &= rest - 1) {
            int bus = Long.numberOfTrailingZeros(rest);
            long entry = row[BUSES + bus];
            long elsewhere = entry > 0 ? transports.get((int) entry - 1).buses & ~(fixed | buses) : 0;
            // Only the first move may push a second one on, which keeps the search small.
            int other = elsewhere == 0
                    ? -1
                    : vacate(row, fixed == 0 ? elsewhere : elsewhere & ~row[BUSY_BUSES], fixed | buses);
            if (other >= 0) {
                occupy(row, other, entry);
                occupy(row, bus, 0);
                return bus;
            }
        }
        return -1;
    }

    /** Gives the buses of a template to the long immediate that starts a live range. */
    boolean takeTemplate(long buses, int time, int liveRange) {
        long[] row = row(time);
        if (row[LONG_IMMEDIATE] != 0) {
            return false;
        }
        int mark = undoLog.mark();
        for (long rest = buses; rest != 0; rest &= rest - 1) {
            int bus = vacate(row, Long.lowestOneBit(rest), buses);
            if (bus < 0) {
                return undoLog.undo(mark);
            }
            occupy(row, bus, TEMPLATE);
        }
        undoLog.set(row, LONG_IMMEDIATE, liveRange + 1L);
        count(Long.bitCount(buses), time);
        return true;
    }

    void remove(Transport transport) {
        long[] row = row(transport.time);
        for (int bus = 0; bus < network.busCount(); bus++) {
            if (row[BUSES + bus] == transport.id + 1) {
                occupy(row, bus, 0);
            }
        }
        undoLog.set(row, sockets + transport.writeSocket, 0);
        if (transport.readSocket >= 0) {
            long left = row[sockets + transport.readSocket] - ONE_READER;
            undoLog.set(row, sockets + transport.readSocket, left < ONE_READER ? 0 : left);
        }
        count(-1, -1);
        if (initiationInterval == 0) {
            int end = horizon();
            while (end > 0 && row(end - 1)[BUSY_BUSES] == 0 && row(end - 1)[LONG_IMMEDIATE] == 0) {
                end--;
            }
            undoLog.set(totals, HORIZON, end);
        }
    }

    long templateBuses(int time) {
        long buses = 0;
        for (int bus = 0; bus < network.busCount(); bus++) {
            buses |= row(time)[BUSES + bus] == TEMPLATE ? 1L << bus : 0;
        }
        return buses;
    }
}
