package convoy.backend;

import convoy.backend.plugin.TargetBuilder;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import java.util.List;

/** Decides whether C can be compiled for a machine. */
public final class MachineCheck {
    private MachineCheck() {}

    /** Every reason why not, each with the component and a remedy. */
    public static List<String> problems(Machine machine, OperationSet operations) {
        return new TargetBuilder(machine, operations).problems();
    }

    /** Names each operation that has no definition. The compiler passes over it, but no hardware can be built for it. */
    public static List<String> warnings(Machine machine, OperationSet operations) {
        return new MachineIndex(machine)
                .units().stream()
                        .flatMap(
                                unit -> unit.operations().stream()
                                        .filter(operation -> operations
                                                .find(operation.name())
                                                .isEmpty())
                                        .map(
                                                operation -> "unit " + unit.name() + ": no operation file defines "
                                                        + operation.name()
                                                        + ", so programs cannot use it and convoy rtl refuses the machine; put its .opp file"
                                                        + " beside the ADF, or take it out with convoy machine edit --remove-operation"))
                        .toList();
    }
}
