package convoy.common.codec;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How values of one declared type are stored. The declaration decides, so the bytes cannot ask for anything else. */
final class Shape {
    enum Kind {
        BOOLEAN,
        BYTE,
        SHORT,
        CHAR,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        ENUM,
        BYTES,
        ARRAY,
        LIST,
        RECORD
    }

    private static final Map<Class<?>, Kind> SIMPLE = Map.ofEntries(
            Map.entry(boolean.class, Kind.BOOLEAN),
            Map.entry(Boolean.class, Kind.BOOLEAN),
            Map.entry(byte.class, Kind.BYTE),
            Map.entry(short.class, Kind.SHORT),
            Map.entry(char.class, Kind.CHAR),
            Map.entry(int.class, Kind.INT),
            Map.entry(Integer.class, Kind.INT),
            Map.entry(long.class, Kind.LONG),
            Map.entry(Long.class, Kind.LONG),
            Map.entry(float.class, Kind.FLOAT),
            Map.entry(double.class, Kind.DOUBLE),
            Map.entry(Double.class, Kind.DOUBLE),
            Map.entry(String.class, Kind.STRING),
            Map.entry(byte[].class, Kind.BYTES));

    final Kind kind;
    final Class<?> type;
    private final @Nullable Shape element;
    private final Map<String, Object> constants = new HashMap<>();

    private Shape(Kind kind, Class<?> type, @Nullable Shape element) {
        this.kind = kind;
        this.type = type;
        this.element = element;
        if (kind == Kind.ENUM) {
            for (Object constant : type.getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
        }
    }

    static Shape of(Type declared) {
        if (declared instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
            return new Shape(Kind.LIST, List.class, of(list.getActualTypeArguments()[0]));
        }
        if (declared instanceof Class<?> type) {
            Kind simple = SIMPLE.get(type);
            if (simple != null) {
                return new Shape(simple, type, null);
            } else if (type.isEnum()) {
                return new Shape(Kind.ENUM, type, null);
            } else if (type.isArray()) {
                return new Shape(Kind.ARRAY, type, of(type.getComponentType()));
            } else if (type.isRecord() || type.isInterface()) {
                return new Shape(Kind.RECORD, type, null);
            }
        }
        throw new IllegalArgumentException(declared.getTypeName() + " cannot be stored: use records, lists and arrays");
    }

    Shape element() {
        return requireNonNull(element);
    }

    Object constant(String name) {
        Object constant = constants.get(name);
        if (constant == null) {
            throw new CodecException("this release knows no " + type.getSimpleName() + " called " + name);
        }
        return constant;
    }
}
