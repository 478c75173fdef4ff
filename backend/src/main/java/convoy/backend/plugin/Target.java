package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A machine as the code generator sees it. Immutable. */
public final class Target {
    private final Machine machine;
    private final OperationSet operations;
    private final TargetTables tables;
    private final Map<String, List<Implementation>> byName = new HashMap<>();
    private final int wordBits;

    public Target(Machine machine, OperationSet operations, TargetTables tables) {
        this.machine = machine;
        this.operations = operations;
        this.tables = tables;
        this.wordBits = machine.wordBits();
        for (Implementation implementation : tables.implementations()) {
            byName.computeIfAbsent(implementation.operation(), unused -> new ArrayList<>())
                    .add(implementation);
        }
    }

    /** Every usable unit that has the operation. */
    public List<Implementation> implementations(String operation) {
        return byName.getOrDefault(operation, List.of());
    }

    /** The units that the compiler may choose for an operation, in an address space unless that is empty. */
    public List<Implementation> choices(String operation, String space) {
        List<Implementation> choices = new ArrayList<>();
        for (Implementation implementation : implementations(operation)) {
            if (implementation.fullWidth() && (space.isEmpty() || space.equals(implementation.space()))) {
                choices.add(implementation);
            }
        }
        return choices;
    }

    /** Why no unit that has the operation can run it. This derives the tables again, so it is for messages only. */
    public Optional<String> obstacle(String operation) {
        return operations.emulated().contains(operation)
                ? Optional.empty()
                : new TargetBuilder(machine, operations).obstacle(operation);
    }

    public boolean has(String operation) {
        return !choices(operation, "").isEmpty();
    }

    /** Whether the operation can be made conditional on every unit that has it. */
    public boolean canGuard(List<Implementation> choices, boolean inverted) {
        long transit = 0;
        for (int location : convention().transit()) {
            transit |= 1L << network().bankOf()[location];
        }
        for (Implementation choice : choices) {
            long last = network().banks()[choice.inputs()[choice.trigger()]].writeBuses() & guards().buses(inverted);
            if (!Reach.fromEverywhere(network(), tables.implementations(), immediates(), transit, last)) {
                return false;
            }
        }
        return !choices.isEmpty() && !guards().inPort();
    }

    /** The name of the address space behind C's {@code address_space(id)}. */
    public String space(int id) {
        return machine.dataSpace(id)
                .orElseThrow(() -> new ConvoyException("the machine has no address space with the numerical id " + id))
                .name();
    }

    public Machine machine() {
        return machine;
    }

    public OperationSet operations() {
        return operations;
    }

    public TargetTables tables() {
        return tables;
    }

    public Network network() {
        return tables.network();
    }

    public Immediates immediates() {
        return tables.immediates();
    }

    public Guards guards() {
        return tables.guards();
    }

    public Convention convention() {
        return tables.convention();
    }

    public int wordBits() {
        return wordBits;
    }

    public int wordBytes() {
        return wordBits / Byte.SIZE;
    }

    public int delaySlots() {
        return requireNonNull(machine.controlUnit()).delaySlots();
    }
}
