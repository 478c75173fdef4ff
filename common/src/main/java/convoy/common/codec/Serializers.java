package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a serializer by the declared type. Left to itself, Kryo goes by a value's class, so that the bytes of a list
 * would depend on who made it, and damaged bytes could put any registered class into it.
 */
final class Serializers {
    /** Kryo checks the lengths of these against the remaining bytes, which it does not do for every array. */
    private static final List<Class<?>> CHECKED_ARRAYS = List.of(byte[].class, int[].class, long[].class);

    private Serializers() {}

    /** The result writes null itself, unless the type is primitive. Every Kryo instance may use it. */
    @SuppressWarnings("unchecked") // Callers give it only values of the declared type.
    static Serializer<Object> of(Kryo kryo, Type declared) {
        return (Serializer<Object>) choose(kryo, declared);
    }

    private static Serializer<?> choose(Kryo kryo, Type declared) {
        if (declared instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
            return new Lists(kryo, list.getActualTypeArguments()[0], false);
        }
        if (declared instanceof Class<?> type) {
            if (type == String.class || type.isEnum()) {
                return new NameSerializer(type);
            } else if (type.isRecord() || type.isInterface()) {
                return new Subtypes(type);
            } else if (CHECKED_ARRAYS.contains(type)) {
                return kryo.getDefaultSerializer(type);
            } else if (type.isArray() && !type.componentType().isPrimitive()) {
                return new ObjectArrays(kryo, type.componentType());
            }
            // Kryo registers the primitives and their boxes itself.
            Registration scalar = kryo.getClassResolver().getRegistration(type);
            if (scalar != null) {
                return type.isPrimitive() ? scalar.getSerializer() : new Boxes(type);
            }
        }
        throw new IllegalArgumentException(declared.getTypeName() + " cannot be stored: use records, lists and arrays");
    }

    /** Kryo's format for collections, whatever the class of the list. */
    @SuppressWarnings("rawtypes") // In Kryo's signatures.
    private static final class Lists extends CollectionSerializer<List<Object>> {
        private final boolean holdsNulls;

        Lists(Kryo kryo, Type element, boolean holdsNulls) {
            this.holdsNulls = holdsNulls;
            setElementClass(Object.class, of(kryo, element));
            setElementsCanBeNull(holdsNulls);
        }

        /** The list grows as it is read, since nested lists could each claim all the remaining bytes. */
        @Override
        protected List<Object> create(Kryo kryo, Input input, Class<? extends List<Object>> type, int size) {
            if (size < 0) {
                throw new CodecException(CodecException.CORRUPT);
            }
            return new ArrayList<>();
        }

        @Override
        public @Nullable List<Object> read(Kryo kryo, Input input, Class<? extends List<Object>> type) {
            List<Object> list = super.read(kryo, input, type);
            return list == null || holdsNulls ? list : List.copyOf(list);
        }
    }

    /** Stored as lists. Kryo's serializer for these arrays allocates whatever length the bytes claim. */
    private static final class ObjectArrays extends Serializer<Object[]> {
        private final Class<?> element;
        private final Lists lists;

        ObjectArrays(Kryo kryo, Class<?> element) {
            super(true);
            this.element = element;
            this.lists = new Lists(kryo, element, true);
        }

        @Override
        public void write(Kryo kryo, Output output, Object @Nullable [] array) {
            kryo.writeObjectOrNull(output, array == null ? null : Arrays.asList(array), lists);
        }

        @Override
        public Object @Nullable [] read(Kryo kryo, Input input, Class<? extends Object[]> type) {
            List<?> list = kryo.readObjectOrNull(input, List.class, lists);
            return list == null ? null : list.toArray((Object[]) Array.newInstance(element, list.size()));
        }
    }

    /** A box has Kryo's mark for "not null" even in a list, where Kryo would leave it out. */
    private static final class Boxes extends Serializer<Object> {
        private final Class<?> box;

        Boxes(Class<?> box) {
            super(true);
            this.box = box;
        }

        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            kryo.writeObjectOrNull(output, value, box);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input, Class<?> ignored) {
            return kryo.readObjectOrNull(input, box);
        }
    }

    /** A record after its id, which must be that of the declared type or of a subtype. */
    private static final class Subtypes extends Serializer<Object> {
        private final Class<?> declared;

        Subtypes(Class<?> declared) {
            super(true);
            this.declared = declared;
        }

        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            kryo.writeClassAndObject(output, value);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input, Class<?> ignored) {
            Registration registration = kryo.readClass(input);
            if (registration == null) {
                return null;
            }
            Class<?> found = registration.getType();
            if (declared.isAssignableFrom(found)) {
                return kryo.readObject(input, found);
            }
            if (Superseded.class.isAssignableFrom(found)) {
                Object successor = ((Superseded) kryo.readObject(input, found)).successor();
                if (declared.isInstance(successor)) {
                    return successor;
                }
            }
            throw new CodecException("found " + found.getSimpleName() + " in place of " + declared.getSimpleName());
        }
    }
}
