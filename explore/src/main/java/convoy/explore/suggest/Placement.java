package convoy.explore.suggest;

import convoy.common.ConvoyException;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Ports;
import convoy.explore.machine.Units;
import convoy.hardware.cost.HardwareCost;
import convoy.hardware.cost.OperationCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A machine to which operations have been added, in one unit.
 *
 * @param latency 0 if they have no result
 */
record Placement(Machine machine, OperationSet known, String unit, int latency, HardwareCost cost) {
    /** In a unit with other operations, the choice of result may take the time that was left. */
    private static final int MORE_LATENCY = 1;

    /** A cycle each for the address, a synchronous memory and the result. */
    private static final int REGISTERED_LOAD = 3;

    /** Those of a unit that finds about 4, 3, 2 and 1 bits of a quotient in a cycle, and a generous one. */
    private static final List<Integer> ITERATIVE_LATENCIES = List.of(10, 14, 20, 36, 72);

    /** What it is worth, in LUTs, not to wait for a unit that is always busy. A unit of its own costs about as much. */
    private static final int BUSY_UNIT = 200;

    /** Delays are given to a hundredth of a nanosecond. */
    private static final double ROUNDING = 0.015;

    /** Every further socket loads the buses a little. They may lengthen the clock period by this share. */
    private static final double SLOWER_BUSES = 0.01;

    /**
     * What a machine must keep to.
     *
     * @param start the machine whose clock is to be kept
     * @param busy gives the share of cycles in which a unit is triggered
     */
    record Limits(HardwareCost start, int luts, ToDoubleFunction<String> busy) {
        boolean admit(HardwareCost cost) {
            double buses = Math.min(cost.transportDelay() - start.transportDelay(), SLOWER_BUSES * start.delay());
            return cost.delay() <= start.delay() + Math.max(0, buses) + ROUNDING
                    && cost.luts() <= luts
                    && start.omitted().containsAll(cost.omitted());
        }
    }

    /**
     * The place with the least latency, and then the least area. Empty if no unit can take them within the limits.
     *
     * @param hurried whether a load may be faster than the plain ones, although their results then get in each other's way
     */
    static Optional<Placement> find(
            Machine machine, OperationSet before, List<Operation> added, boolean hurried, Limits limits) {
        OperationSet known = defining(before, added);
        Operation first = added.get(0);
        List<String> units = units(machine, known, first);
        for (int latency : latencies(machine, known, first, hurried, limits.start)) {
            Optional<Placement> best = units.stream()
                    .flatMap(unit -> in(unit, latency, machine, known, added).stream())
                    .filter(placed -> limits.admit(placed.cost))
                    .min(Comparator.comparingDouble(
                            placed -> placed.cost.luts() + BUSY_UNIT * limits.busy.applyAsDouble(placed.unit)));
            if (best.isPresent()) {
                return best;
            }
        }
        return Optional.empty();
    }

    /**
     * Whether loads of this latency can do without the cycle in which their address waits in a register. Any others that
     * they have may be for a slow memory, of which the delay model knows nothing.
     */
    static boolean canHurry(int loadLatency) {
        return loadLatency == REGISTERED_LOAD;
    }

    /** The operations that are known once these are. */
    static OperationSet defining(OperationSet known, List<Operation> added) {
        return new OperationSet(
                Stream.concat(
                                known.custom().stream(),
                                added.stream()
                                        .filter(operation ->
                                                known.find(operation.name()).isEmpty()))
                        .sorted(Comparator.comparing(Operation::name))
                        .toList(),
                known.emulated());
    }

    /** Those that could take it. One that the machine lacks stands for a new unit. */
    private static List<String> units(Machine machine, OperationSet known, Operation operation) {
        OperationKind kind = OperationKind.of(operation, known);
        ControlUnit control = machine.controlUnit();
        if (kind == OperationKind.CONTROL) {
            return control == null ? List.of() : List.of(control.unit().name());
        }
        if (kind == OperationKind.MEMORY) {
            return accessing(machine, operation).map(FunctionUnit::name).toList();
        }
        List<String> units = new ArrayList<>();
        for (FunctionUnit unit : machine.functionUnits()) {
            if (unit.operations().stream()
                    .flatMap(each -> known.find(each.name()).stream())
                    .map(each -> OperationKind.of(each, known))
                    .anyMatch(each -> each.unit().equals(kind.unit())
                            || (kind == OperationKind.ARITHMETIC && each == OperationKind.MULTIPLY))) {
                units.add(unit.name());
            }
        }
        String stem = operation.semantics().isEmpty() ? kind.unit() : "custom";
        Stream.iterate(0, number -> number + 1)
                .map(number -> number == 0 ? stem : stem + number)
                .filter(name -> Ports.byOwner(machine).keySet().stream().noneMatch(name::equalsIgnoreCase))
                .findFirst()
                .ifPresent(units::add);
        return units;
    }

    /** The units that have the plain access in C's default address space. */
    private static Stream<FunctionUnit> accessing(Machine machine, Operation operation) {
        String space = defaultSpace(machine);
        return machine.functionUnits().stream()
                .filter(unit -> space.equals(unit.addressSpace())
                        && unit.operation(plainAccess(operation)).isPresent());
    }

    private static String defaultSpace(Machine machine) {
        return machine.dataSpace(0).orElseThrow().name();
    }

    private static String plainAccess(Operation operation) {
        return operation.semantics().stream()
                .flatMap(dag -> dag.steps().stream())
                .map(Dag.Step::operation)
                .filter(step -> !OperationSet.BASE.find(step).orElseThrow().isPure())
                .findFirst()
                .orElse(operation.name().substring("a".length()));
    }

    private static List<Integer> latencies(
            Machine machine, OperationSet known, Operation operation, boolean hurried, HardwareCost start) {
        OperationKind kind = OperationKind.of(operation, known);
        if (operation.outputs().isEmpty()) {
            return List.of(0);
        }
        if (!kind.isPipelined()) {
            return ITERATIVE_LATENCIES;
        }
        if (kind == OperationKind.MEMORY) {
            int plain = accessing(machine, operation)
                    .flatMap(unit -> unit.operation(plainAccess(operation)).stream())
                    .mapToInt(Latencies::of)
                    .reduce(1, Math::max);
            // All units of a memory would issue sooner then, which the cost model does not see.
            boolean alone = machine.functionUnits().stream()
                            .filter(unit -> defaultSpace(machine).equals(unit.addressSpace()))
                            .count()
                    == 1;
            return hurried && alone && canHurry(plain) ? List.of(plain - 1, plain) : List.of(plain);
        }
        return OperationCost.leastLatency(operation, known, start.delay(), start.transportDelay()).stream()
                .flatMap(latency -> IntStream.rangeClosed(latency, latency + MORE_LATENCY))
                .boxed()
                .toList();
    }

    private static Optional<Placement> in(
            String unit, int latency, Machine machine, OperationSet known, List<Operation> added) {
        Machine grown = machine;
        try {
            for (Operation operation : added) {
                Operations.Wanted wanted = new Operations.Wanted(operation.name(), latency == 0 ? null : latency);
                grown = Ports.byOwner(grown).containsKey(unit)
                        ? Operations.addTo(grown, known, unit, wanted)
                        : Units.add(grown, known, unit, List.of(wanted));
            }
        } catch (ConvoyException misfit) {
            return Optional.empty();
        }
        return Optional.of(new Placement(grown, known, unit, latency, HardwareCost.of(grown, known)));
    }
}
