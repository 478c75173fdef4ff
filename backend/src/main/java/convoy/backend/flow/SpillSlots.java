package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Access;
import convoy.backend.plugin.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the frame's word slots hold as a sequence goes along, and the machine instructions that load and store them. */
final class SpillSlots {
    private final FrameLayout frame;
    private final Emitter emitter;
    private final Access access;
    private final Map<Integer, Value> contents = new TreeMap<>();
    private final Map<Integer, MachineInstr> lastStore = new HashMap<>();
    private final Map<Integer, List<MachineInstr>> loadsSinceStore = new HashMap<>();
    private int spillSlotsUsed;

    SpillSlots(FrameLayout frame, Emitter emitter) {
        this.frame = frame;
        this.emitter = emitter;
        Target target = emitter.machine.target;
        access = Access.plain(target.wordBytes(), target.wordBytes(), target.space(0), Access.Origin.UNKNOWN);
    }

    void enter(Value value) {
        if (value.entrySlot != Value.NOWHERE) {
            contents.put(value.entrySlot, value);
        }
    }

    @Nullable
    Value content(int slot) {
        return contents.get(slot);
    }

    boolean holds(int slot, Value value) {
        return contents.get(slot) == value;
    }

    boolean holdsAny(int slot, Predicate<Value> kind) {
        Value value = contents.get(slot);
        return value != null && kind.test(value);
    }

    /** A slot that holds the value, or -1. */
    int find(Value value) {
        for (Map.Entry<Integer, Value> entry : contents.entrySet()) {
            if (entry.getValue() == value) {
                return entry.getKey();
            }
        }
        return -1;
    }

    int copies(Value value) {
        return Collections.frequency(contents.values(), value);
    }

    int freeSpillSlot(Predicate<Value> wanted) {
        int slot = frame.firstSpillSlot();
        while (holdsAny(slot, wanted)) {
            slot++;
        }
        spillSlotsUsed = Math.max(spillSlotsUsed, slot - frame.firstSpillSlot() + 1);
        return slot;
    }

    int spillSlotsUsed() {
        return spillSlotsUsed;
    }

    void store(int slot, Value original, Value value, Value base) {
        MachineInstr store = emitter.run(
                requireNonNull(emitter.machine.store(access)), emitter.offset(base, frame.slotOffset(slot)), value);
        // A spill slot means nothing outside the superblock, so its store is free to move across exits.
        store.observable = slot < frame.firstSpillSlot();
        store.speculable = !store.observable;
        List<MachineInstr> earlier = new ArrayList<>(loadsSinceStore.getOrDefault(slot, List.of()));
        Optional.ofNullable(lastStore.put(slot, store)).ifPresent(earlier::add);
        earlier.forEach(instr -> store.follow(instr, MemoryOrder.gap(emitter.machine.target, instr, store)));
        loadsSinceStore.remove(slot);
        contents.put(slot, original);
    }

    Value load(Value original, Value base) {
        int slot = find(original);
        if (slot < 0) {
            throw new IllegalStateException(original + " is neither at hand nor on the stack");
        }
        MachineInstr load =
                emitter.run(requireNonNull(emitter.machine.load(access)), emitter.offset(base, frame.slotOffset(slot)));
        MachineInstr store = lastStore.get(slot);
        if (store != null) {
            load.follow(store, MemoryOrder.gap(emitter.machine.target, store, load));
        }
        loadsSinceStore.computeIfAbsent(slot, unused -> new ArrayList<>()).add(load);
        return load.outputs[0];
    }
}
