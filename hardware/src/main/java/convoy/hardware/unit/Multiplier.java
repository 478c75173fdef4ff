package convoy.hardware.unit;

import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import convoy.hardware.unit.SharedBlocks.Block;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Multiplies in pieces that each fit a DSP block, and sums them in a tree, so that stages can end between them. */
final class Multiplier {
    /** The unsigned bits that the inputs of a DSP block take, beside a sign. */
    private static final int LONG_LIMB = 24;

    private static final int SHORT_LIMB = 17;

    /** A number, multiplied by two to the power of {@code shift}. */
    private record Term(Signal bits, int shift, boolean signed) {
        int end() {
            return shift + bits.width();
        }
    }

    private final Netlist netlist;
    private final SharedBlocks blocks;

    Multiplier(Netlist netlist, SharedBlocks blocks) {
        this.netlist = netlist;
        this.blocks = blocks;
    }

    Signal low(Step step, Signal x, Signal y, Signal addend) {
        Block block = block(x.width());
        boolean swap = blocks.offers(block, "x", y) || blocks.offers(block, "y", x);
        Wires inputs = Wires.of("x", swap ? y : x).with("y", swap ? x : y).with("addend", addend);
        return blocks.useLarge(block, step, inputs).get("low");
    }

    Signal high(Step step, Signal x, boolean xIsSigned, Signal y, boolean yIsSigned) {
        Block block = block(x.width());
        boolean swap = blocks.offers(block, "x", y) || blocks.offers(block, "y", x);
        Wires inputs = Wires.of(swap ? "y" : "x", x)
                .with(swap ? "x" : "y", y)
                .with(swap ? "y_sign" : "x_sign", xIsSigned ? x.top() : Signal.LOW)
                .with(swap ? "x_sign" : "y_sign", yIsSigned ? y.top() : Signal.LOW)
                .with("addend", Signal.zero(x.width()));
        return blocks.useLarge(block, step, inputs).get("high");
    }

    private Block block(int width) {
        String name = width == 32 ? "multiplier" : "multiplier" + width;
        return new Block(name, Map.of("low", width, "high", width), (in, users) -> {
            boolean whole = in.all().containsKey("x_sign");
            Term x = factor(in.get("x"), whole ? in.get("x_sign") : null);
            Term y = factor(in.get("y"), whole ? in.get("y_sign") : null);
            Signal product = product(name, x, y, in.get("addend"), whole ? 2 * width : width);
            return Wires.of("low", product.resize(width)).with("high", product.bits(2 * width - 1, width));
        });
    }

    /** Without the bits that only extend it. A factor whose product's high half is not needed can have either sign. */
    private static Term factor(Signal value, @Nullable Signal sign) {
        Signal bits = sign == null ? value : Signal.join(sign, value);
        int width = bits.width();
        while (width > 1 && bits.bit(width - 2).equals(bits.top())) {
            width--;
        }
        if (bits.top().isZero()) {
            return new Term(bits.resize(Math.max(1, width - 1)), 0, false);
        }
        return new Term(bits.resize(width), 0, sign != null || width < value.width());
    }

    /** The whole product of two unsigned numbers. */
    Signal unsigned(String name, Signal x, Signal y) {
        return product(name, new Term(x, 0, false), new Term(y, 0, false), Signal.LOW, x.width() + y.width());
    }

    private Signal product(String name, Term x, Term y, Signal addend, int width) {
        List<Term> terms = new ArrayList<>();
        if (!addend.isZero()) {
            terms.add(new Term(addend, 0, false));
        }
        for (Term left : limbs(x, LONG_LIMB)) {
            for (Term right : limbs(y, SHORT_LIMB)) {
                int shift = left.shift + right.shift;
                if (shift < width) {
                    terms.add(partial(name, left, right, width - shift));
                }
            }
        }
        terms.sort(Comparator.comparingInt(Term::shift));
        while (terms.size() > 1) {
            List<Term> sums = new ArrayList<>();
            for (int i = 0; i < terms.size(); i += 2) {
                sums.add(i + 1 < terms.size() ? sum(name, terms.get(i), terms.get(i + 1), width) : terms.get(i));
            }
            terms = sums;
        }
        return terms.get(0).bits.extend(width, terms.get(0).signed);
    }

    private static List<Term> limbs(Term number, int size) {
        List<Term> limbs = new ArrayList<>();
        int width = number.bits.width();
        int low = 0;
        for (; width - low > size + (number.signed ? 1 : 0); low += size) {
            limbs.add(new Term(number.bits.bits(low + size - 1, low), low, false));
        }
        limbs.add(new Term(number.bits.bits(width - 1, low), low, number.signed));
        return limbs;
    }

    private Term partial(String name, Term left, Term right, int room) {
        boolean signed = left.signed || right.signed;
        int width = Math.min(room, left.bits.width() + right.bits.width());
        Signal bits = netlist.wire(
                name + "_partial",
                width,
                signed ? "$signed(%s) * $signed(%s)" : "%s * %s",
                operand(left, signed, width),
                operand(right, signed, width));
        return new Term(bits, left.shift + right.shift, signed);
    }

    private static Signal operand(Term limb, boolean signed, int room) {
        return limb.bits.resize(Math.min(room, limb.bits.width() + (signed && !limb.signed ? 1 : 0)));
    }

    /** The bits of the first below the second's lowest need no adder. */
    private Term sum(String name, Term first, Term second, int limit) {
        boolean signed = first.signed || second.signed;
        int end = Math.min(limit, Math.max(first.end(), second.end()) + (first.signed == second.signed ? 1 : 2));
        Signal all = first.bits.extend(end - first.shift, first.signed);
        int below = second.shift - first.shift;
        Signal overlap = netlist.wire(
                name + "_sum",
                end - second.shift,
                "%s + %s",
                all.bits(all.width() - 1, below),
                second.bits.extend(end - second.shift, second.signed));
        return new Term(Signal.join(overlap, all.resize(below)), first.shift, signed);
    }
}
