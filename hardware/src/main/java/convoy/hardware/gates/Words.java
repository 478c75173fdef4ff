package convoy.hardware.gates;

import static convoy.hardware.gates.GateGraph.HIGH;
import static convoy.hardware.gates.GateGraph.LOW;

import convoy.hardware.gates.GateGraph.Kind;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Operators on words, which are arrays of bits with the least significant first, built as Yosys builds them. */
final class Words {
    /** A product of fewer bits is made of LUTs. */
    private static final int LEAST_DSP_BITS = 9;

    private final GateGraph graph;

    Words(GateGraph graph) {
        this.graph = graph;
    }

    static int[] of(int width, IntUnaryOperator bit) {
        int[] word = new int[width];
        Arrays.setAll(word, bit);
        return word;
    }

    static int[] not(int[] word) {
        return of(word.length, i -> word[i] ^ 1);
    }

    /** Joins the bits from {@code from} to {@code to} in a balanced tree. */
    static int reduce(int[] bits, int from, int to, IntBinaryOperator gate) {
        int middle = (from + to) / 2;
        return to - from == 1
                ? bits[from]
                : gate.applyAsInt(reduce(bits, from, middle, gate), reduce(bits, middle, to, gate));
    }

    int any(int[] bits) {
        return reduce(bits, 0, bits.length, graph::or);
    }

    int differ(int[] a, int[] b) {
        return any(of(a.length, i -> graph.xor(a[i], b[i])));
    }

    int[] sum(int[] a, int[] b, int carryIn) {
        int[] sum = new int[a.length];
        int carry = carryIn;
        for (int i = 0; i < a.length; i++) {
            int propagate = graph.xor(a[i], b[i]);
            if (carry <= HIGH && (a[i] == carry || b[i] == carry)) {
                // No carry can arise yet.
                sum[i] = graph.xor(propagate, carry);
            } else if (a[i] <= HIGH && a[i] == b[i]) {
                sum[i] = carry;
                carry = a[i];
            } else {
                carry = graph.shared(Kind.CARRY, propagate, Math.min(a[i], b[i]) & ~1, carry);
                sum[i] = carry;
            }
        }
        return sum;
    }

    int less(int[] a, int[] b) {
        int less = LOW;
        for (int i = 0; i < a.length; i++) {
            less = graph.mux(graph.xor(a[i], b[i]), b[i], less);
        }
        return less;
    }

    int[] shift(int[] value, int[] count, boolean left) {
        int[] result = value;
        for (int bit = 0; bit < count.length; bit++) {
            int[] before = result;
            int select = count[bit];
            int step = (left ? -1 : 1) << Math.min(bit, 24);
            result = of(
                    value.length,
                    i -> graph.mux(
                            select, i + step >= 0 && i + step < before.length ? before[i + step] : LOW, before[i]));
        }
        return result;
    }

    /** The factors must fit one DSP block. */
    int[] product(int[] a, int[] b) {
        if (a.length < LEAST_DSP_BITS || isShift(a) || isShift(b)) {
            return productOfGates(a, b);
        }
        int block = graph.add(
                Kind.DSP,
                IntStream.concat(Arrays.stream(a), Arrays.stream(b)).distinct().toArray());
        return of(a.length, i -> graph.add(Kind.PRODUCT, block));
    }

    private static boolean isShift(int[] factor) {
        return Arrays.stream(factor).filter(bit -> bit != LOW).count() <= 1;
    }

    /** Adds the rows with saved carries, and then those. */
    private int[] productOfGates(int[] a, int[] b) {
        int[] sums = new int[a.length];
        int[] carries = new int[a.length];
        for (int row = 0; row < b.length; row++) {
            for (int i = a.length - 1; i >= row && b[row] != LOW; i--) {
                int term = graph.and(a[i - row], b[row]);
                int odd = graph.xor(sums[i], term);
                int carry = graph.mux(odd, carries[i], term);
                sums[i] = graph.xor(odd, carries[i]);
                carries[i] = LOW;
                if (i + 1 < a.length) {
                    carries[i + 1] = carry;
                }
            }
        }
        return sum(sums, carries, LOW);
    }
}
