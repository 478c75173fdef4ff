package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.flow.Value;
import convoy.worker.backend.plugin.Bank;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which value each location holds in each cycle. */
final class Residence {
    private final Timetable table;
    private final Trail trail;
    private final Marks marks;
    private final List<Segment> segments = new ArrayList<>();
    private final long[] made = new long[1];

    // These hold a segment's id plus one, or a cycle plus one, so that 0 means none.
    private final long[] openIn;
    private final long[] busyUntil;
    private final long[] newestOf;
    private final long[] homeOf;
    private final long[] readyAt;

    Residence(Timetable table, int valueCount) {
        this.table = table;
        this.trail = table.trail;
        this.marks = new Marks(table);
        openIn = new long[table.network.locationCount()];
        busyUntil = new long[openIn.length];
        newestOf = new long[valueCount];
        homeOf = new long[valueCount];
        readyAt = new long[valueCount];
    }

    private @Nullable Segment decode(long entry) {
        return entry == 0 ? null : segments.get((int) entry - 1);
    }

    Segment segment(int id) {
        return segments.get(id);
    }

    int nextId() {
        return (int) made[0];
    }

    @Nullable
    Segment newest(Value value) {
        return decode(newestOf[value.id]);
    }

    /** The move that takes the value from its result port to a register, if there is one. */
    @Nullable
    Transport writeBackOf(Value value) {
        for (Segment each = newest(value); each != null; each = each.older) {
            Segment source = each.writer == null || each.readers < 0 ? null : each.writer.source;
            if (source != null && source.bank.kind() == Bank.Kind.RESULT && each.bank.kind() == Bank.Kind.REGISTERS) {
                return each.writer;
            }
        }
        return null;
    }

    /** The value's open segment. */
    @Nullable
    Segment home(Value value) {
        return decode(homeOf[value.id]);
    }

    @Nullable
    Segment openIn(int location) {
        return decode(openIn[location]);
    }

    @Nullable
    Segment at(int location, int time) {
        return decode(table.row(time)[table.locations + location]);
    }

