package convoy.hardware.encoding;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.hardware.encoding.BinaryEncoding.PortKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What lies behind each socket, in the order of an ADF file. */
final class SocketPorts {
    /**
     * A register file's port, a plain port, or a port together with one operation that it starts.
     *
     * @param registers how many the index chooses from
     */
    record Target(
            PortKind kind,
            String unit,
            String port,
            @Nullable String operation,
            int registers) {
        int indexWidth() {
            return Code.indexWidth(registers);
        }
    }

    private final Map<String, List<Target>> targets = new HashMap<>();

    SocketPorts(Machine machine) {
        machine.functionUnits().forEach(unit -> addUnit(unit, unit.ports()));
        machine.registerFiles()
                .forEach(file -> addRegisters(PortKind.REGISTER_FILE, file.name(), file.ports(), file.size()));
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            addUnit(control.unit(), control.unit().ports());
            addUnit(control.unit(), control.specialPorts());
        }
        machine.immediateUnits()
                .forEach(unit -> addRegisters(PortKind.IMMEDIATE_UNIT, unit.name(), unit.ports(), unit.size()));
    }

    List<Target> of(String socket) {
        return targets.getOrDefault(socket, List.of());
    }

    private void addUnit(FunctionUnit unit, List<Port> ports) {
        for (Port port : ports) {
            Target plain = new Target(PortKind.FUNCTION_UNIT, unit.name(), port.name(), null, 1);
            add(port.outputSocket(), plain);
            if (!port.setsOpcode() && !(port.triggers() && unit.operations().size() == 1)) {
                add(port.inputSocket(), plain);
                continue;
            }
            unit.operations().stream()
                    .map(UnitOperation::name)
                    .sorted()
                    .forEach(
                            name -> add(port.inputSocket(), new Target(plain.kind, unit.name(), port.name(), name, 1)));
        }
    }

    private void addRegisters(PortKind kind, String unit, List<Port> ports, int size) {
        for (Port port : ports) {
            Target target = new Target(kind, unit, port.name(), null, size);
            add(port.inputSocket(), target);
            add(port.outputSocket(), target);
        }
    }

    private void add(@Nullable String socket, Target target) {
        if (socket != null) {
            targets.computeIfAbsent(socket, unused -> new ArrayList<>()).add(target);
        }
    }
}
