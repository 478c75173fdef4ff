package convoy.backend.text;

import convoy.common.program.Move;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flags and {@code key=value} pairs in a line's brackets. Reading one takes it away, so that what is left over can
 * be refused. A fault is an {@link IllegalArgumentException}, to which the parser adds the line.
 */
final class Attributes {
    private final Map<String, @Nullable String> values = new LinkedHashMap<>();

    static Attributes parse(String text) {
        Attributes attributes = new Attributes();
        for (String word : split(text.strip(), "\\s+")) {
            String[] parts = word.split("=", 2);
            if (attributes.values.containsKey(parts[0])) {
                throw new IllegalArgumentException("'" + parts[0] + "' is given twice");
            }
            attributes.values.put(parts[0], parts.length == 2 ? parts[1] : null);
        }
        return attributes;
    }

    static List<String> split(String text, String separator) {
        return text.isEmpty() ? List.of() : List.of(text.split(separator, -1));
    }

    /** The halves of {@code first:second}. */
    static List<String> pair(String text) {
        int colon = text.lastIndexOf(':');
        if (colon < 0) {
            throw new IllegalArgumentException("'" + text + "' needs two parts with a colon between them");
        }
        return List.of(text.substring(0, colon), text.substring(colon + 1));
    }

    Attributes flag(String key, boolean set) {
        if (set) {
            values.put(key, null);
        }
        return this;
    }

    Attributes put(String key, Object value) {
        values.put(key, value.toString());
        return this;
    }

    /** Leaves out a value that reads as the usual one. */
    Attributes put(String key, Object value, Object usual) {
        return value.toString().equals(usual.toString()) ? this : put(key, value);
    }

    Attributes putList(String key, Collection<?> items) {
        return put(key, join(items), "");
    }

    static String join(Collection<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    Attributes putLine(Move.@Nullable SourceLine line) {
        return line == null
                ? this
                : putList("line", line.frames().stream().map(Attributes::frame).toList());
    }

    /** {@code file:line}, and then {@code :function:scope:symbol} as far as they are known. */
    private static String frame(Move.SourceLine line) {
        boolean scoped = line.scope() != 0 || !line.symbol().isEmpty();
        return Escapes.escape(line.file(), "/-") + ":" + line.line()
                + (scoped || !line.function().isEmpty() ? ":" + Escapes.escape(line.function(), "") : "")
                + (scoped ? ":" + line.scope() : "")
                + (line.symbol().isEmpty() ? "" : ":" + Escapes.escape(line.symbol(), ""));
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    boolean takeFlag(String key) {
        boolean set = has(key);
        if (values.remove(key) != null) {
            throw new IllegalArgumentException("'" + key + "' takes no value");
        }
        return set;
    }

    String take(String key) {
        String value = values.remove(key);
        if (value == null) {
            throw new IllegalArgumentException("'" + key + "' needs a value");
        }
        return value;
    }

    <T> T take(String key, Function<String, T> reader, T usual) {
        return has(key) ? reader.apply(take(key)) : usual;
    }

    int takeInt(String key, int usual) {
        return take(key, Integer::parseInt, usual);
    }

    <T> List<T> takeList(String key, Function<String, T> reader) {
        return has(key) ? split(take(key), ",").stream().map(reader).toList() : List.of();
    }

    int[] takeInts(String key) {
        return takeList(key, Integer::valueOf).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    Move.@Nullable SourceLine takeLine() {
        Move.SourceLine line = null;
        List<String> frames = takeList("line", text -> text);
        for (int i = frames.size() - 1; i >= 0; i--) {
            String frame = frames.get(i);
            List<String> parts = split(frame, ":");
            if (parts.size() < 2 || parts.size() > 5) {
                throw new IllegalArgumentException("'" + frame + "' is not file:line[:function[:scope[:symbol]]]");
            }
            line = new Move.SourceLine(
                    Escapes.unescape(parts.get(0)),
                    Integer.parseInt(parts.get(1)),
                    parts.size() > 2 ? Escapes.unescape(parts.get(2)) : "",
                    parts.size() > 3 ? Integer.parseInt(parts.get(3)) : 0,
                    line,
                    parts.size() > 4 ? Escapes.unescape(parts.get(4)) : "");
        }
        return line;
    }

    /** The constant of an enumeration whose name is the word, in any case. */
    static <T extends Enum<T>> T oneOf(T[] constants, String word, String what) {
        return Stream.of(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + word + "' is no " + what));
    }

    void refuseRest() {
        if (!values.isEmpty()) {
            throw new IllegalArgumentException(
                    "'" + values.keySet().iterator().next() + "' is no attribute of this line");
        }
    }

    /** With a space in front, or empty. */
    @Override
    public String toString() {
        return values.isEmpty()
                ? ""
                : values.entrySet().stream()
                        .map(entry -> entry.getKey() + (entry.getValue() == null ? "" : "=" + entry.getValue()))
                        .collect(Collectors.joining(" ", " [", "]"));
    }
}
