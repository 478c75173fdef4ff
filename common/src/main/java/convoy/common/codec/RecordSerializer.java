package convoy.common.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * Stores a record as its number of components and then each of them. Kryo's own serializer can read no record that has
 * gained a component, and its bytes depend on the classes of the lists.
 */
final class RecordSerializer extends Serializer<Object> {
    private record Layout(RecordComponent[] components, Field[] fields, Shape[] shapes, Constructor<?> constructor) {}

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
            Layout known = layout();
            output.writeVarInt(known.fields().length, true);
            for (int i = 0; i < known.fields().length; i++) {
                ((ValueOutput) output).writeValue(known.shapes()[i], known.fields()[i].get(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot store " + type.getName(), e);
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> ignored) {
        try {
            Layout known = layout();
            int count = input.readVarInt(true);
            if (count < 0 || count > known.shapes().length) {
                throw new CodecException(type.getSimpleName() + " is corrupt or comes from a later release");
            }
            @Nullable Object[] values = new Object[count];
            for (int i = 0; i < count; i++) {
                values[i] = ((ValueInput) input).readValue(known.shapes()[i]);
                if (checkNulls && values[i] == null && !isNullable(known.components()[i].getAnnotatedType())) {
                    throw new CodecException(type.getSimpleName() + " lacks its " + known.components()[i].getName());
                }
            }
            boolean current = count == known.shapes().length;
            return (current ? known.constructor() : constructor(known.components(), count)).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new CodecException("its values do not make a " + type.getSimpleName(), e);
        }
    }

    private static boolean isNullable(AnnotatedType declared) {
        return declared.isAnnotationPresent(Nullable.class);
    }

    private Layout layout() throws ReflectiveOperationException {
        Layout known = layout;
        if (known == null) {
            RecordComponent[] components = type.getRecordComponents();
            Field[] fields = new Field[components.length];
            Shape[] shapes = new Shape[components.length];
            for (int i = 0; i < components.length; i++) {
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
                shapes[i] = Shape.of(components[i].getGenericType());
            }
            known = new Layout(components, fields, shapes, constructor(components, components.length));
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
