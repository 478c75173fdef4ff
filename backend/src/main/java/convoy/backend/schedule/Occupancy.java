package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.Value;
import convoy.backend.plugin.Bank;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which value each register and port holds in each cycle, as live ranges. An <em>open</em> live range lasts until
 * further notice, and the one that a value is sure to stay in is its <em>home</em>.
 *
 * <p>Callers ask whether a location is free before they add to it. Every change can be undone.
 */
final class Occupancy {
    private final ReservationTable table;
    private final UndoLog undoLog;
    private final Marks marks;
    private final List<LiveRange> liveRanges = new ArrayList<>();
    private final long[] made = new long[1];

    // These hold a live range's id plus one, or a cycle plus one, so that 0 means none.
    private final long[] openIn;
    private final long[] busyUntil;
    private final long[] newestOf;
    private final long[] homeOf;
    private final long[] readyAt;

    Occupancy(ReservationTable table, int valueCount) {
        this.table = table;
        this.undoLog = table.undoLog;
        this.marks = new Marks(table);
        openIn = new long[table.network.locationCount()];
        busyUntil = new long[openIn.length];
        newestOf = new long[valueCount];
        homeOf = new long[valueCount];
        readyAt = new long[valueCount];
    }

    private @Nullable LiveRange decode(long entry) {
        return entry == 0 ? null : liveRanges.get((int) entry - 1);
    }

    LiveRange liveRange(int id) {
        return liveRanges.get(id);
    }

    int nextId() {
        return (int) made[0];
    }

    @Nullable
    LiveRange newest(Value value) {
        return decode(newestOf[value.id]);
    }

    /** The move that takes the value from its result port to a register, if there is one. */
    @Nullable
    Transport writeBackOf(Value value) {
        for (LiveRange each = newest(value); each != null; each = each.older) {
            LiveRange source = each.writer == null || each.readers < 0 ? null : each.writer.source;
            if (source != null && source.bank.kind() == Bank.Kind.RESULT && each.bank.kind() == Bank.Kind.REGISTERS) {
                return each.writer;
            }
        }
        return null;
    }

    /** The value's open live range. */
    @Nullable
    LiveRange home(Value value) {
        return decode(homeOf[value.id]);
    }

    @Nullable
    LiveRange openIn(int location) {
        return decode(openIn[location]);
    }

    @Nullable
    LiveRange at(int location, int time) {
        return decode(table.row(time)[table.locations + location]);
    }

    /** The last live range in a location that starts no later than a cycle. */
    @Nullable
    LiveRange lastBefore(int location, int time) {
        int earliest = table.initiationInterval == 0 ? 0 : time - table.initiationInterval + 1;
        for (int each = table.initiationInterval == 0 ? Math.min(time, lastUse(location)) : time;
                each >= earliest;
                each--) {
            LiveRange liveRange = at(location, each);
            if (liveRange != null) {
                return liveRange;
            }
        }
        return null;
    }

    /** The first cycle in which the value can be read. */
    int ready(Value value) {
        return (int) readyAt[value.id];
    }

    /** The last cycle in which anything is known to be in the location, or -1. */
    int lastUse(int location) {
        return (int) busyUntil[location] - 1;
    }

    /** Whether a value that is written in this cycle could stay for good. */
    boolean isFreeAfter(int location, int time) {
        return openIn[location] == 0 && lastUse(location) <= time;
    }

    /** Whether nothing is recorded in these cycles; an open live range may still run through them. */
    boolean isUnmarked(int location, int from, int to) {
        return marks.isClear(location, from, table.initiationInterval == 0 ? Math.min(to, lastUse(location)) : to);
    }

    boolean isFree(int location, int from, int to) {
        LiveRange open = openIn(location);
        return (open == null || to < open.from) && isUnmarked(location, from, to);
    }

    boolean canRead(LiveRange liveRange, int time) {
        if (liveRange.window != null) {
            return time >= 0
                    && (!liveRange.changes
                            || (time <= liveRange.lastWrite()
                                    && time + table.initiationInterval > liveRange.firstWrite()));
        }
        return liveRange.readers >= 0
                && time >= liveRange.from
                && (time <= liveRange.to
                        || (liveRange.bank.holds() && isUnmarked(liveRange.location, liveRange.to + 1, time)));
    }

    /** The last cycle in which a live range can be read, or {@code limit} if that is earlier. */
    int lastReadable(LiveRange liveRange, int limit) {
        if (liveRange.window != null) {
            return liveRange.changes ? Math.min(liveRange.lastWrite(), limit) : limit;
        }
        int time = liveRange.to;
        while (time < limit && liveRange.bank.holds() && at(liveRange.location, time + 1) == null) {
            time++;
        }
        return Math.min(time, limit);
    }

