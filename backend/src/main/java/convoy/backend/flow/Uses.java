package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Where in an order each value is read, and where it must be in a stack slot. Positions only move forward. */
final class Uses {
    static final int NEVER = Integer.MAX_VALUE;

    /** The exit at {@code position} needs the value in the slot. */
    record Store(int position, int slot) {}

    private final int[] first;
    private final int[] following;
    private final int[] positions;
    private final Map<Value, List<Store>> stores = new HashMap<>();

    /** By position, the guards that are set there: as soon as their value exists, and kept until its last use. */
    private final Map<Integer, List<Value>> earlyGuards = new HashMap<>();

    private final Map<Value, Integer> lastGuardUse = new LinkedHashMap<>();
    private final Set<Value> kept = new HashSet<>();

    Uses(List<MachineInstr> order, int valueCount, int guardRegisters) {
        planGuards(order, guardRegisters);
        first = new int[valueCount];
        Arrays.fill(first, -1);
        int capacity = order.stream()
                .mapToInt(instr -> instr.inputs.length + instr.demands.size() + 2)
                .sum();
        following = new int[capacity];
        positions = new int[capacity];
        int count = 0;
        for (int position = order.size() - 1; position >= 0; position--) {
            MachineInstr instr = order.get(position);
            for (Value input : instr.inputs) {
                note(input, position, count++);
            }
            for (MachineInstr.Demand demand : instr.demands) {
                note(demand.value(), position, count++);
            }
            if (instr.guard != null && !kept.contains(instr.guard)) {
                note(instr.guard, position, count++);
            }
            for (Value guard : guardsSetBefore(position)) {
                note(guard, position, count++);
            }
            for (MachineInstr.Demand store : instr.stores) {
                stores.computeIfAbsent(store.value(), unused -> new ArrayList<>())
                        .add(new Store(position, store.place()));
            }
        }
    }

    private void note(Value value, int position, int entry) {
        positions[entry] = position;
        following[entry] = first[value.id];
        first[value.id] = entry;
    }

    /** Keeps a guard in its register only if one stays free for every other guard that is needed meanwhile. */
    private void planGuards(List<MachineInstr> order, int guardRegisters) {
        Map<MachineInstr, Integer> positionOf = new HashMap<>();
        Map<Value, Integer> start = new HashMap<>();
        for (int position = 0; position < order.size(); position++) {
            MachineInstr instr = order.get(position);
            positionOf.put(instr, position);
            if (instr.guard != null) {
                Integer defined = positionOf.get(instr.guard.producer);
                start.putIfAbsent(instr.guard, defined == null ? position : defined + 1);
                lastGuardUse.put(instr.guard, position);
            }
        }
        int[] occupied = new int[order.size()];
        lastGuardUse.forEach((guard, end) -> {
            int from = requireNonNull(start.get(guard));
            boolean fits = true;
            for (int position = from; position <= end && fits; position++) {
                Value other = order.get(position).guard;
                fits = occupied[position] + (other != null && other != guard && !kept.contains(other) ? 1 : 0)
                        < guardRegisters;
            }
            if (fits) {
                kept.add(guard);
                earlyGuards.computeIfAbsent(from, unused -> new ArrayList<>()).add(guard);
                IntStream.rangeClosed(from, end).forEach(position -> occupied[position]++);
            }
        });
    }

    List<Value> guardsSetBefore(int position) {
        return earlyGuards.getOrDefault(position, List.of());
    }

    /** The first position from the given one at which the value must be at hand. */
    int next(Value value, int from) {
        int entry = first[value.id];
        while (entry >= 0 && positions[entry] < from) {
            entry = following[entry];
        }
        return entry < 0 ? NEVER : positions[entry];
    }

    /** Forgets the uses before a position, which keeps {@link #next} quick. */
    void advance(Value value, int position) {
        while (first[value.id] >= 0 && positions[first[value.id]] < position) {
            first[value.id] = following[first[value.id]];
        }
    }

    /** Marks one use at the position as done. */
    void consume(Value value, int position) {
        advance(value, position);
        first[value.id] = following[first[value.id]];
    }

    /** The slots that exits need the value in, last exit first. */
    List<Store> storesOf(Value value) {
        return stores.getOrDefault(value, List.of());
    }
}
