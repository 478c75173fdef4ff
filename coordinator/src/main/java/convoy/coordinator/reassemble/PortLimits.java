package convoy.coordinator.reassemble;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.LocalNames;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * How much of each address space a program can use. A port drops the bits of an address that it has no room for, so the
 * narrowest one through which the program sends addresses ends the space. Ports that it never uses do not count.
 */
final class PortLimits {
    private static final Pattern RELATIVE = Pattern.compile("(jump|call|b(eq|ne|(gt|ge|lt|le)u?|n?z1?))r");

    private record Limit(String port, int bits) {}

    private final Machine machine;
    private final MachineIndex index;
    private final OperationSet operations;
    private final Map<String, Limit> bySpace = new HashMap<>();

    PortLimits(Machine machine, OperationSet operations, List<Definition> procedures) {
        this.machine = machine;
        this.index = new MachineIndex(machine);
        this.operations = operations;
        for (Definition procedure : procedures) {
            Set<Terminal.UnitPort> written = new LinkedHashSet<>();
            for (Instruction instruction : procedure.instructions()) {
                for (Move move : instruction.moves()) {
                    if (move.destination() instanceof Terminal.UnitPort port) {
                        written.add(port);
                    }
                }
            }
            written.forEach(port -> noteWrite(procedure, port));
        }
    }

    private void noteWrite(Definition procedure, Terminal.UnitPort target) {
        FunctionUnit unit = index.unit(target.unit());
        String name = target.operation();
        if (unit != null && index.isReturnAddress(target.unit(), target.port())) {
            limit(unit, target.port());
        } else if (unit != null && name != null) {
            operations.find(name).ifPresent(operation -> noteTrigger(procedure, unit, operation));
        }
    }

    private void noteTrigger(Definition procedure, FunctionUnit unit, Operation operation) {
        boolean transfers = index.isControlUnit(unit.name())
                && (operation.has(Operation.Property.BRANCH) || operation.has(Operation.Property.CALL));
        int inputs = operation.inputs().size();
        for (int operand = 1; operand <= inputs; operand++) {
            int number = operand;
            String port = unit.operation(operation.name())
                    .flatMap(bound -> bound.portOf(number))
                    .orElse("");
            boolean target = transfers && operand == inputs;
            if (target && RELATIVE.matcher(operation.name()).matches()) {
                checkDistances(procedure, unit, port);
            } else if (target || operation.inputs().get(operand - 1).isAddress()) {
                limit(unit, port);
            }
        }
        if (transfers && operation.has(Operation.Property.CALL)) {
            index.ports(unit.name()).stream()
                    .filter(port -> index.isReturnAddress(unit.name(), port.name()))
                    .forEach(port -> limit(unit, port.name()));
        }
    }

    private void limit(FunctionUnit unit, String portName) {
        Port port = index.port(unit.name(), portName);
        String name = unit.addressSpace();
        AddressSpace space = name == null ? null : machine.addressSpace(name).orElse(null);
        if (port != null && space != null && port.width() < neededBits(space)) {
            bySpace.merge(
                    space.name(),
                    new Limit(unit.name() + "." + portName, port.width()),
                    (a, b) -> b.bits < a.bits ? b : a);
        }
    }

    /** A relative branch stays within its procedure, and its port holds a signed distance. */
    private void checkDistances(Definition procedure, FunctionUnit unit, String portName) {
        Port port = index.port(unit.name(), portName);
        int needed = Relocator.bitsOf(procedure.size() - 1) + 1;
        if (port != null && port.width() < needed) {
            throw new CodeTooLarge(
                    "the function '" + LocalNames.unqualified(procedure.name()) + "' has "
                            + procedure.size() + " instructions, too many for relative branches through the "
                            + port.width()
                            + " bits of port " + unit.name() + "." + portName,
                    "make the port " + needed + " bits wide");
        }
    }

    private int neededBits(AddressSpace space) {
        return Math.min(space.addressBits(), machine.wordBits());
    }

    /** The space, up to the last address that the program's ports reach. */
    AddressSpace reachable(AddressSpace space) {
        Limit limit = bySpace.get(space.name());
        return limit == null
                ? space
                : new AddressSpace(
                        space.name(),
                        space.width(),
                        space.minAddress(),
                        (1L << limit.bits) - 1,
                        space.shared(),
                        space.ids());
    }

    /** What to change for a space to hold more. */
    String remedy(AddressSpace space) {
        Limit limit = bySpace.get(space.name());
        return limit == null
                ? "raise the space's max-address"
                : "widen port " + limit.port + ", whose " + limit.bits + " bits reach no further than address "
                        + reachable(space).maxAddress();
    }

    /** Lays out a space, and adds to a refusal the port that has cut the space short, if one has. */
    <T> T explaining(AddressSpace space, Supplier<T> layout) {
        try {
            return layout.get();
        } catch (ConvoyException e) {
            throw bySpace.containsKey(space.name())
                    ? new ConvoyException(e.getMessage() + ". To use all of the space, " + remedy(space), e)
                    : e;
        }
    }
}
