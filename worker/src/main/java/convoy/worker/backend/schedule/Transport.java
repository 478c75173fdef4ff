package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.plugin.Implementation;
import org.jspecify.annotations.Nullable;

/** A move. Which of its possible buses it has is the timetable's business, and may change to make room for others. */
final class Transport {
    final int id;
    final int time;
    final Value value;

    /** Null for a short immediate. */
    final @Nullable Segment source;

    final long buses;
    final int readSocket;
    final int writeSocket;
    int destination;
    int guard = Value.NOWHERE;
    boolean inverted;

    /** For a trigger, what it starts. */
    @Nullable
    Implementation starts;

    @Nullable
    Step step;

    Transport(int id, int time, Value value, @Nullable Segment source, long buses, int readSocket, int writeSocket) {
        this.id = id;
        this.time = time;
        this.value = value;
        this.source = source;
        this.buses = buses;
        this.readSocket = readSocket;
        this.writeSocket = writeSocket;
    }
}
