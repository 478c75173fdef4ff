package convoy.hardware.unit;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The logic of one unit's operations, from the values of its ports to their results. */
final class Datapath {
    /** The 32-bit operations that sign-extend a narrow port, where the others zero-extend it. */
    private static final Set<String> SIGN_EXTENDING = Set.of("min", "max", "mulhi", "mulhisu", "cif");

    final SharedBlocks blocks;
    final ControlLogic control;
    final DeviceLogic devices;
    final @Nullable MemoryLogic memory;

    private final IntegerLogic integers;
    private final FloatLogic floats;

    Datapath(Netlist netlist, Nets nets, FunctionUnit unit, @Nullable AddressSpace space, int megahertz) {
        Map<String, Integer> latencies = new HashMap<>();
        unit.operations().forEach(each -> latencies.put(each.name(), UnitModule.latency(each)));
        blocks = new SharedBlocks(netlist);
        Recurrences recurrences = new Recurrences(netlist, unit);
        Multiplier multiplier = new Multiplier(netlist, blocks);
        Divider divider = new Divider(netlist, blocks, recurrences);
        integers = new IntegerLogic(netlist, blocks, multiplier, divider);
        floats = new FloatLogic(netlist, blocks, multiplier, divider, recurrences, latencies);
        control = new ControlLogic(netlist, integers, nets);
        devices = new DeviceLogic(netlist, nets, unit.name(), megahertz);
        memory = space == null ? null : new MemoryLogic(netlist, integers, space);
    }

    /** @param dag of base operations only */
    List<Signal> results(Step.Owner owner, Dag dag, boolean alone, List<Signal> ports) {
        List<List<Signal>> results = new ArrayList<>();
        for (Dag.Step node : dag.steps()) {
            Operation base = OperationSet.BASE.find(node.operation()).orElseThrow();
            List<Signal> inputs = new ArrayList<>();
            List<Integer> widths = new ArrayList<>();
            for (Dag.Argument argument : node.inputs()) {
                Signal value = value(argument, ports, results);
                int width = argument instanceof Dag.Input ? value.width() : Long.SIZE;
                Operation.Operand operand = base.inputs().get(inputs.size());
                boolean extended = operand.type() == Operation.OperandType.SIGNED
                        && width < operand.elementWidth()
                        && (operand.elementWidth() == Long.SIZE || SIGN_EXTENDING.contains(base.name()));
                inputs.add(extended ? value.signExtend(Long.SIZE) : value);
                widths.add(width);
            }
            boolean direct = node.inputs().stream().allMatch(Dag.Input.class::isInstance);
            results.add(results(new Step(base.name(), inputs, widths, owner, alone, direct), base));
        }
        return dag.outputs().stream()
                .map(output -> value(output, ports, results))
                .toList();
    }

    private static Signal value(Dag.Argument argument, List<Signal> ports, List<List<Signal>> results) {
        if (argument instanceof Dag.Result result) {
            return results.get(result.step()).get(result.output());
        }
        return argument instanceof Dag.Input input
                ? ports.get(input.index())
                : Signal.constant(Long.SIZE, ((Dag.Literal) argument).value());
    }

    private List<Signal> results(Step step, Operation base) {
        if (MemoryLogic.has(step.name())) {
            return requireNonNull(memory).results(step);
        }
        if (step.name().startsWith("bcast")) {
            return Collections.nCopies(base.outputs().size(), step.inputs().get(0));
        }
        if (step.name().equals("addsub")) {
            return List.of(
                    requireNonNull(integers.result(step.named("add"))),
                    requireNonNull(integers.result(step.named("sub").unshared())));
        }
        Signal integer = integers.result(step);
        List<Signal> results = integer == null ? control.results(step) : List.of(integer);
        if (results == null) {
            results = devices.results(step);
        }
        return results == null ? List.of(floats.result(step)) : results;
    }
}
