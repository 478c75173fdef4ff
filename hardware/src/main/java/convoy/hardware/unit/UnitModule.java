package convoy.hardware.unit;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Identifiers;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Templates;
import convoy.hardware.netlist.VerilogModule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The module of a function unit or the control unit. It is made in two steps, since all units of an address space must
 * agree on its {@link MemoryShape}.
 */
public final class UnitModule {
    private final MachineIndex index;
    private final FunctionUnit unit;
    private final Nets nets;
    private final Netlist netlist = new Netlist(Pins.clocked(Net.RUN));
    private final Gates gates = new Gates(netlist);
    private final Map<String, UnitPort> ports = new LinkedHashMap<>();
    private final @Nullable AddressSpace space;
    private final Datapath datapath;
    private final Map<Long, String> opcodes = new TreeMap<>();

    private final Pins userPins = Pins.clocked(Net.RUN);
    private final Map<String, String> unbuildable = new LinkedHashMap<>();
    private final Map<String, Integer> userDelays = new LinkedHashMap<>();
    private boolean userAccessesMemory;

    /** Builds the operations. The unit's clocks take the core to run at the given frequency. */
    public UnitModule(MachineIndex index, OperationSet operations, FunctionUnit unit, Nets nets, int megahertz) {
        this.index = index;
        this.unit = unit;
        this.nets = nets;
        String spaceName = index.isControlUnit(unit.name()) ? null : unit.addressSpace();
        space = spaceName == null
                ? null
                : index.machine().addressSpace(spaceName).orElse(null);
        datapath = new Datapath(netlist, nets, unit, space, megahertz);
        for (Port port : index.ports(unit.name())) {
            Nets.Source source = nets.sources().get(place(port.name()));
            int width = source == null ? port.width() : source.value().width();
            ports.put(port.name(), new UnitPort(netlist, port.name(), width, port.triggers(), sink(port.name())));
        }
        for (UnitOperation operation : unit.operations()) {
            Operation definition = operations
                    .find(operation.name())
                    .orElseThrow(() -> refusal(
                            operation,
                            "no operation file defines it; give its .opp file, or take it out with"
                                    + " convoy machine edit --remove-operation"));
            trigger(operation, definition).ifPresent(owner -> add(operation, definition, owner, operations));
        }
    }

    /** Of an operation's earliest result. */
    static int latency(UnitOperation operation) {
        return operation.writes().stream()
                .mapToInt(write -> operation.latency(write.operand()))
                .min()
                .orElse(1);
    }

    /** Empty if no move can start the operation. */
    private Optional<Step.Owner> trigger(UnitOperation operation, Operation definition) {
        String name = operation.name();
        // An output that the pipeline never writes is due at once, as in the simulator.
        int inputs = definition.inputs().size();
        boolean allWritten = IntStream.rangeClosed(
                        inputs + 1, inputs + definition.outputs().size())
                .allMatch(number -> operation.latency(number) > 0);
        for (Port port : unit.ports()) {
            Nets.Sink sink = sink(port.name());
            Long code = sink == null ? null : sink.opcodes().get(name);
            if (sink != null && code != null && port.triggers()) {
                Net opcode = sink.operand();
                Signal selected =
                        opcode == null ? Signal.HIGH : gates.is("is_" + name, netlist.input("opcode", opcode), code);
                Signal started =
                        gates.all("start_" + name, List.of(port(port.name()).load(), selected));
                opcodes.put(code, name + (operation.writes().isEmpty() ? "" : ", latency " + latency(operation)));
                return Optional.of(new Step.Owner(name, selected, started, allWritten ? latency(operation) : 1));
            }
        }
        return Optional.empty();
    }

    private void add(UnitOperation operation, Operation definition, Step.Owner owner, OperationSet operations) {
        int inputs = definition.inputs().size();
        List<Signal> operands = IntStream.rangeClosed(1, inputs)
                .mapToObj(number -> port(operation, number).operand())
                .toList();
        List<Signal> results;
        try {
            Dag dag = BaseGraph.of(
                    definition, operations, inputs == 0 ? 0 : operands.get(0).width());
            dag.steps().forEach(step -> check(operation, step.operation()));
            results = datapath.results(owner, dag, BaseGraph.isItself(definition, dag), operands);
        } catch (BaseGraph.Unbuildable e) {
            if (definition.has(Operation.Property.CONTROL_FLOW)) {
                throw refusal(operation, e.getMessage() + ", and a module of your own cannot jump");
            }
            unbuildable.put(operation.name(), requireNonNull(e.getMessage()));
            results = delegate(operation, definition, owner, operands);
        }
        for (int i = 0; i < results.size(); i++) {
            int number = inputs + 1 + i;
            port(operation, number).addResult(owner, results.get(i), Math.max(1, operation.latency(number)));
        }
    }

