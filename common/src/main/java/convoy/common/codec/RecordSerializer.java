package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores a record as its number of components and then each of them. Kryo's own serializer for records stores no
 * count, so it cannot read one that has since gained a component. Its serializers that tolerate new fields assign them
 * one by one, which a record forbids.
 *
 * <p>The count covers the components of the record's first release. Later ones follow as {@link Additions}, and only
 * if they differ from their defaults, so a record that uses nothing new has the bytes that it always had.
 */
final class RecordSerializer extends Serializer<Object> {
    /** Set in the count if additions follow. No record has so many components, so 0.1.0 refuses such bytes. */
    private static final int HAS_ADDITIONS = 1 << 10;

    /** {@code original} takes the components of the first release. */
    private record Layout(
            RecordComponent[] components,
            Field[] fields,
            List<Serializer<Object>> serializers,
            Constructor<?> constructor,
            Constructor<?> original) {}

    private final Class<?> type;
    private final boolean checkNulls;
    private final Map<String, Boolean> additions;

    /** Found on first use, since a short compile touches few of the registered types. */
    private volatile @Nullable Layout layout;

    /** {@code additions} says of each added component whether it is required. */
    RecordSerializer(Class<?> type, boolean checkNulls, Map<String, Boolean> additions) {
        this.type = type;
        this.checkNulls = checkNulls;
        this.additions = Map.copyOf(additions);
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        try {
            Layout known = layout(kryo);
            int count = known.original().getParameterCount();
            List<Integer> set = additions.isEmpty() ? List.of() : setAdditions(known, value);
            output.writeVarInt(set.isEmpty() ? count : count | HAS_ADDITIONS, true);
            for (int i = 0; i < count; i++) {
                known.serializers().get(i).write(kryo, output, known.fields()[i].get(value));
            }
            if (!set.isEmpty()) {
                output.writeVarInt(set.size(), true);
                for (int i : set) {
                    String name = known.components()[i].getName();
                    String required = additions.getOrDefault(name, false) ? name : "";
                    Additions.write(
                            kryo, output, i, required, known.serializers().get(i), known.fields()[i].get(value));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot store " + type.getName(), e);
        }
    }

    /** The positions of the added components that differ from their defaults. */
    private static List<Integer> setAdditions(Layout known, Object value) throws ReflectiveOperationException {
        int count = known.original().getParameterCount();
        @Nullable Object[] values = valuesOf(known, value);
        @Nullable Object[] defaults = valuesOf(known, known.original().newInstance(Arrays.copyOf(values, count)));
        List<Integer> set = new ArrayList<>();
        for (int i = count; i < values.length; i++) {
            if (!Objects.deepEquals(values[i], defaults[i])) {
                set.add(i);
            }
        }
        return set;
    }

    private static @Nullable Object[] valuesOf(Layout known, Object value) throws IllegalAccessException {
        @Nullable Object[] values = new Object[known.fields().length];
        for (int i = 0; i < values.length; i++) {
            values[i] = known.fields()[i].get(value);
        }
        return values;
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> ignored) {
        try {
            Layout known = layout(kryo);
            int header = input.readVarInt(true);
            int count = header & ~HAS_ADDITIONS;
            if (count < 0 || count > known.fields().length) {
                throw CodecException.later(type.getSimpleName() + " is corrupt or comes from a later release");
            }
            @Nullable Object[] values = new Object[count];
            for (int i = 0; i < count; i++) {
                values[i] = known.serializers().get(i).read(kryo, input, known.fields()[i].getType());
                checkNull(known, i, values[i]);
            }
            Constructor<?> constructor = count == known.original().getParameterCount()
                    ? known.original()
                    : constructor(known.components(), count);
            Object value = constructor.newInstance(values);
            return header == count ? value : withAdditions(kryo, input, known, count, value);
        } catch (ReflectiveOperationException e) {
            throw new CodecException("its values do not make a " + type.getSimpleName(), e);
        }
    }

    private Object withAdditions(Kryo kryo, Input input, Layout known, int count, Object defaults)
            throws ReflectiveOperationException {
        @Nullable Object[] values = valuesOf(known, defaults);
        for (int left = input.readVarInt(true); left != 0; left--) {
            Additions.Frame frame = Additions.readFrame(input);
            int i = frame.position();
            if (i < count) {
                throw new CodecException(CodecException.CORRUPT);
            } else if (i < values.length) {
                values[i] = Additions.readValue(
                        kryo, input, frame, known.serializers().get(i), known.fields()[i].getType());
                checkNull(known, i, values[i]);
            } else if (frame.required().isEmpty()) {
                input.setPosition(frame.end());
            } else if (frame.required().matches("\\w{1,100}")) {
                throw CodecException.later("it needs " + type.getSimpleName() + "." + frame.required()
                        + ", which only a later release knows");
            } else {
                throw new CodecException(CodecException.CORRUPT);
            }
        }
        return known.constructor().newInstance(values);
    }

    private void checkNull(Layout known, int position, @Nullable Object value) {
        RecordComponent component = known.components()[position];
        if (checkNulls && value == null && !isNullable(component.getAnnotatedType())) {
            throw new CodecException(type.getSimpleName() + " lacks its " + component.getName());
        }
    }

    private static boolean isNullable(AnnotatedType declared) {
        return declared.isAnnotationPresent(Nullable.class);
    }

    private Layout layout(Kryo kryo) throws ReflectiveOperationException {
        Layout known = layout;
        if (known == null) {
            RecordComponent[] components = type.getRecordComponents();
            Field[] fields = new Field[components.length];
            List<Serializer<Object>> serializers = new ArrayList<>();
            for (int i = 0; i < components.length; i++) {
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
                serializers.add(Serializers.of(kryo, components[i].getGenericType()));
            }
            int original = components.length - additions.size();
            for (int i = original; i < components.length; i++) {
                if (!additions.containsKey(components[i].getName())) {
                    throw new NoSuchFieldException(additions.keySet() + " are not the last components");
                }
            }
            Constructor<?> whole = constructor(components, components.length);
            known = new Layout(
                    components,
                    fields,
                    serializers,
                    whole,
                    additions.isEmpty() ? whole : constructor(components, original));
            layout = known;
        }
        return known;
    }

    private Constructor<?> constructor(RecordComponent[] components, int count) throws NoSuchMethodException {
        Class<?>[] parameters = new Class<?>[count];
        for (int i = 0; i < count; i++) {
            parameters[i] = components[i].getType();
        }
        Constructor<?> constructor = type.getDeclaredConstructor(parameters);
        constructor.setAccessible(true);
        return constructor;
    }
}
