package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds operations to units and removes them. Names may be in either case. */
public final class Operations {
    /**
     * An operation to add.
     *
     * @param latency null for that of similar operations in the machine, or else the default of its kind
     */
    public record Wanted(String name, @Nullable Integer latency) {
        public Wanted(String name) {
            this(name, null);
        }
    }

    private Operations() {}

    /** Adds it to the unit that has the most operations like it and lacks this one. If there is none, to a new unit. */
    public static Machine add(Machine machine, OperationSet known, Wanted wanted) {
        Operation operation = definition(known, wanted.name());
        Optional<FunctionUnit> host = host(machine, known, operation);
        if (host.isPresent()) {
            return addTo(machine, known, host.get().name(), wanted);
        }
        OperationKind kind = OperationKind.of(operation, known);
        if (kind == OperationKind.CONTROL && machine.controlUnit() != null) {
            return addTo(machine, known, machine.controlUnit().unit().name(), wanted);
        }
        return Units.add(machine, known, Units.freeName(machine, kind.unit()), List.of(wanted));
    }

    /** Adds it to a function unit or the control unit, with the ports that the unit lacks for it. */
    public static Machine addTo(Machine machine, OperationSet known, String unit, Wanted wanted) {
        return new UnitBuilder(machine, known, unit(machine, unit)).add(wanted).finish();
    }

    /** Removes it from every unit. */
    public static Machine remove(Machine machine, String operation) {
        List<String> hosts = unitsWith(machine, operation);
        if (hosts.isEmpty()) {
            throw new ConvoyException("no unit has the operation '" + operation + "'");
        }
        Machine result = machine;
        for (String unit : hosts) {
            result = removeFrom(result, unit, operation);
        }
        return result;
    }

    /** Also removes the ports that only this operation used, and a function unit that has no other. */
    public static Machine removeFrom(Machine machine, String unitName, String operation) {
        FunctionUnit unit = unit(machine, unitName);
        UnitOperation gone =
                PartNames.find(operation.toLowerCase(Locale.ROOT), unit.operations(), UnitOperation::name, "operation");
        List<UnitOperation> others =
                unit.operations().stream().filter(each -> !each.equals(gone)).toList();
        FunctionUnit smaller = new FunctionUnit(unit.name(), unit.ports(), others, unit.addressSpace());
        List<Port> ports = unit.ports().stream()
                .filter(port -> port.triggers() || Ports.isBound(smaller, port) || !Ports.isBound(unit, port))
                .toList();
        Draft draft = new Draft(machine);
        draft.put(new FunctionUnit(unit.name(), ports, others, unit.addressSpace()));
        draft.units.removeIf(each -> each.name().equals(unitName) && others.isEmpty());
        return draft.finish();
    }

    /** Adds or removes it until so many units have it. The last units lose it first. */
    public static Machine setCount(Machine machine, OperationSet known, String operation, int count) {
        List<String> hosts = unitsWith(machine, operation);
        Machine result = machine;
        for (int i = count; i < hosts.size(); i++) {
            result = removeFrom(result, hosts.get(i), operation);
        }
        for (int i = hosts.size(); i < count; i++) {
            result = add(result, known, new Wanted(operation));
        }
        return result;
    }

    public static List<String> unitsWith(Machine machine, String operation) {
        return Ports.units(machine).stream()
                .filter(unit ->
                        unit.operation(operation.toLowerCase(Locale.ROOT)).isPresent())
                .map(FunctionUnit::name)
                .toList();
    }

    /** Throws if the operation is unknown. */
    public static Operation definition(OperationSet known, String name) {
        return known.find(name.toLowerCase(Locale.ROOT))
                .orElseThrow(
                        () -> new ConvoyException(
                                "the operation '" + name
                                        + "' is unknown; check its spelling, or put its .opp file in the working directory or on TCE_OSAL_PATH"));
    }

    private static FunctionUnit unit(Machine machine, String name) {
        return PartNames.find(name, new MachineIndex(machine).units(), FunctionUnit::name, "unit");
    }

    /** Operations that share state must share a unit. */
    private static Optional<FunctionUnit> host(Machine machine, OperationSet known, Operation operation) {
        List<FunctionUnit> lacking = machine.functionUnits().stream()
                .filter(unit -> unit.operation(operation.name()).isEmpty())
                .toList();
        OperationKind kind = OperationKind.of(operation, known);
        return lacking.stream()
                .filter(unit -> operation.sharesStateWith().stream()
                        .anyMatch(other -> unit.operation(other).isPresent()))
                .findFirst()
                .or(() -> kind == OperationKind.OPAQUE
                        ? Optional.empty()
                        : Units.mostlyOf(kind, lacking, machine, known));
    }
}
