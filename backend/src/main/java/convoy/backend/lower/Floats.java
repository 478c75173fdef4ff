package convoy.backend.lower;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Floating point on the machine's units where it has them, and through the runtime where it does not. */
final class Floats {
    private static final int HALF = 16;
    private static final Map<String, String> MIRRORED =
            Map.of("gt", "lt", "lt", "gt", "ge", "le", "le", "ge", "eq", "eq");
    private static final Map<String, String> NEGATED = Map.of(
            "une", "oeq", "ueq", "one", "ugt", "ole", "uge", "olt", "ult", "oge", "ule", "ogt", "ord", "uno", "true",
            "false");

    private final Builder build;
    private final InstructionInfo machine;
    private final Integers integers;
    private final DoubleUnit doubles;

    Floats(Builder build, InstructionInfo machine, Integers integers, DoubleUnit doubles) {
        this.doubles = doubles;
        this.build = build;
        this.machine = machine;
        this.integers = integers;
    }

    private static String operation(String stem, int bits) {
        return stem + (bits == Float.SIZE ? "f" : "d");
    }

    private boolean hasUnit(String stem, int bits) {
        String name = operation(stem, bits);
        return bits > build.word.bits() ? doubles.has(name) : machine.named(name) != null;
    }

    /** Runs an operation whose widest operand has so many bits, or returns null if the machine lacks it. */
    private Node @Nullable [] onUnit(String name, int bits, Node[]... operands) {
        if (bits > build.word.bits()) {
            return doubles.run(name, operands);
        }
        MachineOp operation = machine.named(name);
        Node[] inputs = Arrays.stream(operands).map(words -> words[0]).toArray(Node[]::new);
        return operation == null ? null : new Node[] {build.machine(operation, inputs)};
    }

    private static String mode(int bits) {
        return bits == HALF ? "hf" : bits == Float.SIZE ? "sf" : "df";
    }

    private Node[] routine(String name, int resultBits, List<Node[]> operands) {
        return build.callRoutine(
                name,
                integers.wordsFor(resultBits),
                operands.stream().flatMap(Arrays::stream).toArray(Node[]::new));
    }

    Node[] negate(Node[] value, int bits) {
        return integers.bitwise(Op.XOR, value, sign(bits));
    }

    Node[] absolute(Node[] value, int bits) {
        return integers.bitwise(Op.AND, value, integers.constant(Word.ones(bits - 1), bits));
    }

    Node[] copySign(Node[] magnitude, Node[] signed, int bits) {
        return integers.bitwise(Op.OR, absolute(magnitude, bits), integers.bitwise(Op.AND, signed, sign(bits)));
    }

    private Node[] sign(int bits) {
        return integers.constant(BigInteger.ONE.shiftLeft(bits - 1), bits);
    }

    Node[] arithmetic(String stem, Node[] a, Node[] b, int bits) {
        if (bits == HALF) {
            return convert(arithmetic(stem, widen(a), widen(b), Float.SIZE), Float.SIZE, HALF);
        }
        Node[] direct = onUnit(operation(stem, bits), bits, a, b);
        if (direct != null) {
            return direct;
        }
        if (stem.equals("sub") && hasUnit("add", bits)) {
            return arithmetic("add", a, negate(b, bits), bits);
        }
        long two = 1L << (bits - 2);
        if (stem.equals("mul")
                && b.length == 1
                && (b[0].is(two) || b[0].is(build.word.wrap(-two)))
                && hasUnit("add", bits)) {
            Node[] doubled = arithmetic("add", a, a, bits);
            return b[0].is(two) ? doubled : negate(doubled, bits);
        }
        return routine("__" + stem + mode(bits) + "3", bits, List.of(a, b));
    }

