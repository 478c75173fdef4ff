package convoy.backend;

import convoy.backend.plugin.TargetBuilder;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.List;

/** Decides whether C can be compiled for a machine. */
public final class MachineCheck {
    private MachineCheck() {}

    /** Every reason why not, each with the component and a remedy. */
    public static List<String> problems(Machine machine, OperationSet operations) {
        return new TargetBuilder(machine, operations).problems();
    }
}
