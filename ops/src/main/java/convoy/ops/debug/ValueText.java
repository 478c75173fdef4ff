package convoy.ops.debug;

import convoy.common.debug.SourceType;
import convoy.common.debug.SourceType.Kind;
import convoy.common.program.FunctionNames;
import convoy.common.program.Program;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a value on one line, as C would where it can. */
final class ValueText {
    private static final int MAX_ITEMS = 8;
    private static final int MAX_DEPTH = 2;
    private static final int MAX_CHARACTERS = 200;

    private final Values values;
    private final boolean hexadecimal;

    ValueText(Values values, boolean hexadecimal) {
        this.values = values;
        this.hexadecimal = hexadecimal;
    }

    String of(Value value) {
        return of(value, 0);
    }

    private String of(Value given, int depth) {
        Value value = values.referent(given);
        Optional<String> doubt = values.doubt(value);
        if (doubt.isPresent() && value instanceof Value.Stored at) {
            Value inMemory = new Value.Stored(at.type(), at.space(), at.address(), at.firstBit(), at.width(), true);
            return depth > 0 ? "?" : new Unavailable(doubt.get() + "; memory has " + of(inMemory, 1)).shown();
        }
        try {
            return text(value, depth);
        } catch (Unavailable e) {
            return depth > 0 ? "?" : e.shown();
        }
    }

    private String text(Value value, int depth) {
        if (value instanceof Value.Missing missing) {
            throw new Unavailable(missing.reason());
        }
        Type type = values.index.resolve(value.type());
        return switch (type.kind()) {
            case SIGNED, UNSIGNED -> integer(value);
            case SIGNED_CHAR, UNSIGNED_CHAR ->
                integer(value) + " '" + escape(values.number(value).intValue() & 0xFF, '\'') + "'";
            case BOOLEAN ->
                values.number(value).bitLength() > 1
                        ? integer(value)
                        : String.valueOf(values.number(value).testBit(0));
            case FLOAT -> FloatText.of(values.number(value), type.size(), type.name());
            case COMPLEX -> complex(value, type.size() / 2);
            case ENUM -> constant(value, type);
            case POINTER -> pointer(value, type.target());
            case ARRAY -> array(value, type, depth);
            case STRUCT, UNION -> {
                List<Value.Named> members = values.members(value);
                yield list(
                        members.size(),
                        depth,
                        i -> members.get(i).name() + " = " + of(members.get(i).value(), depth + 1));
            }
            default -> throw new Unavailable("the layout of " + type.name() + " is not known");
        };
    }

    private String integer(Value value) {
        BigInteger number = values.number(value);
        int width = value instanceof Value.Stored stored && stored.width() > 0
                ? stored.width()
                : (int) value.type().size() * Byte.SIZE;
        return hexadecimal ? "0x" + number.mod(BigInteger.ONE.shiftLeft(width)).toString(16) : number.toString();
    }

    private String complex(Value value, long partBytes) {
        Type part = Type.of(List.of(new SourceType(Kind.FLOAT, "float", partBytes, SourceType.NONE, List.of())), 0);
        return text(Values.part(value, part, 0), 0) + " + " + text(Values.part(value, part, partBytes), 0) + "i";
    }

    private String constant(Value value, Type type) {
        long number = values.number(value).longValue();
        return type.shape.members().stream()
                .filter(constant -> constant.value() == number)
                .map(SourceType.Member::name)
                .findFirst()
                .orElseGet(() -> integer(value));
    }

    private String pointer(Value value, Type target) {
        long address = values.number(value).longValue();
        String text = Addresses.hex(address);
        if (target.bare().kind() == Kind.FUNCTION && address > 0 && address < values.index.length()) {
            Program.CodeLabel procedure = values.index.procedureAt((int) address);
            return procedure.address() == address ? text + " <" + FunctionNames.readable(procedure.name()) + ">" : text;
        }
        String string = target.isCharacter() ? string(value, Long.MAX_VALUE) : null;
        return string == null ? text : text + " " + string;
    }

    private String array(Value value, Type type, int depth) {
        long length = type.length();
        if (length < 0) {
            throw new Unavailable("the array's length is not known");
        }
        // The elements of a uint8_t[] are numbers, and a zero among them ends nothing.
        String string = type.target().name().matches("(\\w+ )*char")
                        && !type.target().name().contains("signed")
                ? string(value, length)
                : null;
        return string != null ? string : list(length, depth, i -> of(values.element(value, i), depth + 1));
    }

    private static String list(long count, int depth, IntFunction<String> item) {
        return depth >= MAX_DEPTH
                ? "{...}"
                : IntStream.range(0, (int) Math.min(count, MAX_ITEMS))
                        .mapToObj(item)
                        .collect(Collectors.joining(", ", "{", count > MAX_ITEMS ? ", ...}" : "}"));
    }

    /** Up to the first zero. Null if not even one character can be read. */
    private @Nullable String string(Value base, long length) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < length; i++) {
            int character;
            try {
                character = values.number(values.element(base, i)).intValue() & 0xFF;
            } catch (Unavailable e) {
                return i == 0 ? null : text + "\"...";
            }
            if (character == 0 || i == MAX_CHARACTERS) {
                return text + (character == 0 ? "\"" : "\"...");
            }
            text.append(escape(character, '"'));
        }
        return text + "\"";
    }

    private static String escape(int character, char quote) {
        int named = "\n\t\r".indexOf(character);
        if (named >= 0) {
            return "\\" + "ntr".charAt(named);
        }
        if (character < ' ' || character > '~') {
            return String.format(Locale.ROOT, "\\%03o", character);
        }
        return (character == quote || character == '\\' ? "\\" : "") + (char) character;
    }
}
