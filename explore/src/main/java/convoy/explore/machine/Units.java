package convoy.explore.machine;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Adds and removes function units. */
public final class Units {
    private Units() {}

    /** Adds a unit on the buses of the unit that is most like it, or else on those of an ALU. */
    public static Machine add(Machine machine, OperationSet known, String name, List<Operations.Wanted> operations) {
        PartNames.requireFree(name, new Draft(machine).componentNames());
        if (operations.isEmpty()) {
            throw new ConvoyException("a unit needs at least one operation");
        }
        UnitBuilder builder = new UnitBuilder(machine, known, new FunctionUnit(name, List.of(), List.of(), null));
        operations.forEach(builder::add);
        return builder.finish();
    }

    /** The name, or the first like it that no unit or register file has. */
    public static String freeName(Machine machine, String name) {
        return Draft.freeName(name, new Draft(machine).componentNames());
    }

    /** Makes a unit that loads or stores do so in this address space. Any other unit stays as it is. */
    public static Machine useSpace(Machine machine, String name, String space) {
        Draft draft = new Draft(machine);
        draft.units.replaceAll(unit -> unit.name().equals(name) && unit.addressSpace() != null
                ? new FunctionUnit(name, unit.ports(), unit.operations(), space)
                : unit);
        return draft.finish();
    }

    /** Removes a function unit or an immediate unit, with its sockets and guards. */
    public static Machine remove(Machine machine, String name) {
        List<String> names = Stream.concat(
                        machine.functionUnits().stream().map(FunctionUnit::name),
                        machine.immediateUnits().stream().map(ImmediateUnit::name))
                .toList();
        PartNames.find(name, names, Function.identity(), "function unit or immediate unit");
        Draft draft = new Draft(machine);
        if (!draft.units.removeIf(unit -> unit.name().equals(name))) {
            Immediates.remove(draft, requireNonNull(new MachineIndex(machine).immediateUnit(name)));
        }
        return draft.finish();
    }

    /** The first of the units with the most operations that belong with this kind. For memory, only C's default space counts. */
    static Optional<FunctionUnit> mostlyOf(
            OperationKind kind, List<FunctionUnit> units, Machine machine, OperationSet known) {
        String space = machine.dataSpace(0).map(AddressSpace::name).orElse("");
        ToLongFunction<FunctionUnit> alike = unit -> unit.operations().stream()
                .flatMap(operation -> known.find(operation.name()).stream())
                .filter(operation -> OperationKind.of(operation, known).unit().equals(kind.unit()))
                .count();
        return units.stream()
                .filter(unit -> kind != OperationKind.MEMORY || space.equals(unit.addressSpace()))
                .filter(unit -> alike.applyAsLong(unit) > 0)
                .max(Comparator.comparingLong(alike));
    }
}
