package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.plugin.Implementation;
import org.jspecify.annotations.Nullable;

/**
 * A move. Which of its possible buses it has is the reservation table's business, and may change to make room for
 * others.
 */
final class Transport {
    final int id;
    final int time;
    final Value value;

    /** Null for a short immediate. */
    final @Nullable LiveRange source;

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
    MachineInstr instr;

    Transport(int id, int time, Value value, @Nullable LiveRange source, long buses, int readSocket, int writeSocket) {
        this.id = id;
        this.time = time;
        this.value = value;
        this.source = source;
        this.buses = buses;
        this.readSocket = readSocket;
        this.writeSocket = writeSocket;
    }
}