    /**
     * Records a value that is in a location whenever an iteration of a pipelined loop starts. If it changes, each read
     * narrows the cycles in which the next value can be written.
     */
    LiveRange addStanding(Value value, int location, boolean changes) {
        LiveRange liveRange = add(value, location, 0, changes ? -1 : table.initiationInterval - 1, null);
        liveRange.window = new long[] {0, Integer.MAX_VALUE};
        liveRange.changes = changes;
        return liveRange;
    }

    /** Settles when a standing value is replaced, if its readers allow that cycle. */
    boolean fixWrite(LiveRange standing, int time) {
        if (time < standing.firstWrite() || time > standing.lastWrite()) {
            return false;
        }
        narrow(standing, time, time);
        return true;
    }

    private void narrow(LiveRange standing, int first, int last) {
        undoLog.set(requireNonNull(standing.window), 0, Math.max(standing.firstWrite(), first));
        undoLog.set(standing.window, 1, Math.min(standing.lastWrite(), last));
    }

    void read(LiveRange liveRange, int time) {
        if (liveRange.window == null) {
            extend(liveRange, time);
        } else if (liveRange.changes) {
            narrow(liveRange, time, time + table.initiationInterval - 1);
        }
        undoLog.setReaders(liveRange, liveRange.readers + 1);
    }

    private void extend(LiveRange liveRange, int to) {
        if (to > liveRange.to) {
            for (int time = liveRange.to + 1; time <= to; time++) {
                undoLog.set(table.row(time), table.locations + liveRange.location, liveRange.id + 1L);
            }
            marks.set(liveRange.location, liveRange.to + 1, to, true);
            undoLog.setEnd(liveRange, to);
            if (to > lastUse(liveRange.location)) {
                undoLog.set(busyUntil, liveRange.location, to + 1L);
            }
        }
    }

    /** Records a stay, which must be free. */
    LiveRange add(@Nullable Value value, int location, int from, int to, @Nullable Transport writer) {
        // Nothing can be read back from an operand port, so its live ranges are found by their place alone.
        return add(
                value,
                location,
                from,
                to,
                writer,
                table.network.bankAt(location).kind() != Bank.Kind.OPERAND);
    }

    /** Records a stay of something that belongs to another superblock. */
    void addForeign(@Nullable Value value, int location, int from, int to) {
        add(value, location, from, to, null, false);
    }

    private LiveRange add(
            @Nullable Value value, int location, int from, int to, @Nullable Transport writer, boolean listed) {

        LiveRange older = value != null && listed ? newest(value) : null;
        LiveRange liveRange =
                new LiveRange(nextId(), value, location, table.network.bankAt(location), from, writer, older);
        if (liveRange.id == liveRanges.size()) {
            liveRanges.add(liveRange);
        } else {
            liveRanges.set(liveRange.id, liveRange);
        }
        undoLog.set(made, 0, liveRange.id + 1L);
        if (value != null && listed) {
            undoLog.set(newestOf, value.id, liveRange.id + 1L);
            if (older == null && !value.isImmediate()) {
                undoLog.set(readyAt, value.id, from);
            }
        }
        if (writer != null) {
            writer.destination = location;
        }
        extend(liveRange, to);
        return liveRange;
    }

    /** Whether nothing follows the live range in its location. */
    boolean canOpen(LiveRange liveRange) {
        return liveRange.readers >= 0 && liveRange.bank.holds() && lastUse(liveRange.location) == liveRange.to;
    }

    void open(LiveRange liveRange) {
        undoLog.set(openIn, liveRange.location, liveRange.id + 1L);
        undoLog.set(homeOf, liveRange.value().id, liveRange.id + 1L);
    }

    void close(LiveRange liveRange) {
        if (openIn[liveRange.location] == liveRange.id + 1) {
            undoLog.set(openIn, liveRange.location, 0);
        }
        if (homeOf[liveRange.value().id] == liveRange.id + 1) {
            undoLog.set(homeOf, liveRange.value().id, 0);
        }
    }

    /** Ends a value's life, and takes back the copies of it that nothing read. */
    void release(Value value) {
        for (LiveRange liveRange = newest(value); liveRange != null; liveRange = liveRange.older) {
            close(liveRange);
            removeIfUnread(liveRange);
        }
    }

    void removeIfUnread(LiveRange liveRange) {
        Transport writer = liveRange.writer;
        if (liveRange.readers != 0 || writer == null) {
            return;
        }
        close(liveRange);
        table.remove(writer);
        undoLog.setReaders(liveRange, -1);
        for (int time = liveRange.from; time <= liveRange.to; time++) {
            undoLog.set(table.row(time), table.locations + liveRange.location, 0);
        }
        marks.set(liveRange.location, liveRange.from, liveRange.to, false);
        int last = lastUse(liveRange.location);
        while (table.initiationInterval == 0 && last >= 0 && at(liveRange.location, last) == null) {
            last--;
        }
        undoLog.set(busyUntil, liveRange.location, last + 1L);
        if (writer.source != null) {
            undoLog.setReaders(writer.source, writer.source.readers - 1);
            removeIfUnread(writer.source);
        }
    }
}
