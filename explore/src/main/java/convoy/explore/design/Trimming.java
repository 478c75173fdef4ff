package convoy.explore.design;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.UnitOperation;
import convoy.explore.design.Crossbar.Tap;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Ports;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Saves LUTs by removing what a profile shows to be used least. */
final class Trimming {
    /** The LUTs of the decoder for a connection, and of an input socket for each bit of a further bus. */
    private static final double DECODING_LUTS = 3;

    private static final double INPUT_LUTS = 0.15;

    /** Even a connection without traffic gives the scheduler a choice, which is worth this much of its socket's use. */
    private static final double CHOICE = 0.05;

    /** The cycles that are lost for a move that must find another bus. */
    private static final double DETOUR_CYCLES = 0.15;

    /**
     * A smaller machine.
     *
     * @param slowdown a guess at the share by which the cycles grow
     */
    record Trimmed(Sketch sketch, double slowdown) {}

    private record Joint(Tap tap, int bus) {
        double harm() {
            return (tap.traffic[bus] + CHOICE * tap.use() + 1e-4) / Math.max(1, tap.buses.cardinality() - 1);
        }
    }

    /** Connections that go together, because only the last of them frees a LUT for each bit. */
    private record Cut(List<Joint> joints, double luts, double harm) {}

    private Trimming() {}

    /** Removes the operations that the parent had and never started, but for one of each that all machines have. */
    static Sketch withoutUnusedOperations(Sketch sketch, DesignPoint parent) {
        Palette palette = Palette.of(sketch.machine());
        List<String> kept = new ArrayList<>(palette.essential());
        kept.addAll(palette.fixedShifts());
        kept.addAll(List.of("jump", "call", "callr", "calla"));
        kept.addAll(sketch.stepsOf(sketch.operationNames().stream()
                .filter(name -> parent.use(name) > 0 || !parent.sketch().has(name))
                .toList()));
        Sketch result = sketch;
        for (FunctionUnit unit : Ports.units(parent.machine())) {
            for (UnitOperation operation : unit.operations()) {
                String name = operation.name();
                if (parent.activity().ofOperation(unit.name(), name) == 0
                        && (!kept.contains(name) || hasAnother(result, unit, name))
                        && !parent.sketch().isFixed(unit, name)
                        && Operations.unitsWith(result.machine(), name).contains(unit.name())) {
                    result = result.edited(machine -> Operations.removeFrom(machine, unit.name(), name));
                }
            }
        }
        return result;
    }

    /** Whether another unit can do the same, which for a load or store means in the same memory. */
    static boolean hasAnother(Sketch sketch, FunctionUnit host, String operation) {
        return sketch.machine().functionUnits().stream()
                .anyMatch(unit -> !unit.name().equals(host.name())
                        && unit.operation(operation).isPresent()
                        && !sketch.isFixed(unit, operation));
    }

    /** Removes connections until the machine has at most so many LUTs, or none can be spared. */
    static Trimmed toLuts(Sketch sketch, ToDoubleFunction<Connection> traffic, int luts) {
        if (sketch.cost().luts() <= luts) {
            return new Trimmed(sketch, 0);
        }
        Crossbar crossbar = new Crossbar(sketch, traffic);
        Sketch result = sketch;
        double harm = 0;
        boolean spent = false;
        for (double excess = sketch.cost().luts() - luts;
                excess > 0 && !spent;
                excess = result.cost().luts() - luts) {
            while (excess > 0 && !spent) {
                Optional<Cut> cut = cuts(crossbar).stream().min(Comparator.comparingDouble(c -> c.harm / c.luts));
                spent = cut.isEmpty();
                if (cut.isPresent()) {
                    cut.get().joints.forEach(joint -> joint.tap.disconnect(joint.bus));
                    excess -= cut.get().luts;
                    harm += cut.get().harm;
                }
            }
            result = crossbar.finish();
        }
        return new Trimmed(result, DETOUR_CYCLES * harm);
    }

    private static List<Cut> cuts(Crossbar crossbar) {
        List<Cut> cuts = new ArrayList<>();
        for (Tap tap : crossbar.taps) {
            if (tap.isSink) {
                List<Joint> joints =
                        tap.buses.stream().mapToObj(bus -> new Joint(tap, bus)).toList();
                addCuts(crossbar, joints, joints.size(), INPUT_LUTS, cuts);
            }
        }
        for (int bus = 0; bus < crossbar.busCount; bus++) {
            int number = bus;
            List<Joint> joints = crossbar.sources(bus).stream()
                    .map(tap -> new Joint(tap, number))
                    .toList();
            addCuts(crossbar, joints, crossbar.inputs(bus), 0, cuts);
        }
        return cuts;
    }

    /** Adds the cuts of one multiplexer's least used input, of its two least used, and of three. */
    private static void addCuts(Crossbar crossbar, List<Joint> joints, int inputs, double inputLuts, List<Cut> cuts) {
        List<Joint> taken = new ArrayList<>();
        double luts = 0;
        double harm = 0;
        int left = inputs;
        for (Joint joint :
                joints.stream().sorted(Comparator.comparingDouble(Joint::harm)).toList()) {
            Tap tap = joint.tap;
            double own = joint.harm();
            if (taken.size() == Crossbar.LUT_INPUTS - 1 || !crossbar.canSpare(tap, joint.bus)) {
                continue;
            }
            tap.buses.clear(joint.bus);
            taken.add(joint);
            harm += own;
            luts += DECODING_LUTS;
            if (tap.width > 1) {
                luts += tap.width * (inputLuts + Crossbar.muxLuts(left) - Crossbar.muxLuts(left - 1));
                left--;
            }
            cuts.add(new Cut(List.copyOf(taken), luts, harm));
        }
        taken.forEach(joint -> joint.tap.buses.set(joint.bus));
    }
}
