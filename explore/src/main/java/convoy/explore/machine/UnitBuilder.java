package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one unit further operations: binds their operands, adds the ports that are missing, and makes their pipelines. */
final class UnitBuilder {
    /** What a port is for. A new one is connected like a port of the same role. */
    private enum Role {
        TRIGGER,
        OPERAND,
        RESULT;

        boolean isPlayedBy(Port port) {
            return switch (this) {
                case TRIGGER -> port.triggers();
                case OPERAND -> !port.triggers() && port.inputSocket() != null && port.outputSocket() == null;
                case RESULT -> !port.triggers() && port.outputSocket() != null;
            };
        }
    }

    private final Machine machine;
    private final OperationSet known;
    private final Draft draft;
    private final String name;
    private final List<Port> ports;
    private final List<UnitOperation> operations;
    private @Nullable String addressSpace;

    UnitBuilder(Machine machine, OperationSet known, FunctionUnit unit) {
        this.machine = machine;
        this.known = known;
        draft = new Draft(machine);
        name = unit.name();
        ports = new ArrayList<>(unit.ports());
        operations = new ArrayList<>(unit.operations());
        addressSpace = unit.addressSpace();
    }

    UnitBuilder add(Operations.Wanted wanted) {
        Operation operation = Operations.definition(known, wanted.name());
        OperationKind kind = OperationKind.of(operation, known);
        refuseMisfit(operation, kind, wanted.latency());
        if (kind == OperationKind.MEMORY && addressSpace == null) {
            addressSpace = defaultSpace();
        }
        UnitOperation added = pipelined(operation, kind, bind(operation, kind));
        operations.add(wanted.latency() == null ? added : Latencies.retimed(added, wanted.latency()));
        return this;
    }

    Machine finish() {
        draft.put(new FunctionUnit(name, List.copyOf(ports), List.copyOf(operations), addressSpace));
        return draft.finish();
    }

    private void refuseMisfit(Operation operation, OperationKind kind, @Nullable Integer latency) {
        String what = operation.name();
        if (operations.stream().anyMatch(each -> each.name().equals(what))) {
            throw new ConvoyException("the unit " + name + " has " + what + " already");
        }
        if ((kind == OperationKind.CONTROL) != new MachineIndex(machine).isControlUnit(name)) {
            throw new ConvoyException(
                    what + (kind == OperationKind.CONTROL ? " can be only in" : " cannot be in") + " the control unit");
        }
        if (operation.inputs().isEmpty()) {
            throw new ConvoyException(
                    what + " has no input, so no move could trigger it; give it one in its .opp file");
        }
        // Control operations declare addresses of 64 bits on every machine.
        long widest = operation.operands().mapToLong(Operation.Operand::bits).reduce(0, Math::max);
        if (kind != OperationKind.CONTROL && widest > machine.wordBits()) {
            throw new ConvoyException(what + " has an operand of " + widest + " bits, but the machine's words have "
                    + machine.wordBits());
        }
        if (latency != null && operation.outputs().isEmpty()) {
            throw new ConvoyException(what + " has no result, and so no latency");
        }
        if (latency != null && (latency < 1 || latency > Latencies.MAX)) {
            throw new ConvoyException("a latency must be from 1 to " + Latencies.MAX + ", not " + latency);
        }
    }

    /** A machine that has lost its last load-store unit still has the space. */
    private String defaultSpace() {
        return machine.dataSpace(0)
                .or(() -> machine.addressSpaces().stream()
                        .filter(space ->
                                machine.codeSpace().filter(space::equals).isEmpty())
                        .max(Comparator.comparing(space -> space.ids().contains(0))))
                .orElseThrow(() -> new ConvoyException("the machine has no address space for data"))
                .name();
    }

