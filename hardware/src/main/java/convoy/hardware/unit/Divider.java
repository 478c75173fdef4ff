package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import convoy.hardware.unit.Recurrences.Recurrence;
import convoy.hardware.unit.SharedBlocks.Block;
import java.util.List;
import java.util.Map;

/** Quotients and remainders, from one divider of magnitudes. */
final class Divider {
    private static final int SIGN_HANDLING_STEPS = 2;

    private final Netlist netlist;
    private final Gates gates;
    private final SharedBlocks blocks;
    private final Recurrences recurrences;

    Divider(Netlist netlist, SharedBlocks blocks, Recurrences recurrences) {
        this.netlist = netlist;
        this.blocks = blocks;
        this.recurrences = recurrences;
        gates = new Gates(netlist);
    }

    Signal integer(Step step, String operation, Signal a, Signal b) {
        boolean signed = !operation.endsWith("u");
        Wires inputs = Wires.of("a", a)
                .with("b", b)
                .with("a_negative", signed ? a.top() : Signal.LOW)
                .with("b_negative", signed ? b.top() : Signal.LOW)
                .with("wants_quotient", Signal.of(operation.startsWith("div")))
                .with("wants_nearest", Signal.of(operation.startsWith("rem")));
        String name = a.width() == 32 ? "divider" : "divider" + a.width();
        Block block = new Block(name, Map.of("result", a.width()), (in, users) -> build(name, in, users));
        return blocks.use(block, step, inputs).get("result");
    }

    private Wires build(String name, Wires in, List<Step> users) {
        int width = in.get("a").width();
        Signal dividend = negated(name + "_dividend", in.get("a"), in.get("a_negative"));
        Signal divisor = negated(name + "_divisor", in.get("b"), in.get("b_negative"));
        Wires end = divide(name, Signal.zero(width), dividend, divisor, SIGN_HANDLING_STEPS, users);
        Signal rest = end.get("remainder");
        if (!in.get("wants_nearest").isZero()) {
            // IEEE's remainder rounds the quotient to the nearest, and a tie to the even one.
            Signal slack = netlist.wire(
                    name + "_slack",
                    width + 3,
                    "%s - %s",
                    Signal.join(Signal.zero(2), end.get("divisor"), Signal.LOW),
                    Signal.join(
                            Signal.LOW, rest, Signal.LOW, end.get("quotient").bit(0)));
            Signal up = gates.all(name + "_up", List.of(slack.top(), in.get("wants_nearest")));
            rest = netlist.wire(name + "_nearest", width, "%s - (%s & %s)", rest, up.repeat(width), end.get("divisor"));
        }
        Signal quotientIsNegative = in.get("b_negative").isZero()
                ? in.get("a_negative")
                : netlist.wire(name + "_unlike_signs", 1, "%s ^ %s", in.get("a_negative"), in.get("b_negative"));
        Signal quotient = in.get("wants_quotient");
        return Wires.of(
                "result",
                negated(
                        name + "_result",
                        gates.choose(name + "_magnitude", quotient, end.get("quotient"), rest),
                        gates.choose(name + "_negative", quotient, quotientIsNegative, in.get("a_negative"))));
    }

    /** Divides the number that {@code high} and {@code low} make. The quotient is as wide as {@code low}. */
    Wires divide(String name, Signal high, Signal low, Signal divisor, int overhead, List<Step> users) {
        int width = divisor.width();
        Wires end = recurrences.run(
                new Recurrence(name, "divide_step", Map.of("w", width, "n", low.width()), low.width(), overhead),
                Wires.of("remainder", high.resize(width + 1))
                        .with("quotient", low)
                        .with("divisor", divisor),
                users);
        Signal rest = end.get("remainder");
        return end.with(
                "remainder",
                netlist.wire(
                        name + "_restored",
                        width,
                        "%s + (%s & %s)",
                        rest.resize(width),
                        rest.top().repeat(width),
                        end.get("divisor")));
    }

    Signal negated(String name, Signal value, Signal condition) {
        int width = value.width();
        return condition.isZero()
                ? value
                : netlist.wire(name, width, "(%s ^ %s) + %s", value, condition.repeat(width), condition.resize(width));
    }
}
