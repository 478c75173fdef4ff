package convoy.explore.machine;

import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Removes connections, and the buses and ports that are left without a use. */
public final class Disconnection {
    private Disconnection() {}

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
