package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The framing of a component that its record gained after its first release: its position, its name if it is required,
 * and its length. A reader that does not know the component can thus skip it, or say what it lacks.
 */
final class Additions {
    /** {@code required} is empty for a component that may be skipped. Its value takes the bytes up to {@code end}. */
    record Frame(int position, String required, int end) {}

    private Additions() {}

    static void write(
            Kryo kryo,
            Output output,
            int position,
            String required,
            Serializer<Object> serializer,
            @Nullable Object value) {
        try (Output content = new Output(64, RecordCodec.MAX_BYTES)) {
            Object outer = NameSerializer.enterScope(kryo);
            serializer.write(kryo, content, value);
            NameSerializer.leaveScope(kryo, outer);
            byte[] name = required.getBytes(StandardCharsets.UTF_8);
            output.writeVarInt(position, true);
            output.writeVarInt(name.length, true);
            output.writeBytes(name);
            output.writeVarInt(content.position(), true);
            output.writeBytes(content.getBuffer(), 0, content.position());
        }
    }

    static Frame readFrame(Input input) {
        int position = input.readVarInt(true);
        String required = new String(input.readBytes(readLength(input)), StandardCharsets.UTF_8);
        int length = readLength(input);
        return new Frame(position, required, input.position() + length);
    }

    static @Nullable Object readValue(
            Kryo kryo, Input input, Frame frame, Serializer<Object> serializer, Class<?> type) {
        Object outer = NameSerializer.enterScope(kryo);
        Object value = serializer.read(kryo, input, type);
        NameSerializer.leaveScope(kryo, outer);
        if (input.position() != frame.end()) {
            throw new CodecException(CodecException.CORRUPT);
        }
        return value;
    }

    private static int readLength(Input input) {
        int length = input.readVarInt(true);
        if (length < 0 || length > input.limit() - input.position()) {
            throw new CodecException(CodecException.CORRUPT);
        }
        return length;
    }
}
