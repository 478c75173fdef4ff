package convoy.common.machine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The resources and ports that a unit's operations occupy after their trigger, as far as they can collide. */
public final class Reservations {
    /** An item of the unit, by its position in {@link #items}, held in one cycle after the trigger. */
    public record Use(int item, int cycle) {}

    private final List<String> items = new ArrayList<>();
    private final Map<String, List<Use>> uses = new HashMap<>();

    public Reservations(FunctionUnit unit) {
        Map<String, BitSet> cyclesOfItem = new HashMap<>();
        Map<String, Map<String, BitSet>> tables = new LinkedHashMap<>();
        for (UnitOperation operation : unit.operations()) {
            Map<String, BitSet> table = table(operation);
            tables.put(operation.name(), table);
            table.forEach((item, cycles) ->
                    cyclesOfItem.computeIfAbsent(item, key -> new BitSet()).or(cycles));
        }
        tables.forEach((operation, table) -> {
            List<Use> contended = new ArrayList<>();
            table.forEach((item, cycles) -> {
                // What is always used at the same distance from the trigger cannot collide.
                if (requireNonNull(cyclesOfItem.get(item)).cardinality() > 1) {
                    if (!items.contains(item)) {
                        items.add(item);
                    }
                    cycles.stream().forEach(cycle -> contended.add(new Use(items.indexOf(item), cycle)));
                }
            });
            uses.put(operation, List.copyOf(contended));
        });
    }

    private static Map<String, BitSet> table(UnitOperation operation) {
        Map<String, BitSet> table = new TreeMap<>();
        for (UnitOperation.ResourceUse use : operation.resources()) {
            table.computeIfAbsent("resource " + use.resource(), key -> new BitSet())
                    .set(use.startCycle(), use.startCycle() + use.cycles());
        }
        for (List<UnitOperation.OperandUse> operands : List.of(operation.reads(), operation.writes())) {
            for (UnitOperation.OperandUse use : operands) {
                operation
                        .portOf(use.operand())
                        .ifPresent(port -> table.computeIfAbsent("port " + port, key -> new BitSet())
                                .set(use.startCycle(), use.startCycle() + use.cycles()));
            }
        }
        return table;
    }

    /** Descriptions, such as {@code port out1}. */
    public List<String> items() {
        return Collections.unmodifiableList(items);
    }

    public List<Use> of(String operation) {
        return uses.getOrDefault(operation, List.of());
    }

    /** The item that both need at once if the second is triggered {@code distance} cycles after the first. */
    public @Nullable String collision(String first, String second, int distance) {
        for (Use later : of(second)) {
            for (Use earlier : of(first)) {
                if (earlier.item() == later.item() && earlier.cycle() == later.cycle() + distance) {
                    return items.get(later.item());
                }
            }
        }
        return null;
    }
}
