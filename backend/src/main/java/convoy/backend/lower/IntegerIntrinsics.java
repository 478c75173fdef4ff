package convoy.backend.lower;

import convoy.backend.mir.Builder;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** LLVM's intrinsics on integers. */
final class IntegerIntrinsics {
    private final Builder build;
    private final Integers integers;

    IntegerIntrinsics(Builder build, Integers integers) {
        this.build = build;
        this.integers = integers;
    }

    Node[] lower(String name, List<Node[]> operands, int bits, int resultBits) {
        Node[] a = operands.get(0);
        Node[] b = operands.get(Math.min(1, operands.size() - 1));
        boolean signed = name.startsWith("s");
        return switch (name) {
            case "ptrmask" -> integers.bitwise(Op.AND, a, b);
            case "abs" ->
                integers.normalize(
                        a.length == 1
                                ? new Node[] {build.make(Op.ABS, integers.extend(a, bits, true))}
                                : integers.select(integers.isNegative(a, bits), negate(a, bits), a),
                        bits);
            case "smin", "smax", "umin", "umax" -> integers.normalize(extreme(name, a, b, bits), bits);
            case "scmp", "ucmp" -> {
                Node greater = integers.compare(name.charAt(0) + "gt", a, b, bits);
                Node order = build.make(Op.SUB, greater, integers.compare(name.charAt(0) + "lt", a, b, bits));
                yield integers.resize(new Node[] {order}, build.word.bits(), resultBits, true);
            }
            case "fshl", "fshr" -> funnelShift(name.equals("fshl"), a, b, operands.get(2), bits);
            case "bswap" -> reverse(a, bits, Byte.SIZE);
            case "bitreverse" -> reverse(a, bits, 1);
            case "ctpop" -> population(a, bits);
            case "cttz" ->
                population(
                        integers.bitwise(Op.AND, complement(a, bits), integers.add(a, integers.constant(-1, bits))),
                        bits);
            case "ctlz" -> {
                Node[] smeared = a;
                for (int distance = 1; distance < bits; distance *= 2) {
                    smeared = integers.bitwise(Op.OR, smeared, integers.shiftBy(Op.SHRU, smeared, distance, bits));
                }
                yield population(complement(smeared, bits), bits);
            }
            case "sadd.with.overflow",
                    "uadd.with.overflow",
                    "ssub.with.overflow",
                    "usub.with.overflow",
                    "smul.with.overflow",
                    "umul.with.overflow" -> withOverflow(name.substring(1, 4), signed, a, b, bits);
            case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat" -> {
                Node[] checked = withOverflow(name.substring(1, 4), signed, a, b, bits);
                Node[] least = integers.constant(BigInteger.ONE.shiftLeft(bits - 1), bits);
                Node[] limit = signed
                        ? integers.select(integers.isNegative(a, bits), least, complement(least, bits))
                        : integers.constant(name.equals("uadd.sat") ? -1 : 0, bits);
                yield integers.normalize(
                        integers.select(checked[a.length], limit, Arrays.copyOf(checked, a.length)), bits);
            }
            default -> throw Intrinsics.unsupported(name);
        };
    }

    private Node[] negate(Node[] value, int bits) {
        return integers.subtract(integers.constant(0, bits), value);
    }

    private Node[] complement(Node[] value, int bits) {
        return integers.bitwise(Op.XOR, value, integers.normalize(integers.constant(-1, bits), bits));
    }

    private Node[] extreme(String name, Node[] a, Node[] b, int bits) {
        boolean signed = name.startsWith("s");
        boolean least = name.endsWith("min");
        if (a.length > 1) {
            return integers.select(integers.compare(name.charAt(0) + (least ? "lt" : "gt"), a, b, bits), a, b);
        }
        Op op = signed ? (least ? Op.MIN : Op.MAX) : (least ? Op.MINU : Op.MAXU);
        return new Node[] {build.make(op, integers.extend(a, bits, signed)[0], integers.extend(b, bits, signed)[0])};
    }

    /** The result's words, then the overflow flag. */
    private Node[] withOverflow(String operation, boolean signed, Node[] a, Node[] b, int bits) {
        Node[] result;
        Node overflow;
        if (operation.equals("mul")) {
            Node[] wide = integers.multiply(
                    integers.resize(a, bits, 2 * bits, signed), integers.resize(b, bits, 2 * bits, signed));
            result = integers.resize(wide, 2 * bits, bits, signed);
            overflow = integers.compare("ne", wide, integers.resize(result, bits, 2 * bits, signed), 2 * bits);
        } else {
            boolean add = operation.equals("add");
            result = integers.normalize(add ? integers.add(a, b) : integers.subtract(a, b), bits);
            overflow = signed
                    ? build.make(
                            Op.XOR,
                            integers.compare(add ? "slt" : "sgt", result, a, bits),
                            integers.isNegative(b, bits))
                    : integers.compare("ult", add ? result : a, add ? a : b, bits);
        }
        Node[] both = Arrays.copyOf(result, result.length + 1);
        both[result.length] = overflow;
        return both;
    }

    private Node[] funnelShift(boolean left, Node[] high, Node[] low, Node[] amount, int bits) {
        Node distance = build.make(Op.MODU, build.extend(amount[0], bits, false), bits);
        if (bits == 1) {
            return left ? high : low;
        }
        if (bits == build.word.bits() && high[0] == low[0]) {
            return new Node[] {
                build.make(Op.ROTL, high[0], left ? distance : build.make(Op.AND, build.negate(distance), bits - 1L))
            };
        }
        // The other half moves in two steps, since one shift by the whole width is undefined.
        Node[] rest = {build.make(Op.SUB, build.number(bits - 1L), distance)};
        Op forth = left ? Op.SHL : Op.SHRU;
        Op back = left ? Op.SHRU : Op.SHL;
        return integers.bitwise(
                Op.OR,
                integers.shift(forth, left ? high : low, new Node[] {distance}, bits),
                integers.shift(back, integers.shiftBy(back, left ? low : high, 1, bits), rest, bits));
    }

    /** Reverses the order of groups of {@code unit} bits by swapping ever larger neighbours. */
    private Node[] reverse(Node[] value, int bits, int unit) {
        int span = Math.min(build.word.bits(), Math.max(2, Integer.highestOneBit(2 * bits - 1)));
        Node[] result = new Node[value.length];
        for (int i = 0; i < value.length; i++) {
            Node word = value[value.length - 1 - i];
            for (int distance = unit; distance < span; distance *= 2) {
                long mask = alternating(distance) & Word.ones(span);
                word = build.make(
                        Op.OR,
                        build.make(Op.AND, build.make(Op.SHRU, word, distance), mask),
                        build.make(Op.SHL, build.make(Op.AND, word, mask), distance));
            }
            result[i] = word;
        }
        return integers.normalize(
                integers.shiftBy(Op.SHRU, result, span * value.length - bits, span * value.length), bits);
    }

    private Node[] population(Node[] value, int bits) {
        Node total = build.number(0);
        for (Node word : integers.extend(value, bits, false)) {
            Node sums = word;
            for (int distance = 1; distance < Math.min(bits, build.word.bits()); distance *= 2) {
                Node upper = build.make(Op.SHRU, sums, distance);
                sums = distance < Byte.SIZE
                        ? build.make(
                                Op.ADD,
                                build.make(Op.AND, sums, alternating(distance)),
                                build.make(Op.AND, upper, alternating(distance)))
                        : build.make(Op.ADD, sums, upper);
            }
            total = build.make(Op.ADD, total, build.make(Op.AND, sums, 2L * build.word.bits() - 1));
        }
        return integers.resize(new Node[] {total}, build.word.bits(), bits, false);
    }

    /** Runs of {@code length} ones and zeros in turn, ones lowest. */
    private static long alternating(int length) {
        return Long.divideUnsigned(-1, (1L << length) + 1);
    }
}
