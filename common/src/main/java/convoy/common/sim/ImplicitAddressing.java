package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The loads and stores whose addresses a unit keeps itself, and advances by a stride after each access. */
final class ImplicitAddressing {
    private static final Pattern INITIALIZATION = Pattern.compile("i(ld|st)_init");
    private static final Pattern ACCESS = Pattern.compile("i(ldu?|st)\\d+(_ist\\d+)?");

    /** The operands have 32 bits, so a stride of -4 arrives as a large number and must wrap around. */
    private static final long ADDRESS_MASK = 0xFFFF_FFFFL;

    private static final class Cursor {
        long address;
        long stride;

        long next() {
            long current = address;
            address = (address + stride) & ADDRESS_MASK;
            return current;
        }
    }

    private final Map<String, Cursor> cursors = new HashMap<>();

    static boolean has(String operation) {
        return INITIALIZATION.matcher(operation).matches()
                || ACCESS.matcher(operation).matches();
    }

    /** Adds the operation's effects to {@code decoded}, and returns a step for its output if it has one. */
    List<MicroOp> decode(String operation, String unit, Memory memory, int[] inputs, OperationDecoder.Decoded decoded) {
        Matcher initialization = INITIALIZATION.matcher(operation);
        if (initialization.matches()) {
            Cursor cursor = cursor(initialization.group(1), unit);
            decoded.steps()
                    .add(MicroOp.act(
                            (address, stride, unused) -> {
                                cursor.address = address & ADDRESS_MASK;
                                cursor.stride = stride;
                                return 0;
                            },
                            inputs));
            return List.of();
        }
        List<MicroOp> outputs = new ArrayList<>();
        for (String part : operation.split("_", -1)) {
            MemoryOperation plain = requireNonNull(MemoryOperation.named(part.substring(1)));
            Computation access = plain.access(memory, 0);
            Cursor cursor = cursor(plain.stores() ? "st" : "ld", unit);
            (plain.stores() ? decoded.stores() : outputs)
                    .add(MicroOp.act((value, b, c) -> access.apply(cursor.next(), 0, value), inputs));
        }
        return outputs;
    }

    private Cursor cursor(String direction, String unit) {
        return cursors.computeIfAbsent(direction + " " + unit, unused -> new Cursor());
    }
}
