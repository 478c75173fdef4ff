package convoy.worker.pending;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.List;

/** Stands in until the backend is there. */
public final class MachineCheck {
    private MachineCheck() {}

    public static List<String> problems(Machine machine, OperationSet operations) {
        return List.of("the backend is not connected yet");
    }
}