    /** The last segment in a location that starts no later than a cycle. */
    @Nullable
    Segment lastBefore(int location, int time) {
        int earliest = table.period == 0 ? 0 : time - table.period + 1;
        for (int each = table.period == 0 ? Math.min(time, lastUse(location)) : time; each >= earliest; each--) {
            Segment segment = at(location, each);
            if (segment != null) {
                return segment;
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

    /** Whether nothing is recorded in these cycles; an open segment may still run through them. */
    boolean isUnmarked(int location, int from, int to) {
        return marks.isClear(location, from, table.period == 0 ? Math.min(to, lastUse(location)) : to);
    }

    boolean isFree(int location, int from, int to) {
        Segment open = openIn(location);
        return (open == null || to < open.from) && isUnmarked(location, from, to);
    }

    boolean canRead(Segment segment, int time) {
        if (segment.window != null) {
            return time >= 0
                    && (!segment.changes
                            || (time <= segment.lastWrite() && time + table.period > segment.firstWrite()));
        }
        return segment.readers >= 0
                && time >= segment.from
                && (time <= segment.to || (segment.bank.holds() && isUnmarked(segment.location, segment.to + 1, time)));
    }

    /** The last cycle in which a segment can be read, or {@code limit} if that is earlier. */
    int lastReadable(Segment segment, int limit) {
        if (segment.window != null) {
            return segment.changes ? Math.min(segment.lastWrite(), limit) : limit;
        }
        int time = segment.to;
        while (time < limit && segment.bank.holds() && at(segment.location, time + 1) == null) {
            time++;
        }
        return Math.min(time, limit);
    }

    /**
     * Records a value that is in a location whenever an iteration of a pipelined loop starts. If it changes, each read
     * narrows the cycles in which the next value can be written.
     */
    Segment addStanding(Value value, int location, boolean changes) {
        Segment segment = add(value, location, 0, changes ? -1 : table.period - 1, null);
        segment.window = new long[] {0, Integer.MAX_VALUE};
        segment.changes = changes;
        return segment;
    }

    /** Settles when a standing value is replaced, if its readers allow that cycle. */
    boolean fixWrite(Segment standing, int time) {
        if (time < standing.firstWrite() || time > standing.lastWrite()) {
            return false;
        }
        narrow(standing, time, time);
        return true;
    }

    private void narrow(Segment standing, int first, int last) {
        trail.set(requireNonNull(standing.window), 0, Math.max(standing.firstWrite(), first));
        trail.set(standing.window, 1, Math.min(standing.lastWrite(), last));
    }

    void read(Segment segment, int time) {
        if (segment.window == null) {
            extend(segment, time);
        } else if (segment.changes) {
            narrow(segment, time, time + table.period - 1);
        }
        trail.setReaders(segment, segment.readers + 1);
    }

    private void extend(Segment segment, int to) {
        if (to > segment.to) {
            for (int time = segment.to + 1; time <= to; time++) {
                trail.set(table.row(time), table.locations + segment.location, segment.id + 1L);
            }
            marks.set(segment.location, segment.to + 1, to, true);
            trail.setEnd(segment, to);
            if (to > lastUse(segment.location)) {
                trail.set(busyUntil, segment.location, to + 1L);
            }
        }
    }

    /** Records a stay, which must be free. */
    Segment add(@Nullable Value value, int location, int from, int to, @Nullable Transport writer) {
        // Nothing can be read back from an operand port, so its segments are found by their place alone.
        return add(
                value,
                location,
                from,
                to,
                writer,
                table.network.bankAt(location).kind() != Bank.Kind.OPERAND);
    }

    /** Records a stay of something that belongs to another region. */
    void addForeign(@Nullable Value value, int location, int from, int to) {
        add(value, location, from, to, null, false);
    }

    private Segment add(
            @Nullable Value value, int location, int from, int to, @Nullable Transport writer, boolean listed) {

        Segment older = value != null && listed ? newest(value) : null;
        Segment segment = new Segment(nextId(), value, location, table.network.bankAt(location), from, writer, older);
        if (segment.id == segments.size()) {
            segments.add(segment);
        } else {
            segments.set(segment.id, segment);
        }
        trail.set(made, 0, segment.id + 1L);
        if (value != null && listed) {
            trail.set(newestOf, value.id, segment.id + 1L);
            if (older == null && !value.isImmediate()) {
                trail.set(readyAt, value.id, from);
            }
        }
        if (writer != null) {
            writer.destination = location;
        }
        extend(segment, to);
        return segment;
    }

    /** Whether nothing follows the segment in its location. */
    boolean canOpen(Segment segment) {
        return segment.readers >= 0 && segment.bank.holds() && lastUse(segment.location) == segment.to;
    }

    void open(Segment segment) {
        trail.set(openIn, segment.location, segment.id + 1L);
        trail.set(homeOf, segment.value().id, segment.id + 1L);
    }

    void close(Segment segment) {
        if (openIn[segment.location] == segment.id + 1) {
            trail.set(openIn, segment.location, 0);
        }
        if (homeOf[segment.value().id] == segment.id + 1) {
            trail.set(homeOf, segment.value().id, 0);
        }
    }

    /** Ends a value's life, and takes back the copies of it that nothing read. */
    void release(Value value) {
        for (Segment segment = newest(value); segment != null; segment = segment.older) {
            close(segment);
            removeIfUnread(segment);
        }
    }

    void removeIfUnread(Segment segment) {
        Transport writer = segment.writer;
        if (segment.readers != 0 || writer == null) {
            return;
        }
        close(segment);
        table.remove(writer);
        trail.setReaders(segment, -1);
        for (int time = segment.from; time <= segment.to; time++) {
            trail.set(table.row(time), table.locations + segment.location, 0);
        }
        marks.set(segment.location, segment.from, segment.to, false);
        int last = lastUse(segment.location);
        while (table.period == 0 && last >= 0 && at(segment.location, last) == null) {
            last--;
        }
        trail.set(busyUntil, segment.location, last + 1L);
        if (writer.source != null) {
            trail.setReaders(writer.source, writer.source.readers - 1);
            removeIfUnread(writer.source);
        }
    }
}
