package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Bits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns one operation of one unit into steps. A data-flow graph is expanded in place, over scratch slots. */
final class OperationDecoder {
    private static final int MAX_STEPS = 100_000;
    private static final int MAX_NESTING = 64;
    /** The 32-bit operations that sign-extend a narrow port, where the others zero-extend it. */
    private static final Set<String> SIGN_EXTENDING = Set.of("min", "max", "mulhi", "mulhisu", "cif");

    /** Steps of the trigger cycle. The {@code stores} run after every unit's {@code steps}. */
    record Decoded(List<MicroOp> steps, List<MicroOp> stores) {}

    private final Environment environment;
    private final StateLayout slots;
    private final FunctionUnit unit;
    private final List<MicroOp> steps = new ArrayList<>();
    private final List<MicroOp> stores = new ArrayList<>();
    private final Deque<String> expanding = new ArrayDeque<>();
    private int expansions;

    private OperationDecoder(Environment environment, FunctionUnit unit) {
        this.environment = environment;
        this.slots = environment.slots();
        this.unit = unit;
    }

    static Decoded decode(Environment environment, FunctionUnit unit, UnitOperation implementation) {
        return new OperationDecoder(environment, unit).decode(implementation);
    }

    private Decoded decode(UnitOperation implementation) {
        Operation operation = definition(implementation.name());
        int[] inputs = new int[operation.inputs().size()];
        Arrays.setAll(inputs, i -> port(implementation, i + 1));
        List<MicroOp> results = expand(operation, inputs);
        for (int i = 0; i < results.size(); i++) {
            int operand = inputs.length + i + 1;
            int latency = Math.max(1, implementation.latency(operand));
            slots.write(steps, results.get(i), port(implementation, operand), latency - 1);
        }
        return new Decoded(steps, stores);
    }

    private int port(UnitOperation implementation, int operand) {
        return slots.port(
                unit.name(),
                implementation
                        .portOf(operand)
                        .orElseThrow(() ->
                                refusal(implementation.name(), "its operand " + operand + " is bound to no port")));
    }

    private Operation definition(String name) {
        return environment.operations().find(name).orElseThrow(() -> refusal(name, "no operation file defines it"));
    }

    private ConvoyException refusal(String operation, String reason) {
        return new ConvoyException(
                "cannot simulate operation " + operation + " of unit " + unit.name() + ": " + reason);
    }

    /** Adds the operation's effects, and returns for each output a step that computes it and still needs a target. */
    private List<MicroOp> expand(Operation operation, int[] inputs) {
        String name = operation.name();
        if (++expansions > MAX_STEPS || expanding.size() > MAX_NESTING) {
            throw refusal(expanding.getLast(), "its semantics are too large or too deeply nested");
        }
        Operation builtIn = OperationSet.BASE.find(name).orElse(null);
        if (!operation.equals(builtIn)) {
            if (operation.operands().anyMatch(operand -> operand.bits() > Long.SIZE)) {
                throw refusal(name, "it has an operand that is wider than 64 bits");
            }
            Optional<OperationBehaviour> behaviour = environment.behaviours().find(unit.name(), name);
            if (behaviour.isPresent()) {
                return call(behaviour.get(), operation, inputs);
            }
            for (Dag dag : expanding.contains(name) ? List.<Dag>of() : operation.semantics()) {
                if (dag.steps().stream().noneMatch(step -> step.operation().equals(name))) {
                    return graph(name, dag, inputs);
                }
            }
        }
        if (builtIn == null
                || builtIn.inputs().size() != inputs.length
                || builtIn.outputs().size() != operation.outputs().size()) {
            throw refusal(
                    name,
                    expanding.contains(name)
                            ? "its semantics depend on themselves"
                            : "it has neither trigger-semantics nor a Java behaviour");
        }
        return builtIn(builtIn, inputs);
    }

    private List<MicroOp> call(OperationBehaviour behaviour, Operation operation, int[] inputs) {
        int[] outputs = new int[operation.outputs().size()];
        Arrays.setAll(outputs, i -> slots.allocate(64));
        String space = unit.addressSpace();
        Behaviours.Call call = environment.behaviours()
        .new Call(behaviour, operation.name(), space == null ? null : environment.memory(space), inputs, outputs);
        steps.add(MicroOp.act((a, b, c) -> call.trigger()));
        stores.add(MicroOp.act((a, b, c) -> call.commit()));
        return Arrays.stream(outputs).mapToObj(OperationDecoder::contents).toList();
    }

    private List<MicroOp> graph(String name, Dag dag, int[] inputs) {
        expanding.push(name);
        List<int[]> results = new ArrayList<>();
        for (Dag.Step node : dag.steps()) {
            Operation applied = definition(node.operation());
            if (applied.inputs().size() != node.inputs().size()) {
                throw refusal(name, "its semantics give " + applied.name() + " the wrong number of operands");
            }
            int[] arguments = node.inputs().stream()
                    .mapToInt(argument -> slot(argument, inputs, results))
                    .toArray();
            results.add(expand(applied, arguments).stream().mapToInt(this::keep).toArray());
        }
        expanding.pop();
        return dag.outputs().stream()
                .map(output -> contents(slot(output, inputs, results)))
                .toList();
    }

