package convoy.explore.design;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.hardware.cost.HardwareCost;
import convoy.hardware.cost.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Whole machines for a mix of operations, each as large as so many LUTs allow. */
public final class Seeds {
    private static final int MAX_BUSES = 10;

    /** Trimming more than this share of the interconnect leaves nearly all moves to one bus. */
    private static final double MOST_TRIMMED = 0.5;

    /**
     * The share of the cycles that another bus saves for each share of the LUTs, in a machine of four buses or more, of
     * three, of two and of one. An operation has to do as well.
     */
    private static final List<Double> RETURNS_OF_BUSES = List.of(0.3, 1.0, 3.0, 10.0);

    /** That of an operation, such as a busy multiplication, which even the smallest machine should have. */
    private static final double VITAL_RETURN = 30;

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

        /** What should be left of a machine. In a small one the units outweigh the connections. */
        double trimmedLuts(HardwareCost cost) {
            int interconnect = cost.components().stream()
                    .filter(component -> component.kind() == Part.Kind.INTERCONNECT)
                    .mapToInt(HardwareCost.Component::luts)
                    .sum();
            return cost.luts() - Math.min(trimming * cost.luts(), MOST_TRIMMED * interconnect);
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
        for (int step = 0; step < RETURNS_OF_BUSES.size(); step++) {
            Mix mix = wanted.affordable(luts, RETURNS_OF_BUSES.get(step));
            Seed seed = withMostBuses(mix, style, luts, maxBuses);
            int enough = Math.min(maxBuses, RETURNS_OF_BUSES.size() - step);
            if (seed.sketch.cost().luts() <= luts
                    && seed.sketch.machine().buses().size() >= enough) {
                return seed;
            }
        }
        Palette palette = Palette.of(wanted.origin().machine());
        UnaryOperator<Mix> withoutShifter =
                each -> each.without(palette.shifts()).with(palette.fixedShifts());
        Mix vital = wanted.affordable(luts, VITAL_RETURN).without(palette.branches());
        Mix plain = Mix.even(wanted.origin(), palette.essential());
        return Stream.of(vital, withoutShifter.apply(vital), plain)
                .map(poorer -> withMostBuses(poorer, style, luts, maxBuses))
                .filter(seed -> seed.sketch.cost().luts() <= luts)
                .findFirst()
                .orElseGet(() -> withMostBuses(withoutShifter.apply(plain), style, luts, maxBuses));
    }

    private static Seed withMostBuses(Mix mix, Style style, int luts, int maxBuses) {
        int fitting = 1;
        Sketch wired = null;
        for (int tooMany = Math.min(maxBuses, MAX_BUSES) + 1; tooMany - fitting > 1; ) {
            int buses = (fitting + tooMany) / 2;
            Sketch tried = style.with(buses, mix).wired(mix);
            if (style.trimmedLuts(tried.cost()) <= luts) {
                fitting = buses;
                wired = tried;
            } else {
                tooMany = buses;
            }
        }
        Blueprint blueprint = style.with(fitting, mix);
        return new Seed(
                fitted(wired != null ? wired : blueprint.wired(mix), blueprint, mix, luts), blueprint.toString());
    }

    private static Sketch fitted(Sketch wired, Blueprint blueprint, Mix mix, int luts) {
        double period = wired.cost().transportDelay() + blueprint.logicDelay();
        Sketch timed = Timing.settled(Timing.forPeriod(wired, period), period);
        return Trimming.toLuts(timed, Wiring.evenTraffic(timed.machine(), blueprint.expectedUse(timed, mix)), luts)
                .sketch();
    }
}
