package convoy.explore.machine;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.UnitOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Makes operations slower or faster. */
public final class Latencies {
    public static final int MAX = 256;

    private Latencies() {}

    /** Sets the latency of the chosen operations. One that has no result stays as it is. */
    public static Machine set(Machine machine, BiPredicate<FunctionUnit, UnitOperation> chosen, int latency) {
        Draft draft = new Draft(machine);
        draft.units.replaceAll(unit -> new FunctionUnit(
                unit.name(),
                unit.ports(),
                unit.operations().stream()
                        .map(operation -> chosen.test(unit, operation)
                                        && !operation.writes().isEmpty()
                                ? retimed(operation, latency)
                                : operation)
                        .toList(),
                unit.addressSpace()));
        return draft.finish();
    }

    /** The cycles until the last result, or 0 if there is none. */
    public static int of(UnitOperation operation) {
        return operation.writes().stream()
                .mapToInt(use -> use.startCycle() + use.cycles())
                .reduce(0, Math::max);
    }

    static UnitOperation retimed(UnitOperation operation, int latency) {
        int old = of(operation);
        List<UnitOperation.ResourceUse> resources = new ArrayList<>();
        for (UnitOperation.ResourceUse use : operation.resources()) {
            Span span = new Span(use.startCycle(), use.cycles()).retimed(old, latency);
            resources.add(new UnitOperation.ResourceUse(use.resource(), span.start(), span.cycles()));
        }
        List<UnitOperation.OperandUse> reads = new ArrayList<>();
        for (UnitOperation.OperandUse use : operation.reads()) {
            Span span = new Span(use.startCycle(), use.cycles()).retimed(old, latency);
            reads.add(new UnitOperation.OperandUse(use.operand(), span.start(), span.cycles()));
        }
        List<UnitOperation.OperandUse> writes = new ArrayList<>();
        for (UnitOperation.OperandUse use : operation.writes()) {
            int start = Math.max(0, use.startCycle() + latency - old);
            writes.add(new UnitOperation.OperandUse(use.operand(), start, Math.min(use.cycles(), latency - start)));
        }
        // Stages that were apart may have been squeezed into one cycle.
        return new UnitOperation(
                operation.name(),
                operation.bindings(),
                resources.stream().distinct().toList(),
                reads.stream().distinct().toList(),
                writes.stream().distinct().toList());
    }

    private record Span(int start, int cycles) {
        /** What was held until the result, or the cycle before it, still is, so a unit that was not pipelined does not become so. */
        Span retimed(int oldLatency, int latency) {
            int end = start + cycles;
            boolean followsResult = cycles > 1 ? end >= oldLatency - 1 : start > 0 && end >= oldLatency;
            if (!followsResult) {
                int newStart = Math.min(start, latency - 1);
                return new Span(newStart, Math.min(end, latency) - newStart);
            }
            int newEnd = Math.max(1, end + latency - oldLatency);
            int newStart = cycles == 1 ? newEnd - 1 : Math.min(start, newEnd - 1);
            return new Span(newStart, newEnd - newStart);
        }
    }
}
