package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import java.util.Map;

/** The parts of one run that decoded steps are tied to. */
record Environment(
        MachineIndex index,
        ControlUnit control,
        OperationSet operations,
        StateLayout slots,
        Processor processor,
        Devices devices,
        Behaviours behaviours,
        Map<String, Memory> memories) {

    Memory memory(String space) {
        return memories.computeIfAbsent(
                space,
                name -> new Memory(index.machine()
                        .addressSpace(name)
                        .orElseThrow(() -> new ConvoyException("the machine has no address space '" + name + "'"))));
    }
}
