package convoy.hardware.unit;

import static java.util.Objects.requireNonNull;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import convoy.hardware.unit.SharedBlocks.Block;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The base integer operations. One adder serves sums, differences and comparisons. */
final class IntegerLogic {
    private static final Pattern FIXED_SHIFT = Pattern.compile("(shl|shr|shru)(\\d+)_(32|64)");
    private static final Pattern NARROWS = Pattern.compile("add|sub|neg|and|ior|xor|eq|ne|(min|max|[gl][te])u?");

    private final Netlist netlist;
    private final Gates gates;
    private final SharedBlocks blocks;
    private final Shifter shifter;
    private final Multiplier multiplier;
    private final Divider divider;

    IntegerLogic(Netlist netlist, SharedBlocks blocks, Multiplier multiplier, Divider divider) {
        this.netlist = netlist;
        this.blocks = blocks;
        this.multiplier = multiplier;
        this.divider = divider;
        gates = new Gates(netlist);
        shifter = new Shifter(netlist, blocks);
    }

    /** Null for an operation of another kind. */
    @Nullable
    Signal result(Step step) {
        Matcher fixed = FIXED_SHIFT.matcher(step.name());
        if (fixed.matches()) {
            Signal value = step.input(0, Integer.parseInt(fixed.group(3)));
            return Shifter.fixed(fixed.group(1), value, Integer.parseInt(fixed.group(2)));
        }
        int width = step.name().endsWith("64") ? 64 : 32;
        String name = step.name().replaceFirst("64$", "");
        Signal a = step.input(0, width);
        Signal b = step.input(Math.min(1, step.inputs().size() - 1), width);
        Signal narrow = step.alone() ? null : narrowed(step, name, a, b);
        return narrow == null ? result(step, name, a, b) : narrow;
    }

    /**
     * In a graph, masks and shifts leave values of a few bits. Synthesis does not shorten a carry chain for those, so it
     * is done here. Null if the whole width is needed.
     */
    private @Nullable Signal narrowed(Step step, String name, Signal a, Signal b) {
        int width = a.width();
        int used = Math.max(a.significantWidth(), b.significantWidth());
        if (name.equals("and") && (a.isConstant() || b.isConstant())) {
            Signal mask = b.isConstant() ? b : a;
            Signal value = b.isConstant() ? a : b;
            return Signal.join(IntStream.range(0, width)
                            .mapToObj(i -> mask.bit(i).isZero() ? Signal.LOW : value.bit(i))
                            .toList())
                    .reverse(1);
        }
        if (name.equals("neg") && used == 1) {
            return a.bit(0).repeat(width);
        }
        if (used + 1 >= width || !NARROWS.matcher(name).matches()) {
            return null;
        }
        // With one more bit, neither is negative and no result overflows.
        Signal result = requireNonNull(result(step, name, a.resize(used + 1), b.resize(used + 1)));
        return switch (name) {
            case "sub", "neg" -> result.signExtend(width);
            case "add" -> result;
            default -> result.resize(used);
        };
    }

