package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import convoy.hardware.unit.Recurrences.Recurrence;
import convoy.hardware.unit.SharedBlocks.Block;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The base operations on single and half precision: IEEE 754 with subnormals, rounded to nearest even. */
final class FloatLogic {
    /** Unpacking and rounding take about as long as so many steps of a division. */
    private static final int ROUNDING_STEPS = 10;

    private record Format(String name, int e, int m) {
        static final Format HALF = new Format("half", 5, 10);
        static final Format SINGLE = new Format("float", 8, 23);

        int width() {
            return 1 + e + m;
        }

        int bias() {
            return (1 << (e - 1)) - 1;
        }

        Map<String, Object> parameters() {
            return new HashMap<>(Map.of("e", e, "m", m, "bias", bias()));
        }

        /** The quiet NaN with a sign and without a payload. */
        Signal nan(Signal sign) {
            return Signal.join(sign, Signal.constant(e + 1, -1), Signal.zero(m - 1));
        }
    }

    private final Netlist netlist;
    private final Gates gates;
    private final SharedBlocks blocks;
    private final Multiplier multiplier;
    private final Divider divider;
    private final Recurrences recurrences;
    private final Map<String, Integer> latencies;

    /** @param latencies of the unit's operations */
    FloatLogic(
            Netlist netlist,
            SharedBlocks blocks,
            Multiplier multiplier,
            Divider divider,
            Recurrences recurrences,
            Map<String, Integer> latencies) {
        this.netlist = netlist;
        this.blocks = blocks;
        this.multiplier = multiplier;
        this.divider = divider;
        this.recurrences = recurrences;
        this.latencies = latencies;
        gates = new Gates(netlist);
    }

    Signal result(Step step) {
        String name = step.name();
        if (name.startsWith("c")) {
            return convert(step);
        }
        Format format = name.endsWith("h") ? Format.HALF : Format.SINGLE;
        String stem = name.substring(0, name.length() - 1);
        Signal whole = step.inputs().get(0);
        Signal other = step.inputs().get(Math.min(1, step.inputs().size() - 1));
        Signal a = whole.resize(format.width());
        Signal b = other.resize(format.width());
        return switch (stem) {
            case "add", "sub" -> add(step, format, a, b, stem.equals("sub"));
            case "mul", "square" -> multiply(step, format, a, b);
            case "mac", "msu" ->
                add(step, format, a, multiply(step, format, b, step.input(2, format.width())), stem.equals("msu"));
            case "div" -> shared(step, format, "divider", a, b, (in, users) -> divide(format, in, users));
            case "sqrt" -> shared(step, format, "root", a, a, (in, users) -> root(format, in, users));
            case "invsqrt" -> inverseRoot(step.unshared(), a);
            case "neg" -> withSign(format, whole, gates.not(name + "_sign", a.top()));
            case "abs" -> {
                // Only what is less than zero changes, so -0 and a NaN keep their signs.
                Wires parts = unpack(format, "a", a, new Wires());
                yield withSign(
                        format,
                        whole,
                        netlist.wire(
                                name + "_sign", 1, "%s & (%s | %s)", a.top(), parts.get("a_nan"), parts.get("a_zero")));
            }
            case "min" -> gates.choose(name + "_result", compare(format, "lt", a, b), whole, other);
            case "max" -> gates.choose(name + "_result", compare(format, "gt", a, b), whole, other);
            default -> compare(format, stem, a, b);
        };
    }

    /** Bits above the number pass through. */
    private static Signal withSign(Format format, Signal value, Signal sign) {
        return Signal.join(value.bits(value.width() - 1, format.width()), sign, value.resize(format.width() - 1));
    }

    private Signal compare(Format format, String test, Signal a, Signal b) {
        Wires found = netlist.expand("float_compare", format.name, format.parameters(), unpack(format, a, b));
        List<String> outcomes = new ArrayList<>(
                switch (test.replaceFirst("u$", "")) {
                    case "eq" -> List.of("equal");
                    case "ne" -> List.of("less", "greater");
                    case "gt" -> List.of("greater");
                    case "ge" -> List.of("greater", "equal");
                    case "lt" -> List.of("less");
                    case "le" -> List.of("less", "equal");
                    case "ord" -> List.of("less", "equal", "greater");
                    case "uord" -> List.of("unordered");
                    default -> throw new IllegalArgumentException(test);
                });
        if (test.endsWith("u")) {
            outcomes.add("unordered");
        }
        return gates.any(
                format.name + "_" + test, outcomes.stream().map(found::get).toList());
    }

    private Signal shared(
            Step step, Format format, String kind, Signal a, Signal b, BiFunction<Wires, List<Step>, Wires> builder) {
        Block block = new Block(format.name + "_" + kind, Map.of("result", format.width()), builder);
        return blocks.use(block, step, Wires.of("a", a).with("b", b)).get("result");
    }

