package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.ObjectMap;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores a string, or an enum constant's name, as its number from 1, followed the first time by its text. Objects repeat
 * a few unit and port names thousands of times. Kryo's references would spare that too, but they go by identity, so
 * equal values would give different bytes.
 */
final class NameSerializer extends Serializer<Object> {
    private final Class<?> type;
    private final Map<String, Object> constants = new HashMap<>();

    /** The names so far in the value that is being written or read. */
    private static final class Seen {
        final Map<String, Integer> written = new HashMap<>();
        final List<String> read = new ArrayList<>();
    }

    NameSerializer(Class<?> type) {
        super(true);
        this.type = type;
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
        }
    }

    @Override
    public void write(Kryo kryo, Output output, @Nullable Object value) {
        if (value == null) {
            output.writeByte(Kryo.NULL);
            return;
        }
        String name = value instanceof Enum<?> constant ? constant.name() : (String) value;
        Map<String, Integer> numbers = seen(kryo).written;
        Integer known = numbers.putIfAbsent(name, numbers.size() + 1);
        output.writeVarInt(known == null ? numbers.size() : known, true);
        if (known == null) {
            byte[] text = name.getBytes(StandardCharsets.UTF_8);
            output.writeVarInt(text.length + 1, true);
            output.writeBytes(text);
        }
    }

    @Override
    public @Nullable Object read(Kryo kryo, Input input, Class<?> ignored) {
        int number = input.readVarInt(true);
        if (number == Kryo.NULL) {
            return null;
        }
        List<String> names = seen(kryo).read;
        if (number == names.size() + 1) {
            names.add(new String(input.readBytes(input.readVarInt(true) - 1), StandardCharsets.UTF_8));
        }
        String name = names.get(number - 1);
        Object value = type == String.class ? name : constants.get(name);
        if (value == null) {
            throw CodecException.later("this release knows no " + type.getSimpleName() + " called " + name);
        }
        return value;
    }

    /** Numbers names afresh, for a part that some readers skip. Returns what {@link #leaveScope} needs. */
    static Object enterScope(Kryo kryo) {
        Seen outer = seen(kryo);
        context(kryo).put(Seen.class, new Seen());
        return outer;
    }

    static void leaveScope(Kryo kryo, Object outer) {
        context(kryo).put(Seen.class, outer);
    }

    /** Kryo clears the graph context after each outermost value. */
    @SuppressWarnings("unchecked")
    private static ObjectMap<Object, Object> context(Kryo kryo) {
        return kryo.getGraphContext();
    }

    private static Seen seen(Kryo kryo) {
        ObjectMap<Object, Object> context = context(kryo);
        Seen seen = (Seen) context.get(Seen.class);
        if (seen == null) {
            seen = new Seen();
            context.put(Seen.class, seen);
        }
        return seen;
    }
}