    private @Nullable Signal result(Step step, String name, Signal a, Signal b) {
        int width = a.width();
        return switch (name) {
            case "add" -> sum(step, a, b);
            case "sub" -> add(step, a, gates.not("inverted", b), Signal.HIGH).get("sum");
            case "shl1add", "shl2add", "shl3add" -> sum(step, a.shiftLeft(name.charAt(3) - '0'), b);
            case "neg" -> negation(step, a);
            case "abs" -> pick(step, a.top(), negation(step, a), a);
            case "eq" -> netlist.wire("equal", 1, "%s == %s", a, b);
            case "ne" -> gates.not("unequal", netlist.wire("equal", 1, "%s == %s", a, b));
            case "gt", "ge", "lt", "le", "gtu", "geu", "ltu", "leu" -> compare(step, name, a, b);
            case "min", "minu" -> pick(step, compare(step, name.replace("min", "lt"), a, b), a, b);
            case "max", "maxu" -> pick(step, compare(step, name.replace("max", "ge"), a, b), a, b);
            case "select" -> pick(step, step.input(2, 1), a, b);
            case "and" -> bitwise(step, a, b, "%s & %s");
            case "andn" -> bitwise(step, a, b, "%s & ~%s");
            case "ior" -> bitwise(step, a, b, "%s | %s");
            case "xor" -> bitwise(step, a, b, "%s ^ %s");
            case "not" -> gates.not("inverted", a);
            case "sxb", "sxbw" -> a.resize(1).signExtend(width);
            case "sxq", "sxqw" -> a.resize(8).signExtend(width);
            case "sxh", "sxhw" -> a.resize(16).signExtend(width);
            case "sxw" -> a.resize(32).signExtend(width);
            case "zxw" -> a.resize(32);
            case "truncwh" -> a.resize(16);
            case "shl", "shr", "shru", "rotl", "rotr" -> shifter.shift(step, name, a, b);
            case "mul" -> multiplier.low(step, a, b, Signal.zero(width));
            case "mac" -> multiplier.low(step, b, step.input(2, width), a);
            case "mulhi", "mulhiu", "mulhisu" ->
                multiplier.high(step, a, !name.equals("mulhiu"), b, name.equals("mulhi"));
            case "div", "divu", "mod", "modu", "rem", "remu" -> divider.integer(step, name, a, b);
            case "lmbd" -> leadingBits(a, b.bit(0));
            default -> null;
        };
    }

    Signal sum(Step step, Signal a, Signal b) {
        return add(step, a, b, Signal.LOW).get("sum");
    }

    private Signal negation(Step step, Signal value) {
        return add(step, gates.not("inverted", value), Signal.zero(value.width()), Signal.HIGH)
                .get("sum");
    }

    private Wires add(Step step, Signal x, Signal y, Signal carry) {
        return blocks.use(adder(x.width()), step, Wires.of("x", x).with("y", y).with("carry", carry));
    }

    /** The carry of a + ~b + 1 says a >= b, and that of a + ~b says a > b. Unlike signs reverse it. */
    private Signal compare(Step step, String test, Signal a, Signal b) {
        Signal unlike = test.endsWith("u") ? Signal.LOW : netlist.wire("unlike_signs", 1, "%s ^ %s", a.top(), b.top());
        Wires inputs = Wires.of("x", a)
                .with("y", gates.not("inverted", b))
                .with("carry", Signal.of(test.startsWith("ge") || test.startsWith("lt")))
                .with("reverse", test.startsWith("l") ? gates.not("like_signs", unlike) : unlike);
        return blocks.use(adder(a.width()), step, inputs).get("holds");
    }

    private Block adder(int width) {
        String name = width == 32 ? "adder" : "adder" + width;
        return new Block(name, Map.of("sum", width, "holds", 1), (in, users) -> {
            // The carry goes in below the lowest bit, so that synthesis sees a single sum.
            Signal total = netlist.wire(
                    name + "_total",
                    width + 2,
                    "%s + %s",
                    Signal.join(Signal.LOW, in.get("x"), Signal.HIGH),
                    Signal.join(Signal.LOW, in.get("y"), in.get("carry")));
            Signal reverse = in.all().getOrDefault("reverse", Signal.LOW);
            return Wires.of("sum", total.bits(width, 1))
                    .with("holds", netlist.wire(name + "_holds", 1, "%s ^ %s", total.top(), reverse));
        });
    }

    private Signal pick(Step step, Signal condition, Signal first, Signal second) {
        return gates.choose(step.name() + "_picked", condition, first, second);
    }

    private Signal bitwise(Step step, Signal a, Signal b, String format) {
        return netlist.wire(step.name() + "_result", a.width(), format, a, b);
    }

    /** The bits before the first that equals the given one. Without any, 32 for a zero and 33 for a one. */
    private Signal leadingBits(Signal word, Signal bit) {
        Signal ones = gates.choose("lmbd_ones", bit, word, gates.not("inverted", word));
        Signal marked = Signal.join(ones, gates.not("lmbd_zero", bit), Signal.HIGH);
        return netlist.expand("leading_zeros", "lmbd", Map.of("w", marked.width()), Wires.of("value", marked))
                .get("count");
    }
}
