package convoy.explore.machine;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Changes the number and the size of units and register files. */
public final class Components {
    private Components() {}

    /** Makes {@code count} of the function unit or register file, each with sockets of its own on the same buses. */
    public static Machine setCopies(Machine machine, String name, int count) {
        Draft draft = new Draft(machine);
        List<String> taken = new ArrayList<>();
        Ports.units(machine).forEach(unit -> taken.add(unit.name()));
        machine.registerFiles().forEach(file -> taken.add(file.name()));
        FunctionUnit unit = new MachineIndex(machine).unit(name);
        RegisterFile file = new MachineIndex(machine).file(name);
        if (count == 0) {
            draft.units.remove(unit);
            draft.files.remove(file);
        }
        for (int made = 1; made < count; made++) {
            String copy = Draft.freshName(name, taken);
            taken.add(copy);
            if (unit != null) {
                draft.units.add(
                        new FunctionUnit(copy, copyPorts(unit.ports(), draft), unit.operations(), unit.addressSpace()));
            }
            if (file != null) {
                draft.files.add(Draft.copy(file, copy, file.size(), copyPorts(file.ports(), draft)));
            }
        }
        return draft.finish();
    }

    private static List<Port> copyPorts(List<Port> ports, Draft draft) {
        Map<String, String> copies = new HashMap<>();
        return ports.stream()
                .map(port ->
                        Ports.rewired(port, port.name(), socket -> copies.computeIfAbsent(socket, draft::copySocket)))
                .toList();
    }

    public static Machine setRegisters(Machine machine, Predicate<RegisterFile> chosen, int size) {
        Draft draft = new Draft(machine);
        draft.files.replaceAll(file -> chosen.test(file) ? Draft.copy(file, file.name(), size, file.ports()) : file);
        return draft.finish();
    }

    /** Gives register files so many read or write ports. A port that goes leaves its buses to one that stays. */
    public static Machine setPorts(
            Machine machine, Predicate<RegisterFile> chosen, Socket.Direction direction, int count) {
        Draft draft = new Draft(machine);
        for (RegisterFile file : machine.registerFiles()) {
            List<String> sockets = Ports.sockets(file.ports(), direction);
            if (!chosen.test(file) || sockets.isEmpty()) {
                continue;
            }
            List<Port> ports = new ArrayList<>(file.ports());
            for (int i = sockets.size(); i < count; i++) {
                String model = sockets.get(i % sockets.size());
                Port port = ports.stream()
                        .filter(each -> Ports.sockets(each).anyMatch(model::equals))
                        .findFirst()
                        .orElseThrow();
                String name = Draft.freshName(
                        port.name(), ports.stream().map(Port::name).toList());
                ports.add(Ports.rewired(port, name, socket -> socket.equals(model) ? draft.copySocket(model) : null));
            }
            for (int i = count; i < sockets.size(); i++) {
                String gone = sockets.get(i);
                draft.connect(sockets.get(i % count), draft.socket(gone).buses());
                ports.replaceAll(
                        port -> Ports.rewired(port, port.name(), socket -> socket.equals(gone) ? null : socket));
            }
            ports.removeIf(port -> Ports.sockets(port).findAny().isEmpty());
            draft.setPorts(file, List.copyOf(ports));
        }
        return draft.finish();
    }
}
