package convoy.explore.machine;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine under change. An edit touches the parts that it is about, and {@link #finish} mends the references. */
final class Draft {
    final List<Bus> buses;
    final Map<String, Socket> sockets = new LinkedHashMap<>();
    final List<FunctionUnit> units;
    final List<RegisterFile> files;
    final List<ImmediateUnit> immediateUnits;
    final List<Template> templates;
    final List<String> immediateSlots;

    @Nullable
    ControlUnit control;

    private final Machine original;

    Draft(Machine machine) {
        original = machine;
        control = machine.controlUnit();
        buses = new ArrayList<>(machine.buses());
        machine.sockets().forEach(socket -> sockets.put(socket.name(), socket));
        units = new ArrayList<>(machine.functionUnits());
        files = new ArrayList<>(machine.registerFiles());
        immediateUnits = new ArrayList<>(machine.immediateUnits());
        templates = new ArrayList<>(machine.templates());
        immediateSlots = new ArrayList<>(machine.immediateSlots());
    }

    /** {@code name_2}, or the first such name with a greater number that is free. */
    static String freshName(String name, Collection<String> taken) {
        int number = 2;
        while (taken.contains(name + "_" + number)) {
            number++;
        }
        return name + "_" + number;
    }

    /** The name itself, or a fresh one if it is taken. */
    static String freeName(String name, Collection<String> taken) {
        return taken.contains(name) ? freshName(name, taken) : name;
    }

    /** Assembly tells units and files apart by their names alone. */
    List<String> componentNames() {
        List<String> names = new ArrayList<>();
        Stream.ofNullable(control).forEach(unit -> names.add(unit.unit().name()));
        units.forEach(unit -> names.add(unit.name()));
        files.forEach(file -> names.add(file.name()));
        immediateUnits.forEach(unit -> names.add(unit.name()));
        return names;
    }

    /** Templates name buses and immediate slots alike. */
    List<String> slotNames() {
        return Stream.concat(buses.stream().map(Bus::name), immediateSlots.stream())
                .toList();
    }

    List<String> busesCarrying(int width) {
        return buses.stream().filter(bus -> bus.width() >= width).map(Bus::name).toList();
    }

    /** The buses from which any of the ports is written, or onto which any is read. */
    List<String> busesOf(List<Port> ports, Socket.Direction direction) {
        return Ports.sockets(ports, direction).stream()
                .flatMap(name -> socket(name).buses().stream())
                .distinct()
                .toList();
    }

    /** Adds a socket on the buses, and returns a port on it for the owner to take. */
    Port newPort(String owner, String name, Socket.Direction direction, int width, List<String> on) {
        String socket = newSocket(owner + "_" + name, direction, on);
        boolean input = direction == Socket.Direction.INPUT;
        return new Port(name, input ? socket : null, input ? null : socket, width, false, false, false);
    }

    String newSocket(String name, Socket.Direction direction, List<String> on) {
        String free = freeName(name, sockets.keySet());
        sockets.put(free, new Socket(free, direction, on));
        return free;
    }

    /** Replaces the function unit or control unit of that name, or adds a function unit. */
    void put(FunctionUnit unit) {
        if (control != null && control.unit().name().equals(unit.name())) {
            control = new ControlUnit(
                    unit,
                    control.specialPorts(),
                    control.returnAddressPort(),
                    control.delaySlots(),
                    control.guardLatency());
        } else if (units.stream().anyMatch(each -> each.name().equals(unit.name()))) {
            units.replaceAll(each -> each.name().equals(unit.name()) ? unit : each);
        } else {
            units.add(unit);
        }
    }

    Socket socket(String name) {
        return requireNonNull(sockets.get(name));
    }

    void connect(String socket, Collection<String> added) {
        setBuses(
                socket,
                Stream.concat(socket(socket).buses().stream(), added.stream()).distinct());
    }

    void disconnect(Connection connection) {
        setBuses(
                connection.socket(),
                socket(connection.socket()).buses().stream().filter(bus -> !bus.equals(connection.bus())));
    }

    private void setBuses(String socket, Stream<String> names) {
        sockets.put(socket, new Socket(socket, socket(socket).direction(), names.toList()));
    }

    /** Adds a socket on the same buses, and returns its name. */
    String copySocket(String name) {
        return newSocket(name, socket(name).direction(), socket(name).buses());
    }

    void setPorts(RegisterFile file, List<Port> ports) {
        files.set(files.indexOf(file), copy(file, file.name(), file.size(), ports));
    }

    static RegisterFile copy(RegisterFile file, String name, int size, List<Port> ports) {
        return new RegisterFile(name, file.type(), size, file.width(), file.guardLatency(), ports, file.zeroRegister());
    }

    static Bus copy(Bus bus, String name, List<Guard> guards) {
        return new Bus(
                name,
                bus.width(),
                guards,
                bus.hasAlwaysTrueGuard(),
                bus.hasAlwaysFalseGuard(),
                bus.segments(),
                bus.immediateWidth(),
                bus.signExtendsImmediates());
    }

    /** Drops the guards, connections and bridges of what is gone, and the sockets that have no port. */
    Machine finish() {
        Set<String> busNames = buses.stream().map(Bus::name).collect(Collectors.toSet());
        for (Socket socket : List.copyOf(sockets.values())) {
            if (!busNames.containsAll(socket.buses())) {
                setBuses(socket.name(), socket.buses().stream().filter(busNames::contains));
            }
        }
        MachineIndex index = new MachineIndex(machine(List.of()));
        buses.replaceAll(bus -> copy(
                bus,
                bus.name(),
                bus.guards().stream().filter(guard -> exists(guard, index)).toList()));
        Set<@Nullable String> attached = new HashSet<>();
        for (Port port : Ports.all(index.machine())) {
            attached.add(port.inputSocket());
            attached.add(port.outputSocket());
        }
        sockets.keySet().retainAll(attached);
        return machine(original.bridges().stream()
                .filter(bridge -> busNames.contains(bridge.sourceBus()) && busNames.contains(bridge.destinationBus()))
                .toList());
    }

    private static boolean exists(Guard guard, MachineIndex index) {
        if (guard instanceof Guard.OfRegister register) {
            RegisterFile file = index.file(register.file());
            return file != null && register.index() < file.size();
        }
        Guard.OfPort port = (Guard.OfPort) guard;
        return index.port(port.unit(), port.port()) != null;
    }

    private Machine machine(List<Machine.Bridge> bridges) {
        return new Machine(
                original.flags(),
                List.copyOf(buses),
                List.copyOf(sockets.values()),
                bridges,
                List.copyOf(units),
                List.copyOf(files),
                original.addressSpaces(),
                control,
                List.copyOf(immediateUnits),
                List.copyOf(templates),
                List.copyOf(immediateSlots));
    }
}
