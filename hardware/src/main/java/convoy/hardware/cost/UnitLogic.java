package convoy.hardware.cost;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.hardware.encoding.Code;
import convoy.hardware.gates.Mapping;
import convoy.hardware.netlist.GateLevel;
import convoy.hardware.netlist.Net;
import convoy.hardware.rtl.Core;
import convoy.hardware.unit.MemoryShape;
import convoy.hardware.unit.Nets;
import convoy.hardware.unit.UnitModule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a function unit, from the netlist that the Verilog generator makes of it.
 *
 * @param omitted the operations that Convoy has no logic for
 */
record UnitLogic(Mapping mapping, List<String> omitted) {
    private static final int MAX_CYCLES = 1024;
    private static final int MAX_REMEMBERED = 4096;
    private static final String NAME = "unit";
    private static final String CONNECTED = "socket";

    /**
     * All that a unit's logic depends on.
     *
     * @param alone a machine of just that unit, in which a port has a socket if it is on a bus
     */
    private record Key(Machine alone, OperationSet operations, int addressBits) {
        /** Hashing every part takes as long as the rest of a machine's cost, and the operations tell most units apart. */
        @Override
        public int hashCode() {
            int hash = 0;
            for (UnitOperation operation : unit().operations()) {
                hash = 31 * hash
                        + operation.name().hashCode()
                        + operation.writes().hashCode();
            }
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && alone.equals(key.alone)
                    && operations.equals(key.operations)
                    && addressBits == key.addressBits;
        }

        FunctionUnit unit() {
            ControlUnit control = alone.controlUnit();
            return control == null ? alone.functionUnits().get(0) : control.unit();
        }
    }

    /** The machines of a search have most of their units in common. */
    private static final Map<Key, UnitLogic> KNOWN = new ConcurrentHashMap<>();

    static UnitLogic of(
            Machine machine, FunctionUnit unit, OperationSet operations, Transport transport, int addressBits) {
        FunctionUnit plain =
                new FunctionUnit(NAME, plain(unit.ports(), transport), unit.operations(), unit.addressSpace());
        ControlUnit control = machine.controlUnit();
        ControlUnit own = control == null || !control.unit().equals(unit)
                ? null
                : new ControlUnit(
                        plain,
                        plain(control.specialPorts(), transport),
                        control.returnAddressPort(),
                        control.delaySlots(),
                        control.guardLatency());
        List<AddressSpace> spaces = machine.addressSpaces().stream()
                .filter(space -> space.name().equals(unit.addressSpace()))
                .toList();
        return of(new Key(
                alone(machine.flags(), plain, own, spaces), usedBy(unit, operations), own == null ? 1 : addressBits));
    }

    /** A unit whose ports are on buses if they name a socket. */
    static UnitLogic of(FunctionUnit unit, List<AddressSpace> spaces, OperationSet operations) {
        return of(new Key(alone(Set.of(Machine.Flag.LITTLE_ENDIAN), unit, null, spaces), usedBy(unit, operations), 1));
    }

    /** A unit stays the same when another gains an operation. */
    private static OperationSet usedBy(FunctionUnit unit, OperationSet operations) {
        return operations.custom().isEmpty()
                ? OperationSet.BASE
                : operations.neededFor(
                        unit.operations().stream().map(UnitOperation::name).toList());
    }

    private static UnitLogic of(Key key) {
        if (KNOWN.size() > MAX_REMEMBERED) {
            KNOWN.clear();
        }
        return KNOWN.computeIfAbsent(key, UnitLogic::build);
    }

    private static Machine alone(
            Set<Machine.Flag> flags, FunctionUnit unit, @Nullable ControlUnit control, List<AddressSpace> spaces) {
        List<FunctionUnit> units = control == null ? List.of(unit) : List.of();
        return new Machine(
                flags, List.of(), List.of(), List.of(), units, List.of(), spaces, control, List.of(), List.of(),
                List.of());
    }

    private static List<Port> plain(List<Port> ports, Transport transport) {
        return ports.stream()
                .map(port -> new Port(
                        port.name(),
                        transport.buses(port.inputSocket()).isEmpty() ? null : CONNECTED,
                        transport.buses(port.outputSocket()).isEmpty() ? null : CONNECTED,
                        port.width(),
                        port.triggers(),
                        port.setsOpcode(),
                        port.noRegister()))
                .toList();
    }

    private static UnitLogic build(Key key) {
        MachineIndex index = new MachineIndex(key.alone);
        FunctionUnit unit = index.units().iterator().next();
        List<String> names =
                unit.operations().stream().map(UnitOperation::name).sorted().toList();
        List<UnitOperation> defined = unit.operations().stream()
                .filter(each -> key.operations.find(each.name()).isPresent() && each.duration() <= MAX_CYCLES)
                .toList();
        Nets nets = new Nets(key.addressBits);
        Set<Net> onBuses = connect(index, unit.name(), names, nets);
        try {
            UnitModule module = new UnitModule(
                    index,
                    key.operations,
                    new FunctionUnit(unit.name(), unit.ports(), defined, unit.addressSpace()),
                    nets,
                    Core.DEFAULT_MEGAHERTZ);
            Map<String, MemoryShape> shapes = new HashMap<>();
            module.memoryNeeds().ifPresent(shape -> shapes.put(shape.space().name(), shape));
            Mapping mapping = Mapping.of(GateLevel.of(module.netlist(shapes), onBuses));
            Set<String> built = new HashSet<>();
            defined.forEach(each -> built.add(each.name()));
            module.userModule(NAME)
                    .ifPresent(user -> built.removeAll(user.reasons().keySet()));
            return new UnitLogic(
                    mapping,
                    names.stream().filter(name -> !built.contains(name)).toList());
        } catch (ConvoyException refused) {
            return new UnitLogic(Mapping.EMPTY, names);
        }
    }

    /** Makes the nets that the decoder and the interconnect would, and returns those that carry data. */
    private static Set<Net> connect(MachineIndex index, String unit, List<String> operations, Nets nets) {
        Map<String, Long> opcodes = new LinkedHashMap<>();
        operations.forEach(name -> opcodes.put(name, (long) opcodes.size()));
        Set<Net> onBuses = new HashSet<>();
        for (Port port : index.ports(unit)) {
            Nets.Place place = new Nets.Place(Nets.UnitKind.FUNCTION_UNIT, unit, port.name());
            if (port.inputSocket() != null) {
                Net data = nets.net(port.width(), port.name(), "data");
                Net opcode = port.triggers() && opcodes.size() > 1
                        ? nets.net(Code.indexWidth(opcodes.size()), "opcode")
                        : null;
                nets.sinks().put(place, new Nets.Sink(nets.net(1, port.name(), "load"), data, opcode, opcodes));
                onBuses.add(data);
            }
            if (port.outputSocket() != null) {
                Net value = nets.net(port.width(), port.name());
                nets.sources().put(place, new Nets.Source(value, null));
                onBuses.add(value);
            }
        }
        return onBuses;
    }

    Part part(String name) {
        Counts luts = Counts.NONE
                .plus(Term.FEWEST_LUT, mapping.fewestLuts())
                .plus(Term.SHALLOW_LUT, mapping.shallowLuts())
                .plus(Term.CARRY_LUT, mapping.carryOperands())
                .plus(Term.STORAGE_LUT, mapping.shiftRegisters());
        return new Part(Part.Kind.FUNCTION_UNIT, name, luts, mapping.flipFlops(), mapping.dsps());
    }
}
