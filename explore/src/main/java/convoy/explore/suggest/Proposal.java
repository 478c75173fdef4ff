package convoy.explore.suggest;

import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.explore.machine.Operations;
import convoy.hardware.cost.HardwareCost;
import java.util.List;

/**
 * One fused operation, or base operations that go together, with estimates for the machine that it was proposed for.
 *
 * @param saving the share of the cycles
 * @param luts by how many the machine grows
 * @param latency 0 if there is no result
 */
public record Proposal(String name, List<Operation> operations, double saving, int luts, int latency) {
    /**
     * Adds it where it costs the least, with the least latency that keeps the machine's clock. A machine that has it, or
     * has no such place, is returned as it is.
     */
    public MachineFiles addTo(MachineFiles files) {
        Machine machine = files.machine();
        List<Operation> lacking = operations.stream()
                .filter(operation ->
                        Operations.unitsWith(machine, operation.name()).isEmpty())
                .toList();
        if (lacking.isEmpty()) {
            return files;
        }
        HardwareCost cost = HardwareCost.of(machine, files.operations());
        return Placement.find(
                        machine,
                        files.operations(),
                        lacking,
                        Placement.canHurry(latency + 1),
                        new Placement.Limits(cost, Integer.MAX_VALUE, unit -> 0))
                .map(placed -> new MachineFiles(files.name(), AdfWriter.write(placed.machine()), placed.known()))
                .orElse(files);
    }
}
