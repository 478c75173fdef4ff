package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import convoy.hardware.unit.SharedBlocks.Block;
import java.util.List;
import java.util.Map;

/** Shifts and rotations. A unit that shifts both ways has one rotator and a mask. */
final class Shifter {
    private final Netlist netlist;
    private final Gates gates;
    private final SharedBlocks blocks;

    Shifter(Netlist netlist, SharedBlocks blocks) {
        this.netlist = netlist;
        this.blocks = blocks;
        gates = new Gates(netlist);
    }

    static Signal fixed(String name, Signal value, int count) {
        int width = value.width();
        return switch (name) {
            case "shl" -> value.shiftLeft(count);
            case "rotl" -> value.repeat(2).bits(2 * width - 1 - count, width - count);
            case "rotr" -> value.repeat(2).bits(width - 1 + count, count);
            default -> value.bits(width - 1, count).extend(width, name.equals("shr"));
        };
    }

    Signal shift(Step step, String name, Signal value, Signal amount) {
        int width = value.width();
        Signal count = amount.resize(Integer.numberOfTrailingZeros(width));
        Signal clear = name.startsWith("shr") ? tooFar(step, name.equals("shr"), amount) : Signal.LOW;
        if (amount.isConstant()) {
            return clear.isZero() ? fixed(name, value, (int) count.value()) : Signal.zero(width);
        }
        Signal fill = name.equals("shr")
                ? gates.all("shift_sign", List.of(value.top(), gates.not("shift_in_range", clear)))
                : Signal.LOW;
        Wires inputs = Wires.of("a", value)
                .with("count", count)
                .with("left", Signal.of(name.endsWith("l")))
                .with("rotate", Signal.of(name.startsWith("rot")))
                .with("fill", fill)
                .with("clear", clear);
        String block = width == 32 ? "shifter" : "shifter" + width;
        return blocks.use(new Block(block, Map.of("result", width), (in, users) -> build(block, in)), step, inputs)
                .get("result");
    }

    /** A right shift gives 0 if the amount exceeds the width of the port; otherwise only its low bits count. */
    private Signal tooFar(Step step, boolean signed, Signal amount) {
        int width = amount.width();
        int limit = width == 64 && !signed ? 64 : Math.min(step.slotWidths().get(0), 64);
        if (amount.isConstant()) {
            boolean negative = !amount.top().isZero();
            return Signal.of(negative ? !signed : amount.value() > limit);
        }
        if (amount.significantWidth() < Integer.SIZE - Integer.numberOfLeadingZeros(limit)) {
            return Signal.LOW;
        }
        Signal large = netlist.wire("shift_large", 1, "|%s", amount.bits(width - 1, 7));
        Signal above = netlist.wire("shift_above", 1, "%s > %s", amount.resize(7), Signal.constant(7, limit));
        return signed
                ? netlist.wire("shr_too_far", 1, "~%s & (%s | %s)", amount.top(), large, above)
                : netlist.wire("shru_too_far", 1, "%s | %s", large, above);
    }

    private Wires build(String name, Wires in) {
        int width = in.get("a").width();
        Signal left = in.get("left");
        if (left.isConstant() && in.get("rotate").isZero()) {
            Map<String, ?> parameters = Map.of("w", width, "direction", left.isZero() ? "right" : "left");
            Signal shifted = netlist.expand("shift", name, parameters, in).get("result");
            return Wires.of("result", gates.choose(name + "_result", in.get("clear"), Signal.zero(width), shifted));
        }
        // To the left by n is to the right by -n, each bit of which is flipped if a lower one is set.
        Signal count = in.get("count");
        Signal flips = Signal.LOW;
        for (int bit = 1; bit < count.width(); bit++) {
            flips = Signal.join(netlist.wire(name + "_flip", 1, "%s & (|%s)", left, count.resize(bit)), flips);
        }
        Signal turns = netlist.wire(name + "_turns", count.width(), "%s ^ %s", count, flips);
        Wires rotator = Wires.of("a", in.get("a")).with("count", turns);
        Signal rotated = netlist.expand("shift", name, Map.of("w", width, "direction", "round"), rotator)
                .get("result");
        return netlist.expand("shift_mask", name, Map.of("w", width), in.with("rotated", rotated));
    }
}