    /** Calls a function of {@code math.h}, given by its name for doubles, whose result has the operands' type. */
    Node[] library(String name, int bits, List<Node[]> operands) {
        if (bits == HALF) {
            return convert(
                    library(name, Float.SIZE, operands.stream().map(this::widen).toList()), Float.SIZE, HALF);
        }
        Node[] root = name.equals("sqrt") ? onUnit(operation(name, bits), bits, operands.get(0)) : null;
        return root != null ? root : routine(libraryName(name, bits), bits, operands);
    }

    static String libraryName(String name, int bits) {
        String suffix = bits == Float.SIZE ? "f" : "";
        return switch (name) {
            case "powi" -> "__powi" + mode(bits) + "2";
            // The library's own sqrt sets errno, and then comes here.
            case "sqrt" -> "__convoy_sqrt" + suffix;
            default -> name + suffix;
        };
    }

    /** Calls {@code ldexp} or {@code powi}, whose second operand is an {@code int}. */
    Node[] scale(String name, Node[] value, Node exponent, int bits) {
        return bits == HALF
                ? convert(scale(name, widen(value), exponent, Float.SIZE), Float.SIZE, HALF)
                : routine(libraryName(name, bits), bits, List.of(value, new Node[] {exponent}));
    }

    Node compare(String predicate, Node[] a, Node[] b, int bits) {
        if (bits == HALF) {
            return compare(predicate, widen(a), widen(b), Float.SIZE);
        }
        String negated = NEGATED.get(predicate);
        if (negated != null) {
            return build.not(compare(negated, a, b, bits));
        }
        if (predicate.equals("false")) {
            return build.number(0);
        }
        if (predicate.equals("uno")) {
            return build.make(Op.OR, isNaN(a, bits), isNaN(b, bits));
        }
        if (predicate.equals("one")) {
            return build.make(Op.OR, compare("ogt", a, b, bits), compare("olt", a, b, bits));
        }
        String stem = predicate.substring(1);
        Node direct = compareOnUnit(stem, a, b, bits);
        if (direct != null) {
            return direct;
        }
        Node strict = stem.endsWith("e") ? compareOnUnit(stem.charAt(0) + "t", a, b, bits) : null;
        Node equal = strict == null ? null : compareOnUnit("eq", a, b, bits);
        if (strict != null && equal != null) {
            return build.make(Op.OR, strict, equal);
        }
        if (b.length == 1 && b[0].isNumber() && !a[0].isNumber() && (stem.equals("gt") || stem.equals("ge"))) {
            long infinity = infinity(bits);
            if (b[0].number > 0 && b[0].number < infinity) {
                // Positive numbers are ordered as their bits are, with only NaNs above infinity.
                long least = stem.equals("gt") ? b[0].number + 1 : b[0].number;
                return integers.compare(
                        "ule",
                        new Node[] {build.make(Op.ADD, a[0], -least)},
                        integers.constant(infinity - least, bits),
                        bits);
            }
        }
        Node[] order = routine("__" + stem + mode(bits) + "2", Integer.SIZE, List.of(a, b));
        return integers.compare(
                stem.equals("eq") ? stem : "s" + stem, order, integers.constant(0, Integer.SIZE), Integer.SIZE);
    }

    private @Nullable Node compareOnUnit(String stem, Node[] a, Node[] b, int bits) {
        Node[] result = hasUnit(stem, bits)
                ? onUnit(operation(stem, bits), bits, a, b)
                : onUnit(operation(requireNonNull(MIRRORED.get(stem)), bits), bits, b, a);
        if (result != null && bits == Float.SIZE && build.word.bits() == Integer.SIZE) {
            result[0].zeros = build.word.unsigned(~1L);
        }
        return result == null ? null : build.make(Op.AND, result[0], 1);
    }

    static int fractionBits(int bits) {
        return bits == HALF ? 10 : bits == Float.SIZE ? 23 : 52;
    }

    private static long infinity(int bits) {
        return Word.ones(bits - 1) & ~Word.ones(fractionBits(bits));
    }