    private List<UnitOperation.Binding> bind(Operation operation, OperationKind kind) {
        // The control unit's trigger port is the program counter's, so it takes a branch's target.
        int trigger =
                operation.has(Operation.Property.BRANCH) ? operation.inputs().size() : 1;
        List<UnitOperation.Binding> bindings = new ArrayList<>();
        for (Operation.Operand operand : operation.operands().toList()) {
            int number = bindings.size() + 1;
            Role role = number == trigger
                    ? Role.TRIGGER
                    : number <= operation.inputs().size() ? Role.OPERAND : Role.RESULT;
            Port port = ports.stream()
                    .filter(role::isPlayedBy)
                    .filter(each ->
                            bindings.stream().noneMatch(taken -> taken.port().equals(each.name())))
                    .findFirst()
                    .orElseGet(() -> addPort(role, kind));
            // A port for addresses is often narrower than a word on purpose.
            boolean address = operand.isAddress() || (kind == OperationKind.CONTROL && role == Role.TRIGGER);
            if (!address && port.width() < Math.min(operand.bits(), machine.wordBits())) {
                ports.set(ports.indexOf(port), wordWide(port, port.triggers()));
            }
            bindings.add(new UnitOperation.Binding(number, port.name()));
        }
        return List.copyOf(bindings);
    }

    private Port addPort(Role role, OperationKind kind) {
        long alike = ports.stream().filter(role::isPlayedBy).count();
        String wanted =
                switch (role) {
                    case TRIGGER -> "in1t";
                    case OPERAND -> "in" + (alike + 2);
                    case RESULT -> "out" + (alike + 1);
                };
        Socket.Direction direction = role == Role.RESULT ? Socket.Direction.OUTPUT : Socket.Direction.INPUT;
        String free = Draft.freeName(wanted, ports.stream().map(Port::name).toList());
        Port port = wordWide(
                draft.newPort(name, free, direction, machine.wordBits(), buses(role, direction, kind)),
                role == Role.TRIGGER);
        // Inputs stand before results, as designers list them.
        long inputs =
                ports.stream().takeWhile(each -> !Role.RESULT.isPlayedBy(each)).count();
        ports.add(role == Role.RESULT ? ports.size() : (int) inputs, port);
        return port;
    }

    private Port wordWide(Port port, boolean triggers) {
        return new Port(
                port.name(),
                port.inputSocket(),
                port.outputSocket(),
                machine.wordBits(),
                triggers,
                triggers,
                port.noRegister());
    }

    /** Those of a port with the same role: in this unit, in a similar one, or in an ALU. Failing all three, every bus. */
    private List<String> buses(Role role, Socket.Direction direction, OperationKind kind) {
        List<String> wide = draft.busesCarrying(machine.wordBits());
        Stream<Port> others = Stream.of(kind, OperationKind.ARITHMETIC)
                .flatMap(each -> Units.mostlyOf(each, machine.functionUnits(), machine, known).stream())
                .flatMap(unit -> unit.ports().stream());
        return Stream.concat(ports.stream(), others)
                .filter(role::isPlayedBy)
                .map(model -> draft.busesOf(List.of(model), direction).stream()
                        .filter(wide::contains)
                        .toList())
                .filter(buses -> !buses.isEmpty())
                .findFirst()
                .orElse(wide);
    }

    /** Reads every input when it is triggered. Its latency and resources are those of a similar operation, if there is one. */
    private UnitOperation pipelined(Operation operation, OperationKind kind, List<UnitOperation.Binding> bindings) {
        Optional<UnitOperation> model = model(operation, kind);
        int latency = model.map(Latencies::of).orElseGet(() -> OperationKind.defaultLatency(operation, known));
        List<UnitOperation.ResourceUse> resources = model.map(UnitOperation::resources)
                .orElse(kind.isPipelined() ? List.of() : List.of(new UnitOperation.ResourceUse("divider", 0, latency)));
        int inputs = operation.inputs().size();
        return new UnitOperation(
                operation.name(),
                bindings,
                resources,
                uses(1, inputs, 0),
                uses(inputs + 1, bindings.size(), latency - 1));
    }

    private static List<UnitOperation.OperandUse> uses(int first, int last, int cycle) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(operand -> new UnitOperation.OperandUse(operand, cycle, 1))
                .toList();
    }

    /** The same operation elsewhere, or for a built-in one another of its kind. This unit's come first. */
    private Optional<UnitOperation> model(Operation operation, OperationKind kind) {
        Predicate<Operation> similar = other -> other.equals(operation)
                || (OperationKind.isBuiltIn(operation)
                        && OperationKind.isBuiltIn(other)
                        && OperationKind.of(other, known) == kind);
        return Stream.concat(
                        operations.stream(),
                        machine.functionUnits().stream().flatMap(unit -> unit.operations().stream()))
                .filter(each -> each.writes().isEmpty() == operation.outputs().isEmpty())
                .filter(each -> known.find(each.name()).filter(similar).isPresent())
                .findFirst();
    }
}