    private int slot(Dag.Argument argument, int[] inputs, List<int[]> results) {
        if (argument instanceof Dag.Result result) {
            int[] outputs = results.get(result.step());
            if (result.output() >= outputs.length) {
                throw refusal(expanding.element(), "its semantics use an output that does not exist");
            }
            return outputs[result.output()];
        }
        return argument instanceof Dag.Input input
                ? inputs[input.index()]
                : keep(MicroOp.set(MicroOp.DISCARD, ((Dag.Literal) argument).value()));
    }

    private int keep(MicroOp value) {
        int slot = slots.allocate(64);
        steps.add(value.to(slot, -1, 0));
        return slot;
    }

    private static MicroOp contents(int slot) {
        return MicroOp.copy(MicroOp.DISCARD, slot, -1);
    }

    private List<MicroOp> builtIn(Operation operation, int[] inputs) {
        String name = operation.name();
        MemoryOperation access = MemoryOperation.named(name);
        if (access != null) {
            return memoryAccess(name, access, inputs);
        }
        if (ImplicitAddressing.has(name)) {
            return environment
                    .devices()
                    .implicitAddressing
                    .decode(name, unit.name(), memory(name), inputs, new Decoded(steps, stores));
        }
        if (name.startsWith("bcast")) {
            return Collections.nCopies(operation.outputs().size(), contents(inputs[0]));
        }
        if (name.equals("addsub")) {
            return Stream.of("add", "sub")
                    .map(part -> builtIn(OperationSet.BASE.find(part).orElseThrow(), inputs)
                            .get(0))
                    .toList();
        }
        int[] extended = inputs.clone();
        for (int i = 0; i < inputs.length; i++) {
            Operation.Operand operand = operation.inputs().get(i);
            int width = slots.width(inputs[i]);
            if (operand.type() == Operation.OperandType.SIGNED
                    && width < operand.elementWidth()
                    && (operand.elementWidth() == 64 || SIGN_EXTENDING.contains(name))) {
                extended[i] = keep(MicroOp.act((a, b, c) -> Bits.extend(a, width, true), inputs[i]));
            }
        }
        MicroOp step = MicroOp.act(computation(name, inputs), extended);
        if (operation.has(Operation.Property.CALL)) {
            setReturnAddress(name);
        }
        if (operation.outputs().isEmpty()) {
            steps.add(step);
            return List.of();
        }
        Operation.Operand output = operation.outputs().get(0);
        // Single-precision operations on wide ports produce doubles, so a float's bits are left alone.
        boolean narrow = output.elementWidth() <= 32 && output.type() != Operation.OperandType.FLOAT;
        return List.of(narrow ? step.to(MicroOp.DISCARD, 0xFFFF_FFFFL, 0) : step);
    }

    private Computation computation(String name, int[] inputs) {
        int firstWidth = slots.width(inputs[0]);
        Computation computation = IntegerOperations.named(name, firstWidth);
        if (computation == null) {
            computation =
                    ControlOperations.named(name, slots.width(inputs[inputs.length - 1]), environment.processor());
        }
        if (computation == null) {
            computation = environment.devices().named(name, unit.name());
        }
        if (computation == null) {
            computation = FloatOperations.named(name, expanding.isEmpty() ? firstWidth : 32);
        }
        return requireNonNull(computation, name);
    }

    private void setReturnAddress(String operation) {
        ControlUnit control = environment.control();
        String port = control.returnAddressPort();
        if (port == null) {
            throw refusal(operation, "the control unit has no return-address port");
        }
        Processor processor = environment.processor();
        long distance = control.delaySlots() + 1L;
        slots.write(
                steps,
                MicroOp.act((a, b, c) -> processor.pc + distance),
                slots.port(control.unit().name(), port),
                0);
    }

    private Memory memory(String operation) {
        String space = unit.addressSpace();
        if (space == null) {
            throw refusal(operation, "the unit has no address space");
        }
        return environment.memory(space);
    }

    private List<MicroOp> memoryAccess(String name, MemoryOperation access, int[] inputs) {
        int offset = access.indexed() ? inputs[1] : MicroOp.ZERO;
        List<MicroOp> loads = new ArrayList<>();
        for (int element = 0; element < access.elements(); element++) {
            Computation computation = access.access(memory(name), element);
            if (access.stores()) {
                stores.add(MicroOp.act(computation, inputs[0], offset, inputs[(access.indexed() ? 2 : 1) + element]));
            } else {
                loads.add(MicroOp.act(computation, inputs[0], offset));
            }
        }
        return loads;
    }
}
