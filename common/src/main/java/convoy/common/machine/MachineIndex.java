package convoy.common.machine;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a machine's components by name in constant time. The control unit counts as a unit. */
public final class MachineIndex {
    private final Machine machine;
    private final Map<String, FunctionUnit> units = new LinkedHashMap<>();
    private final Map<String, Map<String, Port>> ports = new HashMap<>();
    private final Map<String, Map<String, UnitOperation>> operations = new HashMap<>();
    private final Map<String, RegisterFile> files = new HashMap<>();
    private final Map<String, ImmediateUnit> immediateUnits = new HashMap<>();

    public MachineIndex(Machine machine) {
        this.machine = machine;
        for (FunctionUnit unit : machine.functionUnits()) {
            add(unit, List.of());
        }
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            add(control.unit(), control.specialPorts());
        }
        for (RegisterFile file : machine.registerFiles()) {
            files.put(file.name(), file);
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            immediateUnits.put(unit.name(), unit);
        }
    }

    private void add(FunctionUnit unit, List<Port> specialPorts) {
        Map<String, Port> unitPorts = new LinkedHashMap<>();
        for (Port port : unit.ports()) {
            unitPorts.put(port.name(), port);
        }
        for (Port port : specialPorts) {
            unitPorts.put(port.name(), port);
        }
        Map<String, UnitOperation> unitOperations = new HashMap<>();
        for (UnitOperation operation : unit.operations()) {
            unitOperations.put(operation.name(), operation);
        }
        units.put(unit.name(), unit);
        ports.put(unit.name(), unitPorts);
        operations.put(unit.name(), unitOperations);
    }

    public Machine machine() {
        return machine;
    }

    public Collection<FunctionUnit> units() {
        return units.values();
    }

    public @Nullable FunctionUnit unit(String name) {
        return units.get(name);
    }

    /** A unit's ports, special ones included. */
    public Collection<Port> ports(String unit) {
        return ports.getOrDefault(unit, Map.of()).values();
    }

    public @Nullable Port port(String unit, String name) {
        return ports.getOrDefault(unit, Map.of()).get(name);
    }

    public @Nullable UnitOperation operation(String unit, String name) {
        return operations.getOrDefault(unit, Map.of()).get(name);
    }

    public @Nullable RegisterFile file(String name) {
        return files.get(name);
    }

    public @Nullable ImmediateUnit immediateUnit(String name) {
        return immediateUnits.get(name);
    }

    public boolean isControlUnit(String unit) {
        ControlUnit control = machine.controlUnit();
        return control != null && control.unit().name().equals(unit);
    }

    public boolean isReturnAddress(String unit, String port) {
        ControlUnit control = machine.controlUnit();
        return control != null && isControlUnit(unit) && port.equals(control.returnAddressPort());
    }
}
