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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores a record as its number of components and then each of them. Kryo's own serializer for records stores no
 * count, so it cannot read one that has since gained a component. Its serializers that tolerate new fields assign them
 * one by one, which a record forbids.
 */
final class RecordSerializer extends Serializer<Object> {
    private record Layout(
            RecordComponent[] components,
            Field[] fields,
            List<Serializer<Object>> serializers,
            Constructor<?> constructor) {}

    private final Class<?> type;
    private final boolean checkNulls;

    /** Found on first use, since a short compile touches few of the registered types. */
    private volatile @Nullable Layout layout;

    RecordSerializer(Class<?> type, boolean checkNulls) {
        this.type = type;
        this.checkNulls = checkNulls;
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        try {
            Layout known = layout(kryo);
            output.writeVarInt(known.fields().length, true);
            for (int i = 0; i < known.fields().length; i++) {
                known.serializers().get(i).write(kryo, output, known.fields()[i].get(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot store " + type.getName(), e);
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> ignored) {
        try {
            Layout known = layout(kryo);
            int count = input.readVarInt(true);
            if (count < 0 || count > known.fields().length) {
                throw new CodecException(type.getSimpleName() + " is corrupt or comes from a later release");
            }
            @Nullable Object[] values = new Object[count];
            for (int i = 0; i < count; i++) {
                values[i] = known.serializers().get(i).read(kryo, input, known.fields()[i].getType());
                if (checkNulls && values[i] == null && !isNullable(known.components()[i].getAnnotatedType())) {
                    throw new CodecException(type.getSimpleName() + " lacks its " + known.components()[i].getName());
                }
            }
            boolean current = count == known.fields().length;
            return (current ? known.constructor() : constructor(known.components(), count)).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new CodecException("its values do not make a " + type.getSimpleName(), e);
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
            known = new Layout(components, fields, serializers, constructor(components, components.length));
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
