package convoy.explore.design;

import convoy.common.machine.Machine;
import convoy.common.measure.Outcome;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import convoy.hardware.cost.HardwareCost;
import java.util.List;
import java.util.Locale;

/** A machine on which every program gave the right output. */
public final class DesignPoint {
    private final Sketch sketch;
    private final HardwareCost cost;
    private final List<Long> cyclesOfEach;
    private final double cycles;
    private final Activity activity;

    DesignPoint(Sketch sketch, HardwareCost cost, List<Outcome.Run> runs) {
        this.sketch = sketch;
        this.cost = cost;
        cyclesOfEach = runs.stream().map(Outcome.Run::cycles).toList();
        cycles = StrictMath.exp(cyclesOfEach.stream()
                .mapToDouble(count -> StrictMath.log((double) Math.max(1, count)))
                .average()
                .orElseThrow());
        activity = Activity.mean(
                sketch.machine(),
                runs.stream()
                        .map(run -> new Activity(sketch.machine(), run.usage()).packed())
                        .toList());
    }

    public Sketch sketch() {
        return sketch;
    }

    Machine machine() {
        return sketch.machine();
    }

    public HardwareCost cost() {
        return cost;
    }

    /** The geometric mean over the programs. */
    public double cycles() {
        return cycles;
    }

    /** Those of the longest program. */
    public long mostCycles() {
        return cyclesOfEach.stream().mapToLong(Long::longValue).max().orElseThrow();
    }

    /** The run time: cycles times delay. */
    public double microseconds() {
        return cycles * cost.delay() / 1000;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%,d LUTs, %,d cycles of %.2f ns", cost.luts(), Math.round(cycles), cost.delay());
    }

    Activity activity() {
        return activity;
    }

    /** The share of the bus cycles that carry a move. */
    double busLoad() {
        return machine().buses().stream()
                .mapToDouble(bus -> activity.ofBus(bus.name()))
                .average()
                .orElse(0);
    }

    /** The share of the cycles that would go if nothing had to wait: the buses or some unit are busy for the rest. */
    double slack() {
        return 1
                - machine().functionUnits().stream()
                        .mapToDouble(unit -> activity.ofUnit(unit.name()))
                        .reduce(busLoad(), Math::max);
    }

    /** How often in a cycle any unit starts the operation. */
    double use(String operation) {
        return Ports.units(machine()).stream()
                .mapToDouble(unit -> activity.ofOperation(unit.name(), operation))
                .sum();
    }
}