    private Signal add(Step step, Format format, Signal a, Signal b, boolean subtract) {
        // The adder of a multiply-add lies behind the multiplier, which is too late for a sum that is due sooner.
        String suffix = step.name().substring(step.name().length() - 1);
        int fused = Math.max(latencies.getOrDefault("mac" + suffix, 0), latencies.getOrDefault("msu" + suffix, 0));
        boolean late = step.name().startsWith("m") || (fused > 0 && step.owner().latency() >= fused);
        String name = format.name + (late ? "_accumulator" : "_adder");
        Block block = new Block(name, Map.of("result", format.width()), (in, users) -> {
            Wires parts = unpack(format, in.get("a"), in.get("b")).with("subtract", in.get("subtract"));
            return round(format, name, netlist.expand("float_add", name, format.parameters(), parts), false);
        });
        return blocks.use(block, step, Wires.of("a", a).with("b", b).with("subtract", Signal.of(subtract)))
                .get("result");
    }

    private Signal multiply(Step step, Format format, Signal a, Signal b) {
        String name = format.name + "_multiplier";
        return shared(step, format, "multiplier", a, b, (in, users) -> {
            Wires parts = unpack(format, in.get("a"), in.get("b"));
            parts.with("product", multiplier.unsigned(name, parts.get("a_significand"), parts.get("b_significand")));
            return round(format, name, netlist.expand("float_multiply", name, format.parameters(), parts), true);
        });
    }

    private Wires divide(Format format, Wires in, List<Step> users) {
        String name = format.name + "_divider";
        Wires parts = unpack(format, in.get("a"), in.get("b"));
        Signal dividend = normalize(format, "a", parts);
        Signal divisor = normalize(format, "b", parts);
        Signal low = Signal.join(dividend.bit(0), Signal.zero(format.m + 2));
        Wires end = divider.divide(name, dividend.bits(format.m, 1), low, divisor, ROUNDING_STEPS, users);
        parts.with("quotient", end.get("quotient")).with("remainder", end.get("remainder"));
        return round(format, name, netlist.expand("float_divide", name, format.parameters(), parts), true);
    }

    private Wires root(Format format, Wires in, List<Step> users) {
        String name = format.name + "_root";
        int bits = format.m + 2;
        Wires parts = unpack(format, in.get("a"), in.get("a"));
        Signal significand = normalize(format, "a", parts);
        Signal radicand = gates.choose(
                name + "_radicand", parts.get("a_scale").bit(0), significand, Signal.join(significand, Signal.LOW));
        Wires end = recurrences.run(
                new Recurrence(name, "root_step", Map.of("n", bits), bits, ROUNDING_STEPS / 2),
                Wires.of("remainder", Signal.zero(bits + 1))
                        .with("root", Signal.zero(bits))
                        .with("radicand", radicand),
                users);
        parts.with("root", end.get("root")).with("remainder", end.get("remainder"));
        return round(format, name, netlist.expand("float_root", name, format.parameters(), parts), false);
    }

    /** Through single precision, whose two roundings are too small to show in any half. */
    private Signal inverseRoot(Step step, Signal half) {
        Signal root = root(Format.SINGLE, Wires.of("a", between(Format.HALF, Format.SINGLE, half)), List.of(step))
                .get("result");
        Wires operands =
                Wires.of("a", Signal.constant(32, Float.floatToIntBits(1))).with("b", root);
        return between(
                Format.SINGLE,
                Format.HALF,
                divide(Format.SINGLE, operands, List.of(step)).get("result"));
    }

    private Signal convert(Step step) {
        String name = step.name();
        Format format = name.contains("h") ? Format.HALF : Format.SINGLE;
        boolean signed = !name.endsWith("u");
        return switch (name) {
            case "cfh" -> between(Format.SINGLE, Format.HALF, step.input(0, 32));
            case "chf" -> between(Format.HALF, Format.SINGLE, step.input(0, 16));
            case "cif", "cifu", "cih", "cihu" -> fromInteger(step, format, step.input(0, 32), signed);
            case "csh", "cshu" -> fromInteger(step, format, step.input(0, 16).extend(32, signed), signed);
            case "chs", "chsu" -> clamp(toInteger(step, format, true), signed);
            default -> toInteger(step, format, signed);
        };
    }

    private Signal clamp(Signal value, boolean signed) {
        Signal negative = value.top();
        if (!signed) {
            return gates.choose("chsu_result", negative, Signal.zero(16), value.resize(16));
        }
        Signal fits = netlist.wire("chs_fits", 1, "%s == %s", value.bits(16, 15), negative.repeat(2));
        Signal limit = Signal.join(negative, gates.not("chs_positive", negative).repeat(15));
        return gates.choose("chs_result", fits, value.resize(16), limit).signExtend(32);
    }

