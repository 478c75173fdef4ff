package convoy.common.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one value. A length is stored plus one, so that zero can stand for null. */
final class ValueOutput extends Output {
    private final Kryo kryo;

    /** Objects repeat a few unit and port names thousands of times, so a string is written out only once. */
    private final Map<String, Integer> strings = new HashMap<>();

    ValueOutput(Kryo kryo, int maxBytes) {
        super(256, maxBytes);
        this.kryo = kryo;
    }

    void writeValue(Shape shape, @Nullable Object value) {
        if (value == null) {
            writeByte(0);
            return;
        }
        switch (shape.kind) {
            case STRING -> writeText((String) value);
            case ENUM -> writeText(((Enum<?>) value).name());
            case BYTES -> writeCounted((byte[]) value);
            case ARRAY -> {
                int length = Array.getLength(value);
                writeVarInt(length + 1, true);
                for (int i = 0; i < length; i++) {
                    writeValue(shape.element(), Array.get(value, i));
                }
            }
            case LIST -> {
                List<?> list = (List<?>) value;
                writeVarInt(list.size() + 1, true);
                for (Object element : list) {
                    writeValue(shape.element(), requireNonNull(element, "a stored list may not hold null"));
                }
            }
            case RECORD -> kryo.writeClassAndObject(this, value);
            default -> writeScalar(shape, value);
        }
    }

    private void writeScalar(Shape shape, Object value) {
        if (!shape.type.isPrimitive()) {
            writeByte(1);
        }
        switch (shape.kind) {
            case BOOLEAN -> writeBoolean((Boolean) value);
            case BYTE -> writeByte((Byte) value);
            case SHORT -> writeShort((Short) value);
            case CHAR -> writeChar((Character) value);
            case INT -> writeVarInt((Integer) value, false);
            case LONG -> writeVarLong((Long) value, false);
            case FLOAT -> writeFloat((Float) value);
            default -> writeDouble((Double) value);
        }
    }

    private void writeText(String text) {
        Integer known = strings.putIfAbsent(text, strings.size() + 1);
        writeVarInt(known == null ? strings.size() : known, true);
        if (known == null) {
            writeCounted(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void writeCounted(byte[] bytes) {
        writeVarInt(bytes.length + 1, true);
        writeBytes(bytes);
    }
}
