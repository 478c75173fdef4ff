package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Joins sockets to buses, and parts them. */
public final class Connections {
    private Connections() {}

    /** The connections that would join a socket, or the sockets of a port written as {@code UNIT.PORT}, to a bus. */
    public static List<Connection> between(Machine machine, String place, String bus) {
        PartNames.find(bus, machine.buses(), Bus::name, "bus");
        if (!place.contains(".")) {
            return List.of(new Connection(
                    PartNames.find(place, machine.sockets(), Socket::name, "socket")
                            .name(),
                    bus));
        }
        String[] names = place.split("\\.", 2);
        List<Port> ports = PartNames.find(
                        names[0], Ports.byOwner(machine).entrySet(), Map.Entry::getKey, "unit or register file")
                .getValue();
        Port port = PartNames.find(names[1], ports, Port::name, "port");
        if (Ports.sockets(port).findAny().isEmpty()) {
            throw new ConvoyException("the port " + place + " has no socket");
        }
        return Ports.sockets(port).map(socket -> new Connection(socket, bus)).toList();
    }

    public static Machine add(Machine machine, Collection<Connection> added) {
        Draft draft = new Draft(machine);
        for (Connection connection : added) {
            if (draft.socket(connection.socket()).direction() == Socket.Direction.UNCONNECTED) {
                throw new ConvoyException(
                        "the socket " + connection.socket() + " is on no bus, so it has no direction");
            }
            if (!draft.socket(connection.socket()).buses().contains(connection.bus())) {
                draft.connect(connection.socket(), List.of(connection.bus()));
            }
        }
        return draft.finish();
    }

    /** Also removes the buses and ports that are left without a use. */
    public static Machine remove(Machine machine, Collection<Connection> removed) {
        Set<Connection> kept = new HashSet<>(Connection.allOf(machine));
        removed.forEach(kept::remove);
        return keepOnly(machine, kept);
    }

    /** Removes all other connections, and the buses and ports that are left without a use. */
    public static Machine keepOnly(Machine machine, Set<Connection> kept) {
        Draft draft = new Draft(machine);
        Connection.allOf(machine).stream()
                .filter(connection -> !kept.contains(connection))
                .forEach(draft::disconnect);
        for (Bus bus : machine.buses()) {
            boolean driven = bus.immediateWidth() > 0 || joins(draft, bus, Socket.Direction.OUTPUT);
            if (!driven || !joins(draft, bus, Socket.Direction.INPUT)) {
                removeBus(draft, bus);
            }
        }
        Predicate<String> live = socket -> !draft.socket(socket).buses().isEmpty();
        for (RegisterFile file : machine.registerFiles()) {
            draft.setPorts(file, remaining(file.ports(), live, port -> false));
        }
        draft.immediateUnits.replaceAll(unit -> new ImmediateUnit(
                unit.name(),
                unit.size(),
                unit.width(),
                unit.signExtends(),
                remaining(unit.ports(), live, port -> false)));
        draft.units.replaceAll(unit -> new FunctionUnit(
                unit.name(),
                remaining(unit.ports(), live, port -> Ports.isBound(unit, port)),
                unit.operations(),
                unit.addressSpace()));
        return draft.finish();
    }

    private static boolean joins(Draft draft, Bus bus, Socket.Direction direction) {
        return draft.sockets.values().stream()
                .anyMatch(socket ->
                        socket.direction() == direction && socket.buses().contains(bus.name()));
    }

    /** The bits that the bus lent to long immediates stay in the instruction, as a slot of their own. */
    private static void removeBus(Draft draft, Bus bus) {
        draft.buses.remove(bus);
        List.copyOf(draft.sockets.keySet()).forEach(socket -> draft.disconnect(new Connection(socket, bus.name())));
        if (draft.templates.stream()
                .flatMap(template -> template.slots().stream())
                .anyMatch(slot -> slot.name().equals(bus.name()))) {
            draft.immediateSlots.add(bus.name());
        }
    }

    private static List<Port> remaining(List<Port> ports, Predicate<String> live, Predicate<Port> needed) {
        return ports.stream()
                .map(port -> Ports.rewired(port, port.name(), socket -> live.test(socket) ? socket : null))
                .filter(port ->
                        needed.test(port) || Ports.sockets(port).findAny().isPresent())
                .toList();
    }
}
