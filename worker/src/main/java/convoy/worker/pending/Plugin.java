package convoy.worker.pending;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;

/** Stands in until the backend is there. */
public final class Plugin {
    public static Plugin build(Machine machine, OperationSet operations) {
        return new Plugin();
    }

    public static Plugin decode(byte[] bytes) {
        return new Plugin();
    }

    public byte[] encode() {
        return new byte[0];
    }

    public String profile() {
        return "";
    }
}
