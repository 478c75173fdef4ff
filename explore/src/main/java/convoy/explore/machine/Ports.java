package convoy.explore.machine;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a machine's ports and their sockets. */
public final class Ports {
    private Ports() {}

    /** The function units, then the control unit with its special ports among the others. */
    public static List<FunctionUnit> units(Machine machine) {
        List<FunctionUnit> units = new ArrayList<>(machine.functionUnits());
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            FunctionUnit unit = control.unit();
            List<Port> ports = Stream.concat(unit.ports().stream(), control.specialPorts().stream())
                    .toList();
            units.add(new FunctionUnit(unit.name(), ports, unit.operations(), unit.addressSpace()));
        }
        return units;
    }

    /** The ports of each unit, register file and immediate unit, by its name. */
    public static Map<String, List<Port>> byOwner(Machine machine) {
        Map<String, List<Port>> owners = new LinkedHashMap<>();
        // Components of different kinds may have one name.
        BiConsumer<String, List<Port>> add = (name, ports) ->
                owners.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(ports);
        units(machine).forEach(unit -> add.accept(unit.name(), unit.ports()));
        machine.registerFiles().forEach(file -> add.accept(file.name(), file.ports()));
        machine.immediateUnits().forEach(unit -> add.accept(unit.name(), unit.ports()));
        return owners;
    }

    public static List<Port> all(Machine machine) {
        return byOwner(machine).values().stream().flatMap(List::stream).toList();
    }

    public static Stream<String> sockets(Port port) {
        return Stream.concat(Stream.ofNullable(port.inputSocket()), Stream.ofNullable(port.outputSocket()));
    }

    /** The sockets through which the ports are written, or those through which they are read. */
    public static List<String> sockets(List<Port> ports, Socket.Direction direction) {
        return ports.stream()
                .flatMap(port -> Stream.ofNullable(
                        direction == Socket.Direction.INPUT ? port.inputSocket() : port.outputSocket()))
                .distinct()
                .toList();
    }

    public static Set<String> socketsOn(Machine machine, String bus) {
        return machine.sockets().stream()
                .filter(socket -> socket.buses().contains(bus))
                .map(Socket::name)
                .collect(Collectors.toSet());
    }

    /** Whether an operation takes an operand or gives a result through the port. */
    public static boolean isBound(FunctionUnit unit, Port port) {
        return unit.operations().stream()
                .flatMap(operation -> operation.bindings().stream())
                .anyMatch(binding -> binding.port().equals(port.name()));
    }

    /** The port, attached to other sockets. A socket that maps to null is detached. */
    static Port rewired(Port port, String name, java.util.function.Function<String, @Nullable String> sockets) {
        String input = port.inputSocket();
        String output = port.outputSocket();
        return new Port(
                name,
                input == null ? null : sockets.apply(input),
                output == null ? null : sockets.apply(output),
                port.width(),
                port.triggers(),
                port.setsOpcode(),
                port.noRegister());
    }
}
