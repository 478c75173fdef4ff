package convoy.hardware.cost;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.machine.UnitOperation.Binding;
import convoy.common.machine.UnitOperation.OperandUse;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.hardware.gates.Mapping;
import convoy.hardware.gates.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An estimate of one operation in a pipelined unit of its own, with the registers of its ports but no sockets.
 *
 * @param firstStage nanoseconds from the operands' arrival to a register. At latency 1 that is all of the logic
 * @param laterStages nanoseconds of the longest path that starts at one of the unit's registers
 */
public record OperationCost(int luts, int flipFlops, int dsps, double firstStage, double laterStages) {
    private static final int MAX_LATENCY = 128;
    private static final AddressSpace MEMORY = new AddressSpace("data", 8, 0, (1 << 20) - 1, true, List.of(0));

    /**
     * Empty if Convoy has no logic for the operation.
     *
     * @param known the operations that its graph uses; it need not be among them
     */
    public static Optional<OperationCost> of(Operation operation, OperationSet known, int latency) {
        List<Operation> custom = new ArrayList<>(known.custom());
        if (!known.find(operation.name()).equals(Optional.of(operation))) {
            custom.removeIf(other -> other.name().equals(operation.name()));
            custom.add(operation);
        }
        UnitLogic logic = UnitLogic.of(unit(operation, latency), List.of(MEMORY), new OperationSet(custom));
        if (!logic.omitted().isEmpty()) {
            return Optional.empty();
        }
        Mapping mapping = logic.mapping();
        return Optional.of(new OperationCost(
                (int) Math.round(logic.part("").luts().weighed(Weights.FITTED)),
                mapping.flipFlops(),
                mapping.dsps(),
                delay(new Route(Counts.NONE, List.of()), mapping.fromBus()),
                delay(Route.START, mapping.inside())));
    }

    /** The shortest clock period that the unit allows, given the machine's {@link HardwareCost#transportDelay}. */
    public double period(double transportDelay) {
        return Math.max(transportDelay + firstStage, laterStages);
    }

    /** The least latency at which the operation does not lengthen the period. Empty if none is enough. */
    public static OptionalInt leastLatency(
            Operation operation, OperationSet known, double period, double transportDelay) {
        int tried = 0;
        // Doubles the latency until it is enough, and then bisects.
        for (int latency = 1; latency <= MAX_LATENCY; latency *= 2) {
            if (fits(operation, known, latency, period, transportDelay)) {
                int enough = latency;
                while (enough - tried > 1) {
                    int middle = (tried + enough) / 2;
                    if (fits(operation, known, middle, period, transportDelay)) {
                        enough = middle;
                    } else {
                        tried = middle;
                    }
                }
                return OptionalInt.of(enough);
            }
            tried = latency;
        }
        return OptionalInt.empty();
    }

    private static boolean fits(Operation operation, OperationSet known, int latency, double period, double transport) {
        // Each of the three delays was rounded.
        return of(operation, known, latency)
                .filter(cost -> cost.period(transport) <= period + 0.016)
                .isPresent();
    }

    private static double delay(Route start, Path path) {
        return HardwareCost.nanoseconds(start.plus(path).delay(), Weights.FITTED);
    }

    private static FunctionUnit unit(Operation operation, int latency) {
        List<Port> ports = new ArrayList<>();
        List<Binding> bindings = new ArrayList<>();
        List<OperandUse> reads = new ArrayList<>();
        List<OperandUse> writes = new ArrayList<>();
        for (Operation.Operand operand : operation.operands().toList()) {
            int number = ports.size() + 1;
            boolean input = number <= operation.inputs().size();
            String name = "port" + number;
            int width = operand.bits() > Integer.SIZE ? Long.SIZE : Integer.SIZE;
            ports.add(new Port(name, input ? name : null, input ? null : name, width, number == 1, number == 1, false));
            bindings.add(new Binding(number, name));
            (input ? reads : writes).add(new OperandUse(number, input ? 0 : latency - 1, 1));
        }
        UnitOperation timed = new UnitOperation(operation.name(), bindings, List.of(), reads, writes);
        return new FunctionUnit("unit", ports, List.of(timed), MEMORY.name());
    }
}
