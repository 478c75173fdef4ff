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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Weighs latencies against the clock period. */
final class Timing {
    /** Beyond this, a pipeline's stages are as short as they get. */
    private static final int MAX_PIPELINED = 8;

    /** A divider has a row for each bit, and does a whole number of them in a cycle. */
    private static final List<Integer> DIVIDER_LATENCIES = List.of(10, 13, 18, 26, 34, 66);

    private static final int SUSPECTS = 3;

    /** A period that is longer by this factor is not worth a cycle of latency. */
    private static final double TOLERANCE = 1.1;

    private Timing() {}

    static Sketch withLatency(Sketch sketch, String operation, int latency) {
        return sketch.edited(
                machine -> Latencies.set(machine, (unit, each) -> each.name().equals(operation), latency));
    }

    /** All loads have one latency, since they share their memory. A fused one takes as much longer as in the model. */
    static Sketch withLoadLatency(Sketch sketch, int latency, Sketch model) {
        Map<String, Integer> before = loadLatencies(model);
        int plain = before.values().stream().min(Comparator.naturalOrder()).orElse(0);
        Machine machine = sketch.machine();
        for (String name : loadLatencies(sketch).keySet()) {
            boolean fused = !sketch.definition(name).semantics().isEmpty();
            machine = Latencies.set(
                    machine,
                    (unit, each) -> each.name().equals(name) && !sketch.isFixed(unit, name),
                    Math.min(Latencies.MAX, latency + (fused ? before.getOrDefault(name, plain) - plain : 0)));
        }
        return sketch.with(machine);
    }

    static Map<String, Integer> loadLatencies(Sketch sketch) {
        Map<String, Integer> latencies = new LinkedHashMap<>();
        for (FunctionUnit unit : sketch.machine().functionUnits()) {
            for (UnitOperation operation : unit.operations()) {
                if (sketch.kind(operation.name()) == OperationKind.MEMORY
                        && !sketch.isFixed(unit, operation.name())
                        && !operation.writes().isEmpty()) {
                    latencies.merge(operation.name(), Latencies.of(operation), Math::max);
                }
            }
        }
        return latencies;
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

    /** An operation with a longer latency, and the machine that has it. */
    record Pipelined(String operation, int before, int after, Sketch sketch) {}

    /**
     * Lengthens the operation that the critical path is most likely to end in. Operations share logic, so the cost model
     * is asked about each of the slowest few. Empty unless the path ends in a unit that computes.
     */
    static Optional<Pipelined> pipelineCritical(Sketch sketch) {
        HardwareCost cost = sketch.cost();
        List<String> path = cost.criticalPath();
        return sketch.machine().functionUnits().stream()
                .filter(unit -> !path.isEmpty() && unit.name().equals(path.get(path.size() - 1)))
                .flatMap(unit -> unit.operations().stream())
                .filter(each -> isComputation(sketch, each.name()))
                .sorted(Comparator.comparingDouble(
                        each -> -period(sketch, each.name(), Latencies.of(each), cost.transportDelay())))
                .limit(SUSPECTS)
                .map(each -> {
                    int before = Latencies.of(each);
                    int after = Math.min(Latencies.MAX, before < MAX_PIPELINED ? before + 1 : before * 3 / 2);
                    return new Pipelined(each.name(), before, after, withLatency(sketch, each.name(), after));
                })
                .min(Comparator.comparingDouble(each -> each.sketch.cost().delay()));
    }

    /** Pipelines further where operations that fit the period alone do not fit it together. */
    static Sketch settled(Sketch sketch, double period) {
        Sketch best = sketch;
        Sketch latest = sketch;
        for (int step = 0; step < SUSPECTS && best.cost().delay() > period * TOLERANCE; step++) {
            latest = pipelineCritical(latest).map(Pipelined::sketch).orElse(latest);
            best = latest.cost().delay() * TOLERANCE < best.cost().delay() ? latest : best;
        }
        return best;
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
