package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The fewest cycles that an iteration of a loop could take, by its resources and its recurrences, and what sets them.
 * Unrolling shares out the jump's delay slots and fills a last cycle, so those are no part of it and it may be a fraction.
 */
public record LoopBound(double cycles, String cause) {
    private static final LoopBound NONE = new LoopBound(0, "nothing");

    /** The bound if no value were spilled and no two pointers were suspected of overlapping. */
    public static LoopBound of(Iteration iteration) {
        return of(iteration, iteration.ownWork(), false);
    }

    /** The minimum initiation interval of the loop as it stands. */
    static int initiationInterval(Iteration iteration) {
        return Math.max(
                iteration.target.delaySlots() + 1, (int) Math.ceil(of(iteration, iteration.instrs, true).cycles));
    }

    private static LoopBound of(Iteration iteration, List<MachineInstr> instrs, boolean withSuspects) {
        // Falling into the next superblock takes no move.
        List<MachineInstr> body = instrs.stream()
                .filter(instr -> instr.kind != MachineInstr.Kind.EXIT || instr.operation != null)
                .toList();
        return units(body).larger(buses(iteration, body)).larger(recurrence(iteration.recurrence(withSuspects)));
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
        LoopBound bound = NONE;
        for (Set<String> units : demand.keySet()) {
            int total = demand.entrySet().stream()
                    .filter(entry -> units.containsAll(entry.getKey()))
                    .mapToInt(Map.Entry::getValue)
                    .sum();
            bound = bound.larger(new LoopBound(
                    (double) total / units.size(), (units.size() > 1 ? "units " : "unit ") + String.join(", ", units)));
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
    private static LoopBound buses(Iteration iteration, List<MachineInstr> body) {
        Target target = iteration.target;
        Map<Long, Integer> demand =
                new LinkedHashMap<>(Map.of(Word.ones(target.network().busCount()), 0));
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
                    .filter(input -> iteration.changes(input) && fed.add(input))
                    .count();
            demand.merge(triggers == 0 ? any : triggers, 1, Integer::sum);
            demand.merge(any, instr.operation == null ? 0 : Math.max(0, changing - 1), Integer::sum);
        }
        LoopBound bound = NONE;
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
            bound = bound.larger(new LoopBound((double) total / count, (count > 1 ? "buses " : "bus ") + names));
        }
        return bound;
    }

    private static LoopBound recurrence(Iteration.Chain chain) {
        MachineInstr last = chain.last();
        String name = last == null || last.operation == null ? "a select" : last.operation.name();
        return new LoopBound(chain.cycles(), "a recurrence through " + name);
    }
}
