package convoy.explore.machine;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies units and register files. */
public final class Components {
    private Components() {}

    /** Makes {@code count} of the function unit or register file, each with sockets of its own on the same buses. */
    public static Machine setCopies(Machine machine, String name, int count) {
        Draft draft = new Draft(machine);
        FunctionUnit unit = new MachineIndex(machine).unit(name);
        RegisterFile file = new MachineIndex(machine).file(name);
        if (count == 0) {
            draft.units.remove(unit);
            draft.files.remove(file);
        }
        for (int made = 1; made < count; made++) {
            String copy = Draft.freshName(name, draft.componentNames());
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
}
