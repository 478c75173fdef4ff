package convoy.common.machine;

import java.util.List;

/** Registers of one width. {@code guardLatency} adds to the control unit's. */
public record RegisterFile(
        String name, Type type, int size, int width, int guardLatency, List<Port> ports, boolean zeroRegister) {
    public enum Type {
        NORMAL,
        VOLATILE,
        RESERVED
    }

    /** Whether the compiler may keep its own values here. A volatile file can change unasked; a reserved one is the user's. */
    public boolean allocatable() {
        return type == Type.NORMAL;
    }
}
