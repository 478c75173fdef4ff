package convoy.explore.design;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Whole machines for a mix of operations, each as large as so many LUTs allow. */
public final class Seeds {
    private static final int MAX_BUSES = 10;

    /**
     * A machine's proportions, whatever its size.
     *
     * @param busesPerAlu an operation takes two or three moves
     * @param banked whether the registers are in files of one write port, which are smaller and faster than one of several
     * @param busesPerWritePort about a fifth of the moves write a register
     * @param trimming the share of the LUTs that goes again in connections, which leaves more parts but fewer ways
     */
    record Style(double busesPerAlu, boolean banked, double busesPerWritePort, double logicDelay, double trimming) {
        Blueprint with(int buses, Mix mix) {
            int writes = (int) Math.max(1, Math.round(buses / busesPerWritePort));
            int reads = Math.min(buses, banked && writes > 1 ? 2 : writes + 2);
            double all =
                    mix.shares().values().stream().mapToDouble(share -> share).sum();
            double memory = mix.operations(kind -> kind == OperationKind.MEMORY).stream()
                    .mapToDouble(mix::share)
                    .sum();
            return new Blueprint(
                    buses,
                    (int) Math.max(1, Math.round(buses / busesPerAlu * (1 - memory / Math.max(all, 1e-9)))),
                    buses / busesPerAlu * memory > 0.8 * all ? 2 : 1,
                    banked ? writes : 1,
                    reads,
                    banked ? 1 : writes,
                    logicDelay);
        }

        /** One like it. */
        Style varied(Random random) {
            return new Style(
                    near(busesPerAlu, 0.5, 1.2, 3, random),
                    banked != (random.nextInt(6) == 0),
                    near(busesPerWritePort, 1.2, 2, 7, random),
                    Math.round(10 * near(logicDelay, 0.5, 3.2, 5.5, random)) / 10.0,
                    near(trimming, 0.1, 0.05, 0.35, random));
        }

        private static double near(double value, double reach, double least, double most, Random random) {
            return Math.max(least, Math.min(most, value + reach * (2 * random.nextDouble() - 1)));
        }
    }

    /** Those that are tried first. */
    static final List<Style> STYLES = List.of(
            new Style(1.8, true, 3, 3.7, 0.15),
            new Style(1.8, false, 3.5, 3.7, 0.1),
            new Style(2.2, true, 7, 4, 0.1),
            new Style(1.4, true, 2.5, 4, 0.22));

    /** A machine, and the words for it in a log. */
    record Seed(Sketch sketch, String description) {}

    private Seeds() {}

    /** Where a search starts if the user gives no machine. */
    public static Sketch fromNothing(OperationSet known) {
        return survey(new Sketch(NewMachine.of(NewMachine.Words.LITTLE_ENDIAN_32, 1, 8), known));
    }

    /** A wide machine with every operation that C can use, and with the model's memories, devices and own operations. */
    static Sketch survey(Sketch model) {
        Palette palette = Palette.of(model.machine());
        List<String> operations = new ArrayList<>(palette.essential());
        operations.addAll(palette.optional());
        for (FunctionUnit unit : model.machine().functionUnits()) {
            unit.operations().stream()
                    .map(UnitOperation::name)
                    .filter(name -> !model.isFixed(unit, name) && !operations.contains(name))
                    .forEach(operations::add);
        }
        Mix mix = Mix.even(model, operations).with(palette.branches());
        return new Blueprint(6, 3, 1, 1, 4, 2, 0).connected(mix);
    }

    /** Without the operations that Convoy cannot build. */
    static Sketch buildable(Sketch sketch) {
        Sketch result = sketch;
        for (String omitted : sketch.cost().omitted()) {
            int dot = omitted.lastIndexOf('.');
            result = result.edited(
                    machine -> Operations.removeFrom(machine, omitted.substring(0, dot), omitted.substring(dot + 1)));
        }
        return result;
    }

    /** It has more than those LUTs only if even one bus is too much. */
    static Seed sized(Mix wanted, Style style, int luts, int maxBuses) {
        Mix mix = wanted.affordable(luts);
        int fitting = 1;
        for (int tooMany = Math.min(maxBuses, MAX_BUSES) + 1; tooMany - fitting > 1; ) {
            int buses = (fitting + tooMany) / 2;
            if (style.with(buses, mix).wired(mix).cost().luts() * (1 - style.trimming) <= luts) {
                fitting = buses;
            } else {
                tooMany = buses;
            }
        }
        Blueprint blueprint = style.with(fitting, mix);
        Palette palette = Palette.of(mix.origin().machine());
        Mix plain = Mix.even(mix.origin(), palette.essential());
        Sketch sketch = fitted(blueprint, mix, luts);
        for (Mix poorer : List.of(
                wanted.affordable(luts / 2),
                plain,
                plain.without(palette.shifts()).with(palette.fixedShifts()))) {
            if (sketch.cost().luts() > luts) {
                sketch = fitted(blueprint, poorer, luts);
            }
        }
        return new Seed(sketch, blueprint.toString());
    }

    private static Sketch fitted(Blueprint blueprint, Mix mix, int luts) {
        Sketch wired = blueprint.wired(mix);
        double period = wired.cost().transportDelay() + blueprint.logicDelay();
        Sketch timed = Timing.settled(Timing.forPeriod(wired, period), period);
        return Trimming.toLuts(timed, Wiring.evenTraffic(timed.machine(), blueprint.expectedUse(timed, mix)), luts)
                .sketch();
    }
}
