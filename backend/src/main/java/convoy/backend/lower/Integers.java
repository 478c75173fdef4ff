package convoy.backend.lower;

import convoy.backend.mir.Builder;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Arithmetic on integers of any width, held as words from the least significant up. */
final class Integers {
    private final Builder build;
    private final int wordBits;

    Integers(Builder build) {
        this.build = build;
        this.wordBits = build.word.bits();
    }

    int wordsFor(int bits) {
        return (bits + wordBits - 1) / wordBits;
    }

    Node[] constant(BigInteger value, int bits) {
        // A narrow constant is sign-extended, because a small negative number is cheaper than a large positive one.
        BigInteger signed = bits > 1 && value.testBit(bits - 1)
                ? value.or(BigInteger.ONE.negate().shiftLeft(bits))
                : value;
        return words(
                wordsFor(bits),
                i -> build.number(signed.shiftRight(i * wordBits).longValue()));
    }

    Node[] constant(long value, int bits) {
        return constant(BigInteger.valueOf(value), bits);
    }

    private static Node[] words(int count, IntFunction<Node> word) {
        Node[] words = new Node[count];
        Arrays.setAll(words, word);
        return words;
    }

    /** Restores the rule that a one-bit value is 0 or 1. */
    Node[] normalize(Node[] value, int bits) {
        return bits == 1 ? new Node[] {build.make(Op.AND, value[0], 1)} : value;
    }

    /** Fills the top word. */
    Node[] extend(Node[] value, int bits, boolean signed) {
        Node[] result = value.clone();
        int top = value.length - 1;
        result[top] = bits > 1
                ? build.extend(value[top], bits - top * wordBits, signed)
                : signed ? build.negate(value[0]) : value[0];
        return result;
    }

    Node[] resize(Node[] value, int from, int to, boolean signed) {
        if (to <= from) {
            return to == from ? value : normalize(Arrays.copyOf(value, wordsFor(to)), to);
        }
        Node[] extended = extend(value, from, signed);
        return words(wordsFor(to), i -> i < extended.length ? extended[i] : fill(extended, signed));
    }

    private Node fill(Node[] extended, boolean signed) {
        return signed ? build.make(Op.SHR, extended[extended.length - 1], wordBits - 1L) : build.number(0);
    }

    Node[] bitwise(Op op, Node[] a, Node[] b) {
        return words(a.length, i -> build.make(op, a[i], b[i]));
    }

    Node[] select(Node condition, Node[] a, Node[] b) {
        return words(a.length, i -> build.select(condition, a[i], b[i]));
    }

    Node[] add(Node[] a, Node[] b) {
        Node[] sum = new Node[a.length];
        Node carry = build.number(0);
        for (int i = 0; i < a.length; i++) {
            Node partial = build.make(Op.ADD, a[i], b[i]);
            sum[i] = build.make(Op.ADD, partial, carry);
            if (i + 1 < a.length) {
                carry = build.make(Op.OR, build.make(Op.GTU, a[i], partial), build.make(Op.GTU, partial, sum[i]));
            }
        }
        return sum;
    }

    Node[] subtract(Node[] a, Node[] b) {
        Node[] difference = new Node[a.length];
        Node borrow = build.number(0);
        for (int i = 0; i < a.length; i++) {
            Node partial = build.make(Op.SUB, a[i], b[i]);
            difference[i] = build.make(Op.SUB, partial, borrow);
            if (i + 1 < a.length) {
                borrow = build.make(Op.OR, build.make(Op.GTU, b[i], a[i]), build.make(Op.GTU, borrow, partial));
            }
        }
        return difference;
    }

    Node[] multiply(Node[] a, Node[] b) {
        Node zero = build.number(0);
        Node[] product = words(a.length, i -> zero);
        for (int row = 0; row < a.length; row++) {
            int at = row;
            product = add(product, words(a.length, i -> i < at ? zero : build.make(Op.MUL, a[at], b[i - at])));
            product = add(product, words(a.length, i -> i <= at ? zero : build.make(Op.MULHU, a[at], b[i - at - 1])));
        }
        return product;
    }

