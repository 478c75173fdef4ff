package convoy.hardware.gates;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gates of one bit, with constants folded and equal gates merged. A bit is twice the number of its gate, plus one if it
 * is inverted. Each gate comes after its inputs, apart from a register.
 */
public final class GateGraph {
    public static final int LOW = 0;
    public static final int HIGH = 1;

    enum Kind {
        /** An input that is there at the start of the cycle. */
        EARLY_INPUT,
        /** An input that a bus brings. */
        LATE_INPUT,
        AND,
        XOR,
        MUX,
        /** A stage of a carry chain, or its sum. The last input is the stage before. */
        CARRY,
        /** A DSP block, and one of its outputs. */
        DSP,
        PRODUCT,
        REGISTER,
        /** A pipeline register without a reset, which can become part of a shift register or a DSP block. */
        DELAY;

        boolean isLogic() {
            return this == AND || this == XOR || this == MUX;
        }

        boolean isClocked() {
            return this == REGISTER || this == DELAY;
        }
    }

    record Gate(Kind kind, int[] inputs) {}

    private record Shape(Kind kind, int a, int b, int c) {}

    final List<Gate> gates = new ArrayList<>(List.of(new Gate(Kind.EARLY_INPUT, new int[0])));
    /** The bits that go to buses, and those that go anywhere else. */
    final List<Integer> results = new ArrayList<>();

    final List<Integer> outputs = new ArrayList<>();
    private final Map<Shape, Integer> built = new HashMap<>();

    public int input(boolean fromBus) {
        return add(fromBus ? Kind.LATE_INPUT : Kind.EARLY_INPUT);
    }

    public void output(int bit, boolean toBus) {
        (toBus ? results : outputs).add(bit);
    }

    /** A flip-flop, whose inputs are {@linkplain #connect given later}. */
    public int register() {
        return add(Kind.REGISTER, LOW, LOW);
    }

    public void connect(int register, int data, int enable) {
        gates.set(register / 2, new Gate(Kind.REGISTER, new int[] {data, enable}));
    }

    /** The bit as it was a cycle ago. */
    public int delayed(int bit, boolean resets) {
        return bit <= HIGH ? bit : shared(resets ? Kind.REGISTER : Kind.DELAY, bit, LOW, LOW);
    }

    public int and(int a, int b) {
        if (a > b) {
            return and(b, a);
        }
        if (a == LOW || a == (b ^ 1)) {
            return LOW;
        }
        return a == HIGH || a == b ? b : shared(Kind.AND, a, b, LOW);
    }

    public int or(int a, int b) {
        return and(a ^ 1, b ^ 1) ^ 1;
    }

    int xor(int a, int b) {
        int low = Math.min(a, b) & ~1;
        int high = Math.max(a, b) & ~1;
        int plain = low == high ? LOW : low == LOW ? high : shared(Kind.XOR, low, high, LOW);
        return plain ^ ((a ^ b) & 1);
    }

    public int mux(int select, int ifHigh, int ifLow) {
        if (select <= HIGH || ifHigh == ifLow) {
            return select == LOW ? ifLow : ifHigh;
        }
        if (ifHigh <= HIGH) {
            return ifHigh == HIGH ? or(select, ifLow) : and(select ^ 1, ifLow);
        }
        if (ifLow <= HIGH) {
            return mux(select ^ 1, ifLow, ifHigh);
        }
        return shared(Kind.MUX, select, ifHigh, ifLow);
    }

    int shared(Kind kind, int a, int b, int c) {
        return built.computeIfAbsent(new Shape(kind, a, b, c), shape -> add(kind, a, b, c));
    }

    int add(Kind kind, int... inputs) {
        gates.add(new Gate(kind, inputs));
        return 2 * (gates.size() - 1);
    }
}
