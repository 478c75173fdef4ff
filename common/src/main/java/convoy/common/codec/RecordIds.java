package convoy.common.codec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The record classes that a codec accepts, each with the number that stands for it in the bytes. */
public final class RecordIds {
    private final Map<Integer, Class<?>> types = new TreeMap<>();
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