    Node[] divide(Op op, Node[] a, Node[] b, int bits) {
        boolean signed = op == Op.DIV || op == Op.MOD;
        Node[] dividend = extend(a, bits, signed);
        Node[] divisor = extend(b, bits, signed);
        if (a.length == 1) {
            return new Node[] {build.make(op, dividend[0], divisor[0])};
        }
        String stem = (signed ? "" : "u") + (op == Op.DIV || op == Op.DIVU ? "div" : "mod");
        return build.callRoutine(
                "__" + stem + (wordBits == Long.SIZE ? "ti3" : "di3"),
                2,
                dividend[0],
                dividend[1],
                divisor[0],
                divisor[1]);
    }

    Node[] shiftBy(Op op, Node[] value, int distance, int bits) {
        return shift(op, value, new Node[] {build.number(distance)}, bits);
    }

    Node[] shift(Op op, Node[] value, Node[] amount, int bits) {
        if (bits == 1) {
            return value;
        }
        Node distance = amount[0].isNumber() ? amount[0] : build.extend(amount[0], bits, false);
        Node[] source = op == Op.SHL ? value : extend(value, bits, op == Op.SHR);
        if (source.length == 1) {
            return new Node[] {build.make(op, source[0], distance)};
        }
        Node fill = fill(source, op == Op.SHR);
        int direction = op == Op.SHL ? -1 : 1;
        for (int step = 1; step < source.length; step *= 2) {
            Node[] before = source;
            int by = step * direction;
            Node stays = build.make(Op.EQ, build.make(Op.AND, distance, (long) step * wordBits), 0);
            source = select(
                    stays,
                    before,
                    words(before.length, i -> i + by >= 0 && i + by < before.length ? before[i + by] : fill));
        }
        Node[] moved = source;
        Node within = build.make(Op.AND, distance, wordBits - 1L);
        Op forth = op == Op.SHL ? Op.SHL : Op.SHRU;
        Op back = op == Op.SHL ? Op.SHRU : Op.SHL;
        return words(moved.length, i -> {
            if (i + direction < 0 || i + direction == moved.length) {
                return build.make(op, moved[i], within);
            }
            // Two steps, since one shift by a whole word is undefined.
            Node spill = build.make(
                    back, build.make(back, moved[i + direction], 1), build.make(Op.XOR, within, wordBits - 1L));
            return build.make(Op.OR, build.make(forth, moved[i], within), spill);
        });
    }

    /** {@code predicate} is LLVM's name for the comparison. */
    Node compare(String predicate, Node[] a, Node[] b, int bits) {
        boolean signed = predicate.startsWith("s");
        if (predicate.equals("eq") || predicate.equals("ne")) {
            Node equal = equal(a, b, bits);
            return predicate.equals("eq") ? equal : build.not(equal);
        }
        boolean swapped = predicate.endsWith("lt") || predicate.endsWith("ge");
        Node[] left = extend(swapped ? b : a, bits, signed);
        Node[] right = extend(swapped ? a : b, bits, signed);
        int top = left.length - 1;
        if (signed && top > 0 && Arrays.stream(left).allMatch(word -> word.is(0))) {
            left = new Node[] {left[top]};
            right = new Node[] {right[top]};
        }
        Node greater = build.number(0);
        for (int i = 0; i < left.length; i++) {
            Node here = build.make(signed && i == left.length - 1 ? Op.GT : Op.GTU, left[i], right[i]);
            greater = i == 0
                    ? here
                    : build.make(Op.OR, here, build.make(Op.AND, build.make(Op.EQ, left[i], right[i]), greater));
        }
        return predicate.endsWith("e") ? build.not(greater) : greater;
    }

    private Node equal(Node[] a, Node[] b, int bits) {
        if (a.length == 1) {
            // Either extension will do, so take the one that is already there.
            boolean signed = bits > 1 && a[0].signBits > wordBits - bits && b[0].signBits > wordBits - bits;
            return build.make(Op.EQ, extend(a, bits, signed)[0], extend(b, bits, signed)[0]);
        }
        Node difference = build.number(0);
        for (Node word : extend(bitwise(Op.XOR, a, b), bits, false)) {
            difference = build.make(Op.OR, difference, word);
        }
        return build.make(Op.EQ, difference, 0);
    }

    Node isNegative(Node[] value, int bits) {
        return compare("slt", value, constant(0, bits), bits);
    }
}
