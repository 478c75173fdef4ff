package convoy.explore.design;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.UnitOperation;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.OperationKind;
import convoy.hardware.cost.HardwareCost;
import convoy.hardware.cost.OperationCost;
import convoy.hardware.cost.Structure;
import convoy.hardware.cost.Weights;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Weighs latencies against the clock period. */
final class Timing {
    /** Beyond this, a pipeline's stages are as short as they get. */
    private static final int MAX_PIPELINED = 8;

    /** A divider has a row for each bit, and does a whole number of them in a cycle. */
    private static final List<Integer> DIVIDER_LATENCIES = List.of(10, 13, 18, 26, 34, 66);

    private Timing() {}

    static Sketch withLatency(Sketch sketch, String operation, int latency) {
        return sketch.edited(
                machine -> Latencies.set(machine, (unit, each) -> each.name().equals(operation), latency));
    }

    /** All loads have one latency, since they share their memory. */
    static Sketch withLoadLatency(Sketch sketch, int latency) {
        return sketch.edited(machine -> Latencies.set(
                machine,
                (unit, each) -> sketch.kind(each.name()) == OperationKind.MEMORY && !sketch.isFixed(unit, each.name()),
                latency));
    }

    /** Gives each computation the least latency at which it fits the period. */
    static Sketch forPeriod(Sketch sketch, double period) {
        return forPeriod(sketch, period, sketch.operationNames());
    }

    static Sketch forPeriod(Sketch sketch, double period, List<String> operations) {
        double transport = sketch.cost().transportDelay();
        Sketch result = sketch;
        for (String name : operations) {
            if (isComputation(sketch, name) && sketch.kind(name).isPipelined()) {
                int latency = 1;
                while (latency < MAX_PIPELINED && period(sketch, name, latency, transport) > period) {
                    latency++;
                }
                result = withLatency(result, name, latency);
            }
        }
        for (FunctionUnit unit : sketch.machine().functionUnits()) {
            if (unit.operations().stream()
                    .anyMatch(each -> operations.contains(each.name())
                            && !sketch.kind(each.name()).isPipelined())) {
                result = withDividers(result, unit.name(), period);
            }
        }
        return result;
    }

    private static Sketch withDividers(Sketch sketch, String unit, double period) {
        Sketch result = sketch;
        for (int latency : DIVIDER_LATENCIES) {
            Machine machine = Latencies.set(
                    sketch.machine(),
                    (each, operation) -> each.name().equals(unit)
                            && !sketch.kind(operation.name()).isPipelined(),
                    latency);
            result = sketch.with(machine);
            if (latency > machine.wordBits() || insideDelay(result, unit) <= period) {
                break;
            }
        }
        return result;
    }

    /** Of the longest path that starts and ends in the unit. */
    private static double insideDelay(Sketch sketch, String unit) {
        return Structure.of(sketch.machine(), sketch.known()).routes().stream()
                .filter(route -> route.names().equals(List.of(unit)))
                .mapToDouble(route -> route.delay().weighed(Weights.FITTED))
                .reduce(0, Math::max);
    }

    /** An operation, and the unit whose logic it makes the slowest of the machine. */
    record Critical(FunctionUnit unit, UnitOperation operation) {
        int longerLatency() {
            int latency = Latencies.of(operation);
            return latency < MAX_PIPELINED ? latency + 1 : latency * 3 / 2;
        }
    }

    /** Empty unless the critical path ends in a computation. */
    static Optional<Critical> critical(Sketch sketch) {
        HardwareCost cost = sketch.cost();
        List<String> path = cost.criticalPath();
        return sketch.machine().functionUnits().stream()
                .filter(unit -> !path.isEmpty() && unit.name().equals(path.get(path.size() - 1)))
                .flatMap(unit -> unit.operations().stream()
                        .filter(each -> isComputation(sketch, each.name()))
                        .map(each -> new Critical(unit, each)))
                .max(Comparator.comparingDouble(each ->
                        period(sketch, each.operation.name(), Latencies.of(each.operation), cost.transportDelay())));
    }

    static boolean isComputation(Sketch sketch, String operation) {
        return sketch.kind(operation).compareTo(OperationKind.FLOAT_DIVIDE) <= 0
                && !sketch.definition(operation).outputs().isEmpty();
    }

    private static double period(Sketch sketch, String operation, int latency, double transport) {
        return OperationCost.of(sketch.definition(operation), sketch.known(), latency)
                .map(cost -> cost.period(transport))
                .orElse(0.0);
    }
}