    private Signal toInteger(Step step, Format format, boolean signed) {
        String name = format.name + "_to_integer";
        Block block = new Block(
                name,
                Map.of("result", 32),
                (in, users) -> netlist.expand(
                        "float_to_integer", name, format.parameters(), unpack(format, "a", in.get("a"), in)));
        return blocks.use(
                        block,
                        step,
                        Wires.of("a", step.input(0, format.width())).with("signed_result", Signal.of(signed)))
                .get("result");
    }

    private Signal fromInteger(Step step, Format format, Signal value, boolean signed) {
        String name = "integer_to_" + format.name;
        Block block = new Block(name, Map.of("result", format.width()), (in, users) -> {
            Signal magnitude = divider.negated(name + "_magnitude", in.get("value"), in.get("sign"));
            Wires found = netlist.expand("leading_zeros", name, Map.of("w", 32), Wires.of("value", magnitude));
            int width = format.e + 2;
            Signal top = Signal.constant(width, format.bias() + 31L);
            Wires parts = Wires.of("sign", in.get("sign"))
                    .with(
                            "exponent",
                            netlist.wire(
                                    name + "_exponent",
                                    width,
                                    "%s - %s",
                                    top,
                                    found.get("count").resize(width)))
                    .with("significand", withSticky(name, found.get("normalized"), format))
                    .with("infinite", Signal.LOW)
                    .with("nan", Signal.LOW)
                    .with("nan_value", Signal.zero(format.width()));
            return pack(format, name, parts, false);
        });
        return blocks.use(block, step, Wires.of("value", value).with("sign", signed ? value.top() : Signal.LOW))
                .get("result");
    }

    private Signal between(Format from, Format to, Signal value) {
        String name = from.name + "_to_" + to.name;
        boolean narrows = to.m < from.m;
        int width = Format.SINGLE.e + 2;
        Wires in = unpack(from, "a", value, new Wires());
        Signal significand = narrows ? in.get("a_significand") : normalize(from, "a", in);
        Signal exponent =
                narrows ? in.get("a_exponent").resize(width) : in.get("a_scale").signExtend(width);
        Signal offset = Signal.constant(width, (long) to.bias() - from.bias());
        Wires parts = Wires.of("sign", value.top())
                .with("exponent", netlist.wire(name + "_exponent", width, "%s + %s", exponent, offset))
                .with("significand", withSticky(name, significand, to))
                .with("infinite", in.get("a_infinite"))
                .with("nan", in.get("a_nan"))
                .with("nan_value", to.nan(value.top()));
        return pack(to, name, parts, narrows).get("result");
    }

    /** The top bits that the format's rounding needs, and one for all the others. */
    private Signal withSticky(String name, Signal bits, Format format) {
        int rest = bits.width() - format.m - 2;
        return rest <= 0
                ? Signal.join(bits, Signal.zero(1 - rest))
                : Signal.join(
                        bits.bits(bits.width() - 1, rest), netlist.wire(name + "_rest", 1, "|%s", bits.resize(rest)));
    }

    private Wires unpack(Format format, Signal a, Signal b) {
        return unpack(format, "b", b, unpack(format, "a", a, new Wires()));
    }

    /** Adds a number's parts, such as {@code a_sign}. */
    private Wires unpack(Format format, String operand, Signal value, Wires parts) {
        netlist.expand("float_unpack", format.name + "_" + operand, format.parameters(), Wires.of("x", value))
                .all()
                .forEach((name, part) -> parts.with(operand + "_" + name, part));
        return parts;
    }

    /** Returns the significand with its top bit set, and adds the exponent that goes with it, as {@code a_scale}. */
    private Signal normalize(Format format, String operand, Wires parts) {
        Wires given = Wires.of("significand", parts.get(operand + "_significand"))
                .with("exponent", parts.get(operand + "_exponent"));
        Wires found = netlist.expand("float_normalize", format.name + "_" + operand, format.parameters(), given);
        parts.with(operand + "_scale", found.get("scale"));
        return found.get("normalized");
    }

    /** The result of arithmetic. It is the first NaN among the operands, made quiet, or a negative one if invalid. */
    private Wires round(Format format, String name, Wires parts, boolean underflows) {
        Signal nan = format.nan(Signal.HIGH);
        for (String operand : List.of("b", "a")) {
            Signal value = parts.get(operand + "_x");
            Signal quiet = format.nan(value.top());
            if (format.equals(Format.SINGLE)) {
                quiet = Signal.join(quiet.bits(31, 22), value.resize(22));
            }
            nan = gates.choose(name + "_nan_value", parts.get(operand + "_nan"), quiet, nan);
        }
        Signal isNan = gates.any(name + "_nan", List.of(parts.get("a_nan"), parts.get("b_nan"), parts.get("invalid")));
        return pack(format, name, parts.with("nan", isNan).with("nan_value", nan), underflows);
    }

    private Wires pack(Format format, String name, Wires parts, boolean underflows) {
        Map<String, Object> parameters = format.parameters();
        parameters.put("x", parts.get("exponent").width());
        parameters.put("underflows", underflows);
        return netlist.expand("float_round", name, parameters, parts);
    }
}
