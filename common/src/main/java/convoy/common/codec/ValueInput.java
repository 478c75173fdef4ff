package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ValueOutput} wrote. No length is believed that the remaining bytes cannot back. */
final class ValueInput extends Input {
    private final Kryo kryo;
    private final List<String> strings = new ArrayList<>();

    ValueInput(Kryo kryo, byte[] bytes) {
        super(bytes);
        this.kryo = kryo;
    }

    @Nullable
    Object readValue(Shape shape) {
        if (!shape.type.isPrimitive()) {
            if (readByte() == 0) {
                return null;
            }
            position--;
        }
        return switch (shape.kind) {
            case STRING -> readText();
            case ENUM -> shape.constant(readText());
            case BYTES -> readBytes(readLength());
            case ARRAY -> readArray(shape.element(), shape.element().type);
            case LIST -> List.of((Object[]) readArray(shape.element(), Object.class));
            case RECORD -> readRecord(shape.type);
            default -> readScalar(shape);
        };
    }

    private Object readScalar(Shape shape) {
        if (!shape.type.isPrimitive()) {
            skip(1);
        }
        return switch (shape.kind) {
            case BOOLEAN -> readBoolean();
            case BYTE -> readByte();
            case SHORT -> readShort();
            case CHAR -> readChar();
            case INT -> readVarInt(false);
            case LONG -> readVarLong(false);
            case FLOAT -> readFloat();
            default -> readDouble();
        };
    }

    private Object readArray(Shape element, Class<?> elementType) {
        int length = readLength();
        Object array = Array.newInstance(elementType, length);
        for (int i = 0; i < length; i++) {
            Object value = readValue(element);
            if (array instanceof Object[] objects) {
                objects[i] = value;
            } else {
                Array.set(array, i, value);
            }
        }
        return array;
    }

    private Object readRecord(Class<?> expected) {
        Class<?> found = kryo.readClass(this).getType();
        Object value = kryo.readObject(this, found);
        if (value instanceof Superseded old && found != expected) {
            value = old.successor();
        }
        if (!expected.isInstance(value)) {
            throw new CodecException("found " + found.getSimpleName() + " in place of " + expected.getSimpleName());
        }
        return value;
    }

    private String readText() {
        int index = readVarInt(true) - 1;
        if (index == strings.size()) {
            strings.add(new String(readBytes(readLength()), StandardCharsets.UTF_8));
        }
        return strings.get(index);
    }

    private int readLength() {
        int length = readVarInt(true) - 1;
        if (length < 0 || length > limit - position) {
            throw new CodecException("it is cut short or corrupt");
        }
        return length;
    }
}
