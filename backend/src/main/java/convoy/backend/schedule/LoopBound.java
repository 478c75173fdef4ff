package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Target;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The minimum initiation interval: the fewest cycles that an iteration of a loop could take, by its resources and its
 * recurrences, and what sets them.
 */
public record LoopBound(int cycles, String cause) {
    static LoopBound of(Target target, List<MachineInstr> body, Map<Value, Value> carried, Predicate<Value> isFixed) {
        return Stream.of(
                        units(body),
                        buses(target, body, carried.size(), isFixed),
                        recurrence(body, carried),
                        new LoopBound(target.delaySlots() + 1, "the jump and its delay slots"))
                .reduce(LoopBound::larger)
                .orElseThrow();
    }

    /** The bound of a superblock that is one iteration of a loop. */
    public static LoopBound of(Sequence sequence) {
        LoopShape shape = LoopShape.of(sequence);
        Target target = sequence.dependences().plan.machine.target;
        return shape == null
                ? of(target, sequence.instrs(), Map.of(), value -> value.producer == null)
                : of(target, shape.body(), shape.carried, shape::isFixed);
    }

    private LoopBound larger(LoopBound other) {
        return other.cycles > cycles ? other : this;
    }

    /** Operations that only certain units can run must share those units. */
    private static LoopBound units(List<MachineInstr> body) {
        Map<Set<String>, Integer> demand = new LinkedHashMap<>();
        for (MachineInstr instr : body) {
            if (instr.operation != null) {
                List<Implementation> units = instr.operation.implementations();
                demand.merge(
                        units.stream().map(Implementation::unit).collect(Collectors.toCollection(TreeSet::new)),
                        units.stream().mapToInt(LoopBound::occupancy).min().orElse(1),
                        Integer::sum);
            }
        }
        LoopBound bound = new LoopBound(1, "nothing");
        for (Set<String> units : demand.keySet()) {
            int total = demand.entrySet().stream()
                    .filter(entry -> units.containsAll(entry.getKey()))
                    .mapToInt(Map.Entry::getValue)
                    .sum();
            bound = bound.larger(new LoopBound(
                    (total + units.size() - 1) / units.size(),
                    (units.size() > 1 ? "units " : "unit ") + String.join(", ", units)));
        }
        return bound;
    }

    /** How many cycles the operation takes its busiest resource for. */
    private static int occupancy(Implementation unit) {
        Map<Integer, Integer> cycles = new HashMap<>();
        for (int i = 0; i < unit.reservations().length; i += 2) {
            cycles.merge(unit.reservations()[i], 1, Integer::sum);
        }
        return cycles.values().stream().reduce(1, Math::max);
    }

    /** Counts the moves that no bypass and no operand left in its port can remove. */
    private static LoopBound buses(Target target, List<MachineInstr> body, int carried, Predicate<Value> isFixed) {
        Map<Long, Integer> demand =
                new LinkedHashMap<>(Map.of(Word.ones(target.network().busCount()), carried));
        Set<Value> fed = new HashSet<>();
        for (MachineInstr instr : body) {
            long triggers = 0;
            long any = instr.operation == null ? Word.ones(target.network().busCount()) : 0;
            for (Implementation unit :
                    instr.operation == null ? List.<Implementation>of() : instr.operation.implementations()) {
                triggers |=
                        target.network().banks()[unit.inputs()[unit.trigger()]].writeBuses();
                any |= Arrays.stream(unit.inputs())
                        .mapToLong(port -> target.network().banks()[port].writeBuses())
                        .reduce(0, (a, b) -> a | b);
            }
            int changing = (int) Arrays.stream(instr.inputs)
                    .filter(input -> !isFixed.test(input) && fed.add(input))
                    .count();
            demand.merge(triggers == 0 ? any : triggers, 1, Integer::sum);
            demand.merge(any, instr.operation == null ? 0 : Math.max(0, changing - 1), Integer::sum);
        }
        LoopBound bound = new LoopBound(1, "nothing");
        for (long buses : demand.keySet()) {
            int total = demand.entrySet().stream()
                    .filter(entry -> (entry.getKey() & ~buses) == 0)
                    .mapToInt(Map.Entry::getValue)
                    .sum();
            int count = Long.bitCount(buses);
            String names = IntStream.range(0, target.network().busCount())
                    .filter(bus -> (buses >>> bus & 1) != 0)
                    .mapToObj(bus -> target.machine().buses().get(bus).name())
                    .collect(Collectors.joining(", "));
            bound = bound.larger(new LoopBound((total + count - 1) / count, (count > 1 ? "buses " : "bus ") + names));
        }
        return bound;
    }

    private static LoopBound recurrence(List<MachineInstr> body, Map<Value, Value> carried) {
        LoopBound bound = new LoopBound(1, "nothing");
        for (Map.Entry<Value, Value> entry : carried.entrySet()) {
            Map<Value, Integer> ready = new HashMap<>(Map.of(entry.getKey(), 0));
            for (MachineInstr instr : body) {
                int start = Stream.concat(Arrays.stream(instr.inputs), Stream.ofNullable(instr.guard))
                        .mapToInt(input -> ready.getOrDefault(input, -1))
                        .max()
                        .orElse(-1);
                Arrays.stream(instr.outputs)
                        .filter(unused -> start >= 0)
                        .forEach(output -> ready.put(output, start + instr.latency()));
            }
            MachineInstr last = entry.getValue().producer;
            String name = last == null || last.operation == null ? "a select" : last.operation.name();
            bound = bound.larger(new LoopBound(
                    ready.getOrDefault(entry.getValue(), 0), "a dependence between iterations that ends in " + name));
        }
        return bound;
    }
}
