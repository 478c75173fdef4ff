package convoy.common;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers the values that were asked for last. Thread-safe: threads wait for each other only over the same key. */
public final class Recent<K, V> {
    private final int capacity;
    private final Map<K, Slot<V>> slots = new LinkedHashMap<>(16, 0.75f, true);

    public Recent(int capacity) {
        this.capacity = capacity;
    }

    /** A failure is not remembered, so the next caller tries for itself. */
    public V get(K key, Supplier<V> maker) {
        Slot<V> slot;
        synchronized (slots) {
            slot = slots.computeIfAbsent(key, absent -> new Slot<>());
            if (slots.size() > capacity) {
                slots.remove(slots.keySet().iterator().next());
            }
        }
        return slot.get(maker);
    }

    private static final class Slot<V> {
        private @Nullable V value;

        synchronized V get(Supplier<V> maker) {
            if (value == null) {
                value = maker.get();
            }
            return value;
        }
    }
}
