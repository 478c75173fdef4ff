package convoy.backend.lower;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Division and float conversions of integers of more than two words, for which the runtime has no routines. */
final class WideIntegers {
    private final Builder build;
    private final Integers integers;
    private final Floats floats;

    WideIntegers(Lowering lowering) {
        this.build = lowering.build;
        this.integers = lowering.integers;
        this.floats = lowering.floats;
    }

    boolean isWide(int bits) {
        return integers.wordsFor(bits) > 2;
    }

    /** Restoring division, one bit in each turn of a loop. */
    Node[] divide(Op op, Node[] a, Node[] b, int bits) {
        boolean signed = op == Op.DIV || op == Op.MOD;
        int words = a.length;
        int whole = words * build.word.bits();
        Node[] divisor = magnitude(b, bits, signed);
        // The dividend leaves the top of the low half as the quotient enters at its bottom.
        Node[] start = integers.resize(magnitude(a, bits, signed), whole, 2 * whole, false);
        Node[] end = repeat(
                join(start, build.number(whole)),
                state -> {
                    Node[] pair = Arrays.copyOf(state, 2 * words);
                    Node[] shifted = integers.shiftBy(Op.SHL, pair, 1, 2 * whole);
                    Node[] rest = Arrays.copyOfRange(shifted, words, 2 * words);
                    Node fits = build.make(
                            Op.OR, integers.isNegative(pair, 2 * whole), integers.compare("uge", rest, divisor, whole));
                    Node[] quotient = Arrays.copyOf(shifted, words);
                    quotient[0] = build.make(Op.OR, quotient[0], fits);
                    return join(
                            join(quotient, integers.select(fits, integers.subtract(rest, divisor), rest)),
                            build.make(Op.ADD, state[2 * words], -1));
                },
                state -> build.make(Op.EQ, state[2 * words], 0));
        Node negative = signed ? integers.isNegative(a, bits) : build.number(0);
        if (op == Op.MOD || op == Op.MODU) {
            return negateIf(negative, Arrays.copyOfRange(end, words, 2 * words));
        }
        return negateIf(
                signed ? build.make(Op.XOR, negative, integers.isNegative(b, bits)) : negative,
                Arrays.copyOf(end, words));
    }

    /** Halves the magnitude until it fits 64 bits. What is lost sticks to the lowest, so that the result rounds once. */
    Node[] toFloat(Node[] value, int from, int to, boolean signed) {
        int words = value.length;
        int whole = words * build.word.bits();
        Function<Node[], Node> fits = state -> integers.compare(
                "eq",
                integers.shiftBy(Op.SHRU, Arrays.copyOf(state, words), Long.SIZE, whole),
                integers.constant(0, whole),
                whole);
        Node[] end = repeat(
                join(magnitude(value, from, signed), build.number(0)),
                state -> {
                    Node[] half = integers.shiftBy(Op.SHRU, Arrays.copyOf(state, words), 1, whole);
                    half[0] = build.make(Op.OR, half[0], build.make(Op.AND, state[0], 1));
                    return integers.select(fits.apply(state), state, join(half, build.make(Op.ADD, state[words], 1)));
                },
                fits);
        Node[] leading = floats.fromInteger(Arrays.copyOf(end, integers.wordsFor(Long.SIZE)), Long.SIZE, to, false);
        Node[] result = floats.scale("ldexp", leading, end[words], to);
        return signed ? integers.select(integers.isNegative(value, from), floats.negate(result, to), result) : result;
    }

    Node[] fromFloat(Node[] value, int from, int to) {
        int fractionBits = Floats.fractionBits(from);
        int whole = integers.wordsFor(to) * build.word.bits();
        Node[] fraction = integers.bitwise(Op.AND, value, integers.constant(Word.ones(fractionBits), from));
        Node[] significand = integers.resize(
                integers.bitwise(Op.OR, fraction, integers.constant(1L << fractionBits, from)), from, whole, false);
        Node biased = integers.shiftBy(Op.SHRU, floats.absolute(value, from), fractionBits, from)[0];
        Node exponent = build.make(Op.ADD, biased, -Word.ones(from - fractionBits - 2));
        Node left = build.make(Op.ADD, exponent, -fractionBits);
        Node[] shifted = integers.select(
                build.make(Op.GT, left, 0),
                integers.shift(Op.SHL, significand, new Node[] {left}, whole),
                integers.shift(Op.SHRU, significand, new Node[] {build.negate(left)}, whole));
        Node[] magnitude = integers.select(build.make(Op.GT, exponent, -1), shifted, integers.constant(0, whole));
        return negateIf(integers.isNegative(value, from), magnitude);
    }

    /** Applies a step to some words, at least once, until they satisfy a condition. */
    private Node[] repeat(Node[] start, UnaryOperator<Node[]> step, Function<Node[], Node> until) {
        Block loop = build.function.newBlock();
        Block done = build.function.newBlock();
        build.jump(loop);
        Node[] phis = Arrays.stream(start)
                .map(word -> build.function.newPhi(loop, word, word))
                .toArray(Node[]::new);
        build.in(loop);
        Node[] next = step.apply(phis);
        for (int i = 0; i < phis.length; i++) {
            phis[i].inputs[1] = next[i];
        }
        build.branch(until.apply(next), done, loop);
        build.in(done);
        return next;
    }

    private Node[] magnitude(Node[] value, int bits, boolean signed) {
        Node[] extended = integers.extend(value, bits, signed);
        return signed ? negateIf(integers.isNegative(value, bits), extended) : extended;
    }

    private Node[] negateIf(Node condition, Node[] value) {
        Node[] zero = integers.constant(0, value.length * build.word.bits());
        return integers.select(condition, integers.subtract(zero, value), value);
    }

    private static Node[] join(Node[] first, Node... second) {
        return Stream.of(first, second).flatMap(Arrays::stream).toArray(Node[]::new);
    }
}