    private void check(UnitOperation operation, String base) {
        if (MemoryLogic.has(base) && space == null) {
            throw refusal(operation, "the unit has no address space for data");
        }
        if (OperationSet.BASE.find(base).orElseThrow().has(Operation.Property.CONTROL_FLOW)
                && !index.isControlUnit(unit.name())) {
            throw refusal(operation, "only the control unit can jump");
        }
    }

    /** Joins an operation to the user's module. */
    private List<Signal> delegate(
            UnitOperation operation, Operation definition, Step.Owner owner, List<Signal> operands) {
        String name = operation.name();
        userAccessesMemory |=
                definition.has(Operation.Property.READS_MEMORY) || definition.has(Operation.Property.WRITES_MEMORY);
        Net start = nets.net(1, unit.name(), name, "start");
        netlist.strobe(userPins.input(name + "_start", start), start, owner.started(), 0);
        int number = 0;
        for (Signal operand : operands) {
            String pin = name + "_in" + ++number;
            Net net = nets.net(operand.width(), unit.name(), pin);
            netlist.output(userPins.input(pin, net), net, operand, 0);
        }
        List<Signal> results = new ArrayList<>();
        while (results.size() < definition.outputs().size()) {
            String pin = name + "_out" + ++number;
            Net net = nets.net(port(operation, number).operand().width(), unit.name(), pin);
            String output = userPins.output(pin, net);
            int delay = Math.max(1, operation.latency(number)) - 1;
            userDelays.put(output, delay);
            results.add(netlist.input(output, net, delay, 0));
        }
        return results;
    }

    /** The least that the unit needs of its memory, if it has one. */
    public Optional<MemoryShape> memoryNeeds() {
        MemoryShape own = datapath.memory == null ? null : datapath.memory.needs();
        if (!userAccessesMemory || space == null) {
            return Optional.ofNullable(own);
        }
        int lanes = Integer.highestOneBit(Math.max(1, index.machine().wordBits() / space.width()));
        MemoryShape users = new MemoryShape(space, lanes, 0);
        return Optional.of(own == null ? users : own.and(users));
    }

    /** Completes the logic, given the memories by their address spaces. Call either this or {@link #build}, once. */
    public Netlist netlist(Map<String, MemoryShape> shapes) {
        datapath.blocks.build();
        datapath.devices.build();
        MemoryShape shape = space == null ? null : shapes.get(space.name());
        if (datapath.memory != null && shape != null) {
            datapath.memory.build(unit.name(), shape, index.machine().littleEndian(), nets);
        }
        if (userAccessesMemory && shape != null) {
            MemoryPort port = nets.memoryPort(unit.name(), shape);
            userPins.output("mem_enable", port.enable());
            userPins.output("mem_address", port.address());
            userPins.output("mem_write", port.write());
            userPins.output("mem_write_data", port.writeData());
            userPins.input("mem_read_data", port.readData());
        }
        boolean controls = index.isControlUnit(unit.name());
        if (controls) {
            ControlUnit control = requireNonNull(index.machine().controlUnit());
            datapath.control.build();
            if (control.returnAddressPort() != null) {
                port(control.returnAddressPort()).set(datapath.control.returnAddress(control.delaySlots()));
            }
        }
        ports.forEach((portName, port) -> {
            port.build();
            Optional.ofNullable(nets.sources().get(place(portName))).ifPresent(source -> port.offer(source.value()));
            Optional.ofNullable(nets.guards().get(new Guard.OfPort(unit.name(), portName, false)))
                    .ifPresent(port::offer);
        });
        return netlist;
    }

    public VerilogModule build(String name, Map<String, MemoryShape> shapes) {
        netlist(shapes);
        boolean controls = index.isControlUnit(unit.name());
        List<String> description = new ArrayList<>();
        description.add("The " + (controls ? "control" : "function") + " unit " + Identifiers.quoted(unit.name())
                + ". Stage 0 is the cycle of the trigger.");
        opcodes.forEach((code, text) -> description.add("  Opcode " + code + ": " + text));
        return netlist.module(name, description);
    }

    /** Call it after {@link #build}. */
    public Optional<UserModule> userModule(String name) {
        return unbuildable.isEmpty()
                ? Optional.empty()
                : Optional.of(new UserModule(
                        name,
                        unit.name(),
                        unbuildable,
                        userPins.list(),
                        Templates.fill("user.v", Map.of("name", name, "pins", userPins.list(), "delays", userDelays))));
    }

    private UnitPort port(UnitOperation operation, int operand) {
        return port(operation
                .portOf(operand)
                .orElseThrow(() -> refusal(operation, "its operand " + operand + " is bound to no port")));
    }

    private UnitPort port(String name) {
        return requireNonNull(ports.get(name));
    }

    private Nets.@Nullable Sink sink(String port) {
        return nets.sinks().get(place(port));
    }

    private Nets.Place place(String port) {
        return new Nets.Place(Nets.UnitKind.FUNCTION_UNIT, unit.name(), port);
    }

    private ConvoyException refusal(UnitOperation operation, String reason) {
        return new ConvoyException(
                "cannot build operation " + operation.name() + " of unit " + unit.name() + ": " + reason);
    }
}
