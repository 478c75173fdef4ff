package convoy.common.codec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The record classes that a codec accepts, each with the number that stands for it in the bytes. */
public final class RecordIds {
    private final Map<Integer, Class<?>> types = new TreeMap<>();
    private final Map<Class<?>, Map<String, Boolean>> additions = new HashMap<>();
    private boolean checkNulls;

    /** Numbers the classes by their position. */
    static RecordIds inOrder(List<Class<?>> types) {
        RecordIds ids = new RecordIds();
        for (int id = 0; id < types.size(); id++) {
            ids.add(id, types.get(id));
        }
        return ids;
    }

    public RecordIds add(int id, Class<?> type) {
        if (id < 0 || types.containsValue(type) || types.putIfAbsent(id, type) != null) {
            throw new IllegalArgumentException("cannot register " + type.getName() + " as " + id + ": one is taken");
        }
        return this;
    }

    /**
     * Declares components that the record gained after its first release, and that a reader which does not know them
     * skips. These are declared here because reading annotations costs start-up time.
     */
    public RecordIds added(Class<?> type, String... components) {
        return gained(type, components, false);
    }

    /**
     * As {@link #added}, but a reader that does not know such a component refuses a record in which it differs from its
     * default. This is for all whose loss could give a wrong program or result.
     */
    public RecordIds required(Class<?> type, String... components) {
        return gained(type, components, true);
    }

    private RecordIds gained(Class<?> type, String[] components, boolean required) {
        additions.putIfAbsent(type, new HashMap<>());
        for (String component : components) {
            additionsOf(type).put(component, required);
        }
        return this;
    }

    /** Says of each added component whether it is required. */
    Map<String, Boolean> additionsOf(Class<?> type) {
        return additions.getOrDefault(type, Map.of());
    }

    /**
     * Refuses a null in a component that is not {@code @Nullable}. Reading annotations costs start-up time, so this is
     * for bytes that other processes wrote.
     */
    public RecordIds checkingNulls() {
        checkNulls = true;
        return this;
    }

    boolean checksNulls() {
        return checkNulls;
    }

    Map<Integer, Class<?>> types() {
        return types;
    }
}
