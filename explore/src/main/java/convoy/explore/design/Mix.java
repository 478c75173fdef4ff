package convoy.explore.design;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Ports;
import convoy.hardware.cost.OperationCost;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The operations that a new machine is to have.
 *
 * @param origin supplies the definitions, and all that the search leaves alone: memories, devices and the byte order
 * @param shares how often in a cycle each is started
 */
record Mix(Sketch origin, Map<String, Double> shares) {
    /** About how long the runtime takes for an operation that the machine lacks. */
    private static final int EMULATED_DIVISION_CYCLES = 60;

    private static final int EMULATED_FLOAT_CYCLES = 35;
    private static final int EMULATED_PRODUCT_CYCLES = 12;

    /** The LUTs that choose one more result in a unit, and those of one more port. */
    private static final int RESULT_LUTS = 12;

    private static final int PORT_LUTS = 25;

    /** The share of a machine's LUTs that may go to multipliers, dividers and floating point. */
    private static final double COSTLY_SHARE = 0.55;

    /** Each of them as often as the others. */
    static Mix even(Sketch origin, List<String> operations) {
        Map<String, Double> shares = new LinkedHashMap<>();
        operations.forEach(name -> shares.put(name, 1.0 / operations.size()));
        return new Mix(origin, shares);
    }

    /** What the programs executed on a machine, and what every machine has. */
    static Mix of(DesignPoint point) {
        Map<String, Double> shares = new LinkedHashMap<>();
        Palette palette = Palette.of(point.machine());
        palette.essential().forEach(name -> shares.put(name, 0.0));
        for (FunctionUnit unit : Ports.units(point.machine())) {
            for (UnitOperation operation : unit.operations()) {
                double use = point.activity().ofOperation(unit.name(), operation.name());
                if (use > 0
                        && !point.sketch().isFixed(unit, operation.name())
                        && !palette.fixedShifts().contains(operation.name())) {
                    shares.merge(operation.name(), use, Double::sum);
                }
            }
        }
        return new Mix(point.sketch(), shares).with(point.sketch().stepsOf(shares.keySet()));
    }

    double share(String operation) {
        return shares.getOrDefault(operation, 0.0);
    }

    /** The most used first. */
    List<String> operations(Predicate<OperationKind> wanted) {
        return shares.keySet().stream()
                .filter(name -> wanted.test(origin.kind(name)))
                .sorted(Comparator.comparingDouble(name -> -share(name)))
                .toList();
    }

    Mix with(List<String> operations) {
        Map<String, Double> more = new LinkedHashMap<>(shares);
        operations.forEach(name -> more.putIfAbsent(name, 0.0));
        return new Mix(origin, more);
    }

    Mix without(List<String> operations) {
        Map<String, Double> fewer = new LinkedHashMap<>(shares);
        operations.forEach(fewer::remove);
        return new Mix(origin, fewer);
    }

    /**
     * Leaves out the operations that are not worth their place in a machine of so many LUTs.
     *
     * @param leastReturn the share of the cycles that each must save for each share of the LUTs
     */
    Mix affordable(int luts, double leastReturn) {
        List<String> optional = new ArrayList<>(operations(kind -> kind != OperationKind.CONTROL));
        optional.removeAll(Palette.of(origin.machine()).essential());
        record Offer(String name, double saving, double luts) {}
        List<Offer> offers = optional.stream()
                .map(name -> new Offer(name, saving(name), luts(name)))
                .sorted(Comparator.comparingDouble(offer -> -offer.saving / offer.luts))
                .toList();
        List<String> dropped = new ArrayList<>();
        double room = COSTLY_SHARE * luts;
        for (Offer offer : offers) {
            if (offer.luts > room || offer.saving < leastReturn * offer.luts / luts) {
                dropped.add(offer.name);
            } else {
                room -= offer.luts;
            }
        }
        Map<String, Double> kept = new LinkedHashMap<>(without(dropped).shares);
        kept.replaceAll((name, share) -> share + shareAsStep(name, dropped));
        return new Mix(origin, kept).with(origin.stepsOf(kept.keySet()));
    }

    /** The share of the cycles by which the programs would grow without the operation. */
    double saving(String operation) {
        return (share(operation) + shareAsStep(operation, shares.keySet())) * cyclesSaved(origin, operation);
    }

    /** How often the operation would run in place of these fused ones. */
    private double shareAsStep(String operation, Collection<String> fused) {
        return fused.stream()
                .filter(name -> origin.isStep(operation, name))
                .mapToDouble(this::share)
                .sum();
    }

    /** Each time that it runs. A fused operation takes the place of its steps. */
    static double cyclesSaved(Sketch sketch, String operation) {
        List<Dag> graphs = sketch.definition(operation).semantics();
        if (!graphs.isEmpty()) {
            return Math.max(1, graphs.get(0).steps().size() - 1);
        }
        return switch (sketch.kind(operation)) {
            case DIVIDE, FLOAT_DIVIDE -> EMULATED_DIVISION_CYCLES;
            case FLOAT -> EMULATED_FLOAT_CYCLES;
            case MULTIPLY, FLOAT_SIGN_OR_COMPARISON -> EMULATED_PRODUCT_CYCLES;
            default -> 1;
        };
    }

    /** Base operations share much of their logic, so each is charged only a part of a unit of its own. */
    private double luts(String operation) {
        OperationKind kind = origin.kind(operation);
        if (!kind.isPipelined()) {
            return kind == OperationKind.DIVIDE ? 200 : 700;
        }
        Operation definition = origin.definition(operation);
        int alone = OperationCost.of(definition, origin.known(), 1)
                .map(OperationCost::luts)
                .orElse(0);
        boolean sharesLittle =
                kind == OperationKind.FLOAT || !definition.semantics().isEmpty();
        return RESULT_LUTS
                + PORT_LUTS * Math.max(0, definition.inputs().size() - 2)
                + alone * (sharesLittle ? 0.7 : 0.3);
    }
}
