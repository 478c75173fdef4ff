package convoy.hardware.netlist;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Verilog text with a {@code %s} for each operand. */
record Expression(String format, List<Signal> operands) {
    static final Expression NONE = new Expression("", List.of());

    // Rough delays of an FPGA with six-input LUTs, with wiring, in nanoseconds. They only decide where stages end.
    private static final double LUT = 0.6;
    private static final double MULTIPLIER = 3.8;
    private static final double CARRY_CHAIN = 1.0;
    private static final double CARRY_PER_BIT = 0.03;

    private static final Pattern ARITHMETIC = Pattern.compile(" ([-+<>]|[<>]=) ");
    private static final Pattern SHIFT = Pattern.compile(" (<<|>>) ");
    private static final Pattern GATE = Pattern.compile("[&|^?=]");

    Expression resolved() {
        return new Expression(format, operands.stream().map(Signal::resolved).toList());
    }

    List<Node> inputs() {
        return Signal.nodes(operands);
    }

    String text(Function<Signal, String> names) {
        return String.format(format, operands.stream().map(names).toArray());
    }

    double delay(int width) {
        List<Signal> variables =
                operands.stream().filter(each -> !each.isConstant()).distinct().toList();
        if (variables.isEmpty()) {
            return 0;
        }
        int widest = variables.stream().mapToInt(Signal::width).max().orElseThrow();
        if (format.contains(" * ")) {
            return MULTIPLIER;
        }
        if (widest > 6 && ARITHMETIC.matcher(format).find()) {
            return CARRY_CHAIN + CARRY_PER_BIT * widest;
        }
        if (SHIFT.matcher(format).find()) {
            return LUT * Math.ceil(variables.get(variables.size() - 1).width() / 2.0);
        }
        if (!GATE.matcher(format).find() && !ARITHMETIC.matcher(format).find()) {
            return 0;
        }
        int fanIn = width == 1 ? variables.stream().mapToInt(Signal::width).sum() : variables.size();
        return LUT * Math.max(1, Math.ceil(Math.log(fanIn) / Math.log(6) - 1e-9));
    }
}
