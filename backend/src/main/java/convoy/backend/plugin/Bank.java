package convoy.backend.plugin;

/**
 * A group of places that can hold a value and that share their connections: a register file, an immediate unit or one
 * port. Every place has a number, its <em>location</em>; a bank's run from {@code first}.
 *
 * @param holds false for a port without a register, whose value exists for one cycle only
 */
public record Bank(
        int id,
        Kind kind,
        String unit,
        String port,
        int first,
        int size,
        int width,
        boolean holds,
        Tap[] reads,
        Tap[] writes) {

    public enum Kind {
        REGISTERS,
        IMMEDIATES,
        RETURN_ADDRESS,
        OPERAND,
        TRIGGER,
        RESULT
    }

    /** A socket, with one bit for each bus that it joins. */
    public record Tap(int socket, long buses) {}

    public long readBuses() {
        return union(reads);
    }

    public long writeBuses() {
        return union(writes);
    }

    private static long union(Tap[] taps) {
        long buses = 0;
        for (Tap tap : taps) {
            buses |= tap.buses;
        }
        return buses;
    }

    /** The name that a user knows it by. */
    public String describe() {
        return port.isEmpty() ? unit : unit + "." + port;
    }
}
