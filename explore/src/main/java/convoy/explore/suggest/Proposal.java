package convoy.explore.suggest;

import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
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
    /** A machine, and the definitions of its operations. */
    public record Extended(Machine machine, OperationSet known) {}

    /**
     * Adds it where it costs the least, with the least latency that keeps the machine's clock. A machine that has it, or
     * has no such place, is returned as it is.
     */
    public Extended addTo(Machine machine, OperationSet known, HardwareCost cost) {
        Extended same = new Extended(machine, known);
        List<Operation> lacking = operations.stream()
                .filter(operation ->
                        Operations.unitsWith(machine, operation.name()).isEmpty())
                .toList();
        if (lacking.isEmpty()) {
            return same;
        }
        return Placement.find(
                        machine,
                        known,
                        lacking,
                        Placement.canHurry(latency + 1),
                        new Placement.Limits(cost, Integer.MAX_VALUE, unit -> 0))
                .map(placed -> new Extended(placed.machine(), placed.known()))
                .orElse(same);
    }
}
