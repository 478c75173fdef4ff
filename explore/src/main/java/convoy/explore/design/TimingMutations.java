package convoy.explore.design;

import static convoy.explore.design.Mutation.Kind.CLOCK;
import static convoy.explore.design.Mutation.Kind.CONTROL;
import static convoy.explore.design.Mutation.Kind.LATENCY;
import static java.util.Objects.requireNonNull;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.Machine;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.Operations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes to latencies, delay slots and branches, which trade cycles against the clock. */
final class TimingMutations {
    private static final int MAX_DELAY_SLOTS = 3;
    private static final int MAX_LOAD_LATENCY = 3;

    /** So many operations are pipelined in one step, at most, to find a shorter period. */
    private static final int MAX_PIPELINED = 4;

    private TimingMutations() {}

    static List<Mutation> of(DesignPoint point) {
        List<Mutation> found = new ArrayList<>();
        latencies(point, found);
        clock(point, found);
        control(point, found);
        return found;
    }

    private static void latencies(DesignPoint point, List<Mutation> found) {
        Map<String, Integer> computations = new LinkedHashMap<>();
        point.machine().functionUnits().stream()
                .flatMap(unit -> unit.operations().stream())
                .filter(each -> Timing.isComputation(point.sketch(), each.name()))
                .forEach(each -> computations.merge(each.name(), Latencies.of(each), Math::max));
        computations.forEach((name, latency) -> {
            int shorter = latency - Math.max(1, latency / 4);
            if (shorter > 0 && point.use(name) > 0) {
                found.add(new Mutation(
                        LATENCY,
                        "give " + name + " a latency of " + shorter,
                        point.slack() * point.use(name) * (latency - shorter),
                        each -> Timing.withLatency(each, name, shorter)));
            }
        });
        Map<String, Integer> loadLatencies = Timing.loadLatencies(point.sketch());
        double loads = loadLatencies.keySet().stream().mapToDouble(point::use).sum();
        int loadLatency =
                loadLatencies.values().stream().min(Comparator.naturalOrder()).orElse(1);
        for (int latency = 1; latency <= MAX_LOAD_LATENCY; latency++) {
            int wanted = latency;
            if (latency != loadLatency) {
                found.add(new Mutation(
                        LATENCY,
                        "give loads a latency of " + latency,
                        point.slack() * loads * (loadLatency - latency),
                        each -> Timing.withLoadLatency(each, wanted, each)));
            }
        }
    }

    /** Pipelines the operations on the critical path, one after the other. Each prefix is a mutation. */
    private static void clock(DesignPoint point, List<Mutation> found) {
        Map<String, Integer> latencies = new LinkedHashMap<>();
        Sketch sketch = point.sketch();
        double promise = 0;
        for (int step = 0; step < MAX_PIPELINED; step++) {
            Timing.Pipelined longer = Timing.pipelineCritical(sketch).orElse(null);
            if (longer == null) {
                return;
            }
            latencies.put(longer.operation(), longer.after());
            promise -= point.slack() * point.use(longer.operation()) * (longer.after() - longer.before());
            Map<String, Integer> chosen = new LinkedHashMap<>(latencies);
            double before = sketch.cost().delay();
            sketch = longer.sketch();
            if (sketch.cost().delay() < before) {
                found.add(new Mutation(CLOCK, "pipeline " + chosen, promise, each -> withLatencies(each, chosen)));
            }
        }
    }

    private static Sketch withLatencies(Sketch sketch, Map<String, Integer> latencies) {
        Sketch result = sketch;
        for (Map.Entry<String, Integer> entry : latencies.entrySet()) {
            result = Timing.withLatency(result, entry.getKey(), entry.getValue());
        }
        return result;
    }

    private static void control(DesignPoint point, List<Mutation> found) {
        ControlUnit control = requireNonNull(point.machine().controlUnit());
        double jumps = point.activity().ofUnit(control.unit().name());
        for (int slots = 0; slots <= MAX_DELAY_SLOTS; slots++) {
            int wanted = slots;
            if (slots != control.delaySlots()) {
                found.add(new Mutation(
                        CONTROL,
                        "have " + slots + " delay slots",
                        point.slack() * jumps * (control.delaySlots() - slots),
                        each -> each.edited(machine -> NewMachine.withDelaySlots(machine, wanted))));
            }
        }
        Palette palette = Palette.of(point.machine());
        toggle(point, "comparing branches", palette.branches(), jumps, found);
        toggle(point, "hardware loops", palette.hardwareLoop(), jumps / 2, found);
    }

    /** The compiler uses these where it can, and that is not always a gain. */
    private static void toggle(
            DesignPoint point, String name, List<String> operations, double promise, List<Mutation> found) {
        if (!operations.stream().allMatch(point.sketch()::has)) {
            found.add(new Mutation(CONTROL, "add " + name, promise, each -> withControl(each, operations, 1)));
        }
        if (operations.stream().anyMatch(point.sketch()::has)) {
            found.add(new Mutation(CONTROL, "remove " + name, 0, each -> withControl(each, operations, 0)));
        }
    }

    private static Sketch withControl(Sketch sketch, List<String> operations, int count) {
        Machine machine = sketch.machine();
        for (String name : operations) {
            machine = Operations.setCount(machine, sketch.known(), name, count);
        }
        return sketch.with(machine);
    }
}
