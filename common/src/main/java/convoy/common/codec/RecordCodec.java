package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.KryoBufferUnderflowException;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe Kryo codec for a fixed set of records. Equal values give equal bytes.
 *
 * <p>A component may be a primitive or its box, a string, an enum, a registered record or an interface of such records, or an array or {@code List} of any of these. Of the arrays of primitives, only those of bytes, ints and longs are stored. Lists hold no nulls and come back immutable.
 *
 * <p>A record may gain components <em>at its end</em>. It keeps a constructor with its first release's parameters, which
 * supplies the defaults, and declares each new one with {@link RecordIds#added} or {@link RecordIds#required}. Earlier
 * and later releases then read each other's bytes. Enums are stored by name. For any other change, keep the old record
 * as {@link Superseded}, or raise the version: bytes of another version are refused.
 *
 * <p>Kryo's own serializers store the primitives, their arrays and lists. {@link RecordSerializer}, {@link NameSerializer} and {@link Serializers} each say why Kryo's counterpart will not do.
 */
public final class RecordCodec {
    public static final int MAX_BYTES = 512 << 20;

    private static final int MAX_DEPTH = 200;
    private static final short MAGIC = 0x5643;

    /** Kryo gives the ids below this one to primitives and strings. */
    private static final int FIRST_ID = 10;

    private final int version;
    private final Pool<Kryo> instances;

    /** The position of a type is its id, so add new ones at the end. Enums and arrays need not be listed. */
    public RecordCodec(int version, List<Class<?>> types) {
        this(version, RecordIds.inOrder(types));
    }

    public RecordCodec(int version, RecordIds ids) {
        this.version = version;
        List<Registration> registrations = new ArrayList<>();
        for (Map.Entry<Integer, Class<?>> entry : ids.types().entrySet()) {
            Class<?> type = entry.getValue();
            if (type.isRecord()) {
                registrations.add(new Registration(
                        type,
                        new RecordSerializer(type, ids.checksNulls(), ids.additionsOf(type)),
                        FIRST_ID + entry.getKey()));
            }
        }
        instances = new Pool<>(true, false) {
            @Override
            protected Kryo create() {
                Kryo kryo = new Kryo(new IdsOnly(), null);
                kryo.setRegistrationRequired(true);
                kryo.setMaxDepth(MAX_DEPTH);
                for (Registration registration : registrations) {
                    kryo.register(registration);
                }
                return kryo;
            }
        };
    }

    public byte[] encode(Object value) {
        Kryo kryo = instances.obtain();
        try (Output output = new Output(256, MAX_BYTES)) {
            output.writeShort(MAGIC);
            output.writeVarInt(version, true);
            kryo.writeObject(output, value, Serializers.of(kryo, value.getClass()));
            instances.free(kryo);
            return output.toBytes();
        }
    }

    /** Throws {@link CodecException} unless the bytes are exactly one value of the type. */
    public <T> T decode(byte[] bytes, Class<T> type) {
        Kryo kryo = instances.obtain();
        try (Input input = new Input(bytes)) {
            if (bytes.length > MAX_BYTES) {
                throw new CodecException("it is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            if (bytes.length < Short.BYTES || input.readShort() != MAGIC) {
                throw new CodecException("it is not a Convoy record");
            }
            int found = input.readVarInt(true);
            if (found != version) {
                String message = "it has format version " + found + ", and this release reads " + version;
                throw found > version ? CodecException.later(message) : new CodecException(message);
            }
            Object value = kryo.readObject(input, type, Serializers.of(kryo, type));
            if (value == null || !input.end()) {
                throw new CodecException("its length is wrong");
            }
            instances.free(kryo);
            return type.cast(value);
        } catch (RuntimeException e) {
            throw new CodecException("cannot read " + type.getSimpleName() + ": " + reason(e), e);
        }
    }

    /** A bad length or number shows as one of several exceptions, whose own messages say little. */
    private static String reason(RuntimeException e) {
        boolean explained = e instanceof CodecException || e.getClass() == KryoException.class;
        return explained ? String.valueOf(e.getMessage()) : CodecException.CORRUPT;
    }

    /** Kryo would load a class that the bytes name before it notices that the class is not registered. */
    private static final class IdsOnly extends DefaultClassResolver {
        @Override
        public @Nullable Registration readClass(Input input) {
            try {
                return super.readClass(input);
            } catch (KryoBufferUnderflowException e) {
                throw e;
            } catch (KryoException e) {
                throw CodecException.later("it holds a kind of record that this release does not know");
            }
        }

        @Override
        protected Registration readName(Input input) {
            throw new CodecException("it names a class instead of giving a registered id");
        }
    }
}