    Node isNaN(Node[] value, int bits) {
        return integers.compare("ugt", absolute(value, bits), integers.constant(infinity(bits), bits), bits);
    }

    /** LLVM's class test. From bit 0 of the mask: two kinds of NaN, then infinite to zero to infinite again. */
    Node isInClass(Node[] value, long mask, int bits) {
        long normal = 1L << fractionBits(bits);
        long infinity = infinity(bits);
        long quiet = infinity + normal / 2;
        long[][] magnitudes = {
            {infinity + 1, quiet - 1},
            {quiet, Word.ones(bits - 1)},
            {infinity, infinity},
            {normal, infinity - 1},
            {1, normal - 1},
            {0, 0}
        };
        Node negative = integers.isNegative(value, bits);
        Node result = build.number(0);
        for (int i = 0; i < magnitudes.length; i++) {
            Node wanted =
                    build.select(negative, build.number(mask >> i & 1), build.number(mask >> (i < 2 ? i : 11 - i) & 1));
            Node[] offset = integers.subtract(absolute(value, bits), integers.constant(magnitudes[i][0], bits));
            Node inside =
                    integers.compare("ule", offset, integers.constant(magnitudes[i][1] - magnitudes[i][0], bits), bits);
            result = build.make(Op.OR, result, build.make(Op.AND, inside, wanted));
        }
        return result;
    }

    Node[] toInteger(Node[] value, int from, int to, boolean signed) {
        if (from == HALF) {
            return toInteger(widen(value), Float.SIZE, to, signed);
        }
        int bits = conversionBits(from == Double.SIZE && doubles.has("cdl") ? Math.max(to, from) : to);
        boolean viaSigned = signed || to < bits;
        Node[] direct = bits != from
                ? null
                : onUnit((bits == Float.SIZE ? "cfi" : "cdl") + (viaSigned ? "" : "u"), bits, value);
        Node[] result = direct != null
                ? direct
                : routine(
                        "__fix" + (viaSigned ? "" : "uns") + mode(from) + integerMode(bits),
                        bits,
                        List.<Node[]>of(value));
        return integers.resize(result, bits, to, signed);
    }

    Node[] fromInteger(Node[] value, int from, int to, boolean signed) {
        if (to == HALF) {
            return convert(fromInteger(value, from, Float.SIZE, signed), Float.SIZE, HALF);
        }
        int bits = conversionBits(to == Double.SIZE && doubles.has("cld") ? Math.max(from, to) : from);
        Node[] whole = integers.resize(value, from, bits, signed);
        boolean viaSigned =
                signed || from < bits || (bits == build.word.bits() && KnownBits.isNonNegative(whole[0], build.word));
        Node[] direct =
                bits != to ? null : onUnit((bits == Float.SIZE ? "cif" : "cld") + (viaSigned ? "" : "u"), bits, whole);
        return direct != null
                ? direct
                : routine(
                        "__float" + (viaSigned ? "" : "un") + integerMode(bits) + mode(to), to, List.<Node[]>of(whole));
    }

    private static int conversionBits(int bits) {
        return bits <= Integer.SIZE ? Integer.SIZE : bits <= Long.SIZE ? Long.SIZE : 2 * Long.SIZE;
    }

    private static String integerMode(int bits) {
        return bits == Integer.SIZE ? "si" : bits == Long.SIZE ? "di" : "ti";
    }

    private Node[] widen(Node[] half) {
        return convert(half, HALF, Float.SIZE);
    }

    Node[] convert(Node[] value, int from, int to) {
        if (from == HALF && to == Double.SIZE) {
            return convert(widen(value), Float.SIZE, to);
        }
        Node[] direct = Math.min(from, to) == HALF ? null : onUnit(from < to ? "cfd" : "cdf", Double.SIZE, value);
        return direct != null
                ? direct
                : routine(
                        "__" + (from < to ? "extend" : "trunc") + mode(from) + mode(to) + "2",
                        to,
                        List.<Node[]>of(value));
    }
}
