package convoy.backend.mir;

import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Immediates;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.OperationNames;
import convoy.backend.plugin.Target;
import convoy.common.operation.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the machine's operation for a generic one. One instance serves one thread. */
public final class InstructionInfo {
    /** The least rank of a number that no immediate can hold. */
    public static final int BUILT = 100;

    private static final int[] SWAPPED = {1, 0};

    public final Target target;
    public final OperationNames names;
    private final Map<String, Optional<MachineOp>> known = new HashMap<>();
    private final Map<Op, MachineOp> generic = new EnumMap<>(Op.class);

    public InstructionInfo(Target target) {
        this.target = target;
        this.names = OperationNames.of(target.machine());
        for (Op op : Op.values()) {
            String name = stem(op);
            MachineOp found = op == Op.GT || op == Op.GTU
                    ? comparison(name, name.replace("gt", "lt"))
                    : op.isArithmetic() && op != Op.SELECT ? named(names.word(name)) : null;
            if (found != null) {
                generic.put(op, found);
            }
        }
    }

    private static String stem(Op op) {
        return switch (op) {
            case OR -> "ior";
            case MULHU -> "mulhiu";
            default -> op.name().toLowerCase(Locale.ROOT);
        };
    }

    /** The name of the base operation for a generic one, whether or not the machine has it. */
    public String nameOf(Op op) {
        return names.word(stem(op));
    }

    /** An operation that the compiler may choose, or null. */
    public @Nullable MachineOp named(String name) {
        return inSpace(name, "");
    }

    public @Nullable MachineOp inSpace(String name, String space) {
        return known.computeIfAbsent(
                        space.isEmpty() ? name : name + "@" + space,
                        unused -> Optional.ofNullable(on(name, target.choices(name, space))))
                .orElse(null);
    }

    /** A comparison, on the units that have it and on those that have its mirror image. */
    public @Nullable MachineOp comparison(String name, String mirrored) {
        return either(names.word(name), names.word(mirrored), SWAPPED);
    }

    /** An operation together with another that does the same when its inputs are in the given order. */
    public @Nullable MachineOp either(String name, String other, int[] otherOrder) {
        return known.computeIfAbsent(name + "|" + other, unused -> {
                    List<MachineOp.Choice> choices = new ArrayList<>();
                    target.choices(name, "")
                            .forEach(each -> choices.add(new MachineOp.Choice(each, inOrder(otherOrder.length))));
                    target.choices(other, "").forEach(each -> choices.add(new MachineOp.Choice(each, otherOrder)));
                    return choices.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new MachineOp(name, choices, Effect.NONE, false));
                })
                .orElse(null);
    }

    /** How an operation was asked for: {@code name}, {@code name@space} or {@code name|mirrored}. Null after {@link #on}. */
    @SuppressWarnings("ReferenceEquality") // The builder tells operations apart by identity.
    public @Nullable String spellingOf(MachineOp operation) {
        return known.entrySet().stream()
                .filter(entry -> entry.getValue().orElse(null) == operation)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** The very operation that has a spelling, or null. Nodes are shared only if they have the same instance. */
    public @Nullable MachineOp spelled(String spelling) {
        String[] parts = spelling.split("[@|]", 2);
        return parts.length == 1
                ? named(spelling)
                : spelling.contains("|") ? either(parts[0], parts[1], SWAPPED) : inSpace(parts[0], parts[1]);
    }

    /** An operation on the given units, or null if there are none. */
    public @Nullable MachineOp on(String name, List<Implementation> units) {
        if (units.isEmpty()) {
            return null;
        }
        Operation definition = target.operations().find(name).orElseThrow();
        int inputs = definition.inputs().size();
        List<MachineOp.Choice> choices = new ArrayList<>();
        for (Implementation unit : units) {
            choices.add(new MachineOp.Choice(unit, inOrder(inputs)));
            for (int i = 0; i < inputs; i++) {
                for (int other : definition.inputs().get(i).swapsWith()) {
                    if (other - 1 > i && other <= inputs) {
                        int[] order = inOrder(inputs);
                        order[i] = other - 1;
                        order[other - 1] = i;
                        choices.add(new MachineOp.Choice(unit, order));
                    }
                }
            }
        }
        boolean memory =
                definition.has(Operation.Property.READS_MEMORY) || definition.has(Operation.Property.WRITES_MEMORY);
        boolean total = !target.operations().mayFail(definition);
        return new MachineOp(
                name, choices, !definition.isPure() ? Effect.ORDERED : total ? Effect.NONE : Effect.TRAPS, memory);
    }

    private static int[] inOrder(int count) {
        int[] order = new int[count];
        Arrays.setAll(order, i -> i);
        return order;
    }

    public boolean has(Op op) {
        return generic.containsKey(op);
    }

    public MachineOp of(Op op) {
        return requireNonNull(generic.get(op), op.name());
    }

    /** The operation that shifts by a fixed distance, or null. */
    public @Nullable MachineOp fixedShift(Op shift, long distance) {
        return named(names.fixedShift(shift.name().toLowerCase(Locale.ROOT), (int) distance));
    }

    public @Nullable MachineOp signExtension(long bits) {
        return named(names.signExtension((int) bits));
    }

    public @Nullable MachineOp load(Access access) {
        MachineOp exact = inSpace(names.load(access.bytes(), access.signed()), access.space());
        return exact != null || access.bytes() != target.wordBytes()
                ? exact
                : inSpace(names.load(access.bytes(), !access.signed()), access.space());
    }

    public @Nullable MachineOp store(Access access) {
        return inSpace(names.store(access.bytes()), access.space());
    }

    /** Whether a select can be done with a guarded move. */
    public boolean hasGuardedMoves() {
        return target.guards().writesIfTrue() || target.guards().writesIfFalse();
    }

    /** The operation that runs a legal node other than a select. */
    public MachineOp of(Node node) {
        return requireNonNull(find(node), node.op.name());
    }

    /** The one operation that does what a node does, or null. */
    public @Nullable MachineOp find(Node node) {
        return switch (node.op) {
            case MACHINE -> node.detail(MachineOp.class);
            case LOAD, STORE ->
                node.access().alignment() < node.access().bytes()
                        ? null
                        : node.op == Op.LOAD ? load(node.access()) : store(node.access());
            default -> generic.get(node.op);
        };
    }

    /** A rank for a number: 0 if every bus can carry it, 1 if some can, 2 as a long immediate, more if it must be built. */
    public int costOf(long value) {
        Immediates immediates = target.immediates();
        long buses = immediates.shortBuses(value, value);
        if (buses != 0) {
            return buses == immediates.shortBuses(0, 0) ? 0 : 1;
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(value);
        for (Immediates.LongForm form : immediates.longForms()) {
            if (form.range().covers(value, value, target.wordBits())) {
                return 1 + Math.max(1, Long.bitCount(form.buses()));
            }
        }
        return BUILT + bits;
    }
}
