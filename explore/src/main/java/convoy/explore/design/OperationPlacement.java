package convoy.explore.design;

import convoy.common.operation.OperationSet;
import convoy.explore.machine.OperationKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Spreads arithmetic over ALUs so that they are about equally busy, and little logic is built twice. */
final class OperationPlacement {
    private static final Pattern ADDER = Pattern.compile("(add|sub|neg|abs|(min|max|[gl][te])u?|shl\\dadd)(64)?");
    private static final Pattern RIGHT_SHIFTER = Pattern.compile("(shru?|rot[lr])(64)?");

    /** An operation gets so many times the copies that its share alone would need, since its uses come in bursts. */
    private static final double BURSTS = 2;

    /** A unit that has an operation's logic is preferred until it is busier by this share of a unit's load. */
    private static final double AFFINITY = 0.4;

    private OperationPlacement() {}

    static List<List<String>> spread(Mix mix, int count) {
        List<String> operations = mix.operations(kind -> kind == OperationKind.ARITHMETIC);
        double fair = Math.max(operations.stream().mapToDouble(mix::share).sum() / count, Double.MIN_NORMAL);
        List<List<String>> units = new ArrayList<>();
        IntStream.range(0, count).forEach(unit -> units.add(new ArrayList<>()));
        double[] load = new double[count];
        for (String name : operations) {
            double share = mix.share(name) / fair;
            int copies = (int) Math.max(1, Math.min(count, Math.round(0.5 + BURSTS * share)));
            // For an operation that is seldom used, the logic is all that matters.
            double bonus = share < AFFINITY / 10 ? count : AFFINITY;
            List<Integer> chosen = IntStream.range(0, count)
                    .boxed()
                    .sorted(Comparator.comparingDouble(
                            unit -> load[unit] - (sharesLogic(mix, units.get(unit), name) ? bonus : 0)))
                    .limit(copies)
                    .toList();
            for (int unit : chosen) {
                units.get(unit).add(name);
                load[unit] += share / copies;
            }
        }
        return units;
    }

    private static boolean sharesLogic(Mix mix, List<String> unit, String operation) {
        return unit.stream().anyMatch(other -> family(mix, other).equals(family(mix, operation)));
    }

    private static String family(Mix mix, String operation) {
        if (mix.origin().definition(operation).inputs().size() > 2) {
            return "further port";
        }
        if (OperationSet.BASE.find(operation).isEmpty()) {
            return operation;
        }
        return ADDER.matcher(operation).matches()
                ? "adder"
                : RIGHT_SHIFTER.matcher(operation).matches() ? "shifter" : operation;
    }
}
