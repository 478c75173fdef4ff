package convoy.hardware.netlist;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gates and multiplexers, which vanish where a constant decides them. */
public final class Gates {
    /** A value, and the bit that asks for it. */
    public record Case(Signal when, Signal value) {}

    private final Netlist netlist;

    public Gates(Netlist netlist) {
        this.netlist = netlist;
    }

    public Signal not(String name, Signal value) {
        return value.isConstant() && value.width() <= Long.SIZE
                ? Signal.constant(value.width(), ~value.value())
                : netlist.wire(name, value.width(), "~%s", value);
    }

    public Signal any(String name, List<Signal> bits) {
        return gate(name, " | ", bits, Signal.LOW, Signal.HIGH);
    }

    public Signal all(String name, List<Signal> bits) {
        return gate(name, " & ", bits, Signal.HIGH, Signal.LOW);
    }

    private Signal gate(String name, String operator, List<Signal> bits, Signal neutral, Signal decisive) {
        List<Signal> terms =
                bits.stream().filter(bit -> !bit.equals(neutral)).distinct().toList();
        if (terms.contains(decisive)) {
            return decisive;
        }
        if (terms.size() < 2) {
            return terms.isEmpty() ? neutral : terms.get(0);
        }
        return netlist.wire(
                name, 1, String.join(operator, Collections.nCopies(terms.size(), "%s")), terms.toArray(new Signal[0]));
    }

    public Signal is(String name, Signal field, long value) {
        return field.width() == 0
                ? Signal.HIGH
                : netlist.wire(name, 1, "%s == %s", field, Signal.constant(field.width(), value));
    }

    public Signal choose(String name, Signal condition, Signal ifHigh, Signal ifLow) {
        int width = Math.max(ifHigh.width(), ifLow.width());
        if (condition.isConstant() || ifHigh.equals(ifLow)) {
            return (condition.isZero() ? ifLow : ifHigh).resize(width);
        }
        return netlist.wire(name, width, "%s ? %s : %s", condition, ifHigh.resize(width), ifLow.resize(width));
    }

    /** The value of the one case that holds; anything if none does. Narrower values are extended with zeros. */
    public Signal oneOf(String name, List<Case> cases) {
        int width = cases.stream().mapToInt(each -> each.value.width()).max().orElse(0);
        Map<Signal, List<Signal>> byValue = new LinkedHashMap<>();
        cases.forEach(each -> byValue.computeIfAbsent(each.value.resize(width), key -> new ArrayList<>())
                .add(each.when));
        if (byValue.size() < 2) {
            return cases.isEmpty() ? Signal.LOW : cases.get(0).value.resize(width);
        }
        List<Case> distinct = new ArrayList<>();
        byValue.forEach((value, whens) -> distinct.add(new Case(any(name + "_case", whens), value)));
        return distinct.size() == 2 && width > 1
                ? choose(name, distinct.get(1).when, distinct.get(1).value, distinct.get(0).value)
                : oneOrZero(name, distinct);
    }

    /** The value of the one case that holds, or zero. The values have one width. */
    public Signal oneOrZero(String name, List<Case> cases) {
        int width = cases.get(0).value.width();
        List<String> terms = new ArrayList<>();
        List<Signal> operands = new ArrayList<>();
        for (Case each : cases) {
            if (each.value.equals(Signal.HIGH)) {
                terms.add("%s");
                operands.add(each.when);
            } else if (!each.value.isZero()) {
                terms.add("%s & %s");
                operands.addAll(List.of(each.when.repeat(width), each.value));
            }
        }
        if (operands.size() < 2) {
            return operands.isEmpty() ? Signal.zero(width) : operands.get(0);
        }
        return netlist.wire(name, width, String.join(" | ", terms), operands.toArray(new Signal[0]));
    }

    /** The value that a binary number picks. The values have one width. */
    public Signal indexed(String name, Signal index, List<Signal> values) {
        if (values.size() == 1) {
            return values.get(0);
        }
        List<Signal> operands = new ArrayList<>();
        String format = tree(index, values, operands);
        return netlist.wire(
                name, values.get(0).width(), format.substring(1, format.length() - 1), operands.toArray(new Signal[0]));
    }

    private static String tree(Signal index, List<Signal> values, List<Signal> operands) {
        if (values.size() == 1) {
            operands.add(values.get(0));
            return "%s";
        }
        int half = Integer.highestOneBit(values.size() - 1);
        operands.add(index.bit(Integer.numberOfTrailingZeros(half)));
        return "(%s ? " + tree(index, values.subList(half, values.size()), operands) + " : "
                + tree(index, values.subList(0, half), operands) + ")";
    }
}
