package convoy.common.sim;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Reservations;
import convoy.common.machine.UnitOperation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Stops a run when two operations need the same resource or port of a unit in the same cycle. */
final class ConflictDetector {
    private final FunctionUnit unit;
    private final Processor processor;
    private final Reservations reservations;
    /** For each item, a ring of the cycles for which it was last claimed. */
    private final long[] claimed;

    private final int ringSize;

    ConflictDetector(FunctionUnit unit, Processor processor) {
        this.unit = unit;
        this.processor = processor;
        reservations = new Reservations(unit);
        int lastCycle = unit.operations().stream()
                .flatMap(operation -> reservations.of(operation.name()).stream())
                .mapToInt(Reservations.Use::cycle)
                .max()
                .orElse(0);
        ringSize = 2 * Integer.highestOneBit(lastCycle + 1);
        claimed = new long[reservations.items().size() * ringSize];
        Arrays.fill(claimed, -1);
    }

    /** As in ttasim, a unit with one latency and no named resources is not watched. */
    static boolean watches(FunctionUnit unit) {
        return unit.operations().stream()
                        .anyMatch(operation -> !operation.resources().isEmpty())
                || unit.operations().stream()
                                .mapToInt(ConflictDetector::latency)
                                .distinct()
                                .count()
                        > 1;
    }

    private static int latency(UnitOperation operation) {
        return Stream.concat(operation.reads().stream(), operation.writes().stream())
                .mapToInt(use -> use.startCycle() + use.cycles())
                .max()
                .orElse(0);
    }

    /** The steps that claim what the operation needs. */
    List<MicroOp> claims(String operation) {
        List<Reservations.Use> uses = reservations.of(operation);
        if (uses.size() == 1) {
            int item = uses.get(0).item();
            int delay = uses.get(0).cycle();
            return List.of(MicroOp.act((a, b, c) -> claim(operation, item, delay)));
        }
        int[] items = uses.stream().mapToInt(Reservations.Use::item).toArray();
        int[] delays = uses.stream().mapToInt(Reservations.Use::cycle).toArray();
        return uses.isEmpty()
                ? List.of()
                : List.of(MicroOp.act((a, b, c) -> {
                    for (int i = 0; i < items.length; i++) {
                        claim(operation, items[i], delays[i]);
                    }
                    return 0;
                }));
    }

    private long claim(String operation, int item, int delay) {
        long cycle = processor.cycle + delay;
        int place = item * ringSize + ((int) cycle & (ringSize - 1));
        if (claimed[place] == cycle) {
            throw conflict(operation, item);
        }
        claimed[place] = cycle;
        return 0;
    }

    private Fault conflict(String operation, int item) {
        return new Fault("resource conflict in unit " + unit.name() + ": " + operation + " needs "
                + reservations.items().get(item) + ", which an earlier operation holds");
    }
}
