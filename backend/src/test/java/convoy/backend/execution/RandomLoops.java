package convoy.backend.execution;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** A C program of filters and stencils that may write what they read, and the output that it must have. */
final class RandomLoops {
    private static final int SIZE = 512;
    private static final int KERNELS = 6;
    private static final int MARGIN = 8;

    private record Array(String type, String name, IntUnaryOperator narrowing, int[] values) {}

    /** In C, and as a function of the counters {@code i} and {@code k}. */
    private record Term(String text, IntBinaryOperator value) {}

    private record Statement(String text, IntConsumer run) {}

    private final SplittableRandom random;
    private final List<Array> arrays = List.of(
            new Array("int", "words", x -> x, new int[SIZE]),
            new Array("int", "others", x -> x, new int[SIZE]),
            new Array("short", "halves", x -> (short) x, new int[SIZE]),
            new Array("unsigned char", "bytes", x -> x & 255, new int[SIZE]));
    private final StringBuilder source = new StringBuilder("#include <stdio.h>\n");
    private final StringBuilder expected = new StringBuilder();

    /** The program relies on {@code -fwrapv}. */
    RandomLoops(long seed) {
        random = new SplittableRandom(seed);
        for (Array array : arrays) {
            source.append(array.type + " " + array.name + "[] = {");
            for (int i = 0; i < SIZE; i++) {
                array.values[i] = array.narrowing.applyAsInt(random.nextInt());
                source.append(array.values[i]).append(',');
            }
            source.append("};\n");
        }
        source.append("""
                #define APART __attribute__((noinline))
                static inline int distance(int a, int b) { return a > b ? a - b : b - a; }
                APART void show(void) {
                    unsigned sum = 0;
                    for (int i = 0; i < %d; i++) sum = sum * 31 + words[i] + 3 * others[i] + 5 * halves[i] + 7 * bytes[i];
                    printf("%%d\\n", sum);
                }
                """.formatted(SIZE));
        StringBuilder calls = new StringBuilder();
        for (int number = 0; number < KERNELS; number++) {
            addKernel(number);
            calls.append("kernel" + number + "(); show(); ");
        }
        source.append("int main(void) { " + calls + "}\n");
    }

    String source() {
        return source.toString();
    }

    String expected() {
        return expected.toString();
    }

    private void addKernel(int number) {
        int trips = 120 + random.nextInt(9);
        Array usual = pick();
        Statement first = statement(usual);
        Statement second = random.nextInt(3) == 0 ? statement(usual) : new Statement("", i -> {});
        source.append("APART void kernel%d(void) {\n    for (int i = 0; i < %d; i++) {\n%s%s    }\n}\n"
                .formatted(number, trips, first.text, second.text));
        for (int i = 0; i < trips; i++) {
            first.run.accept(i);
            second.run.accept(i);
        }
        int sum = 0;
        for (int i = 0; i < SIZE; i++) {
            sum *= 31;
            for (int which = 0; which < arrays.size(); which++) {
                sum += (2 * which + 1) * arrays.get(which).values[i];
            }
        }
        expected.append(sum).append('\n');
    }

    private Statement statement(Array usual) {
        int taps = List.of(2, 3, 5, 8, 26).get(random.nextInt(5));
        Term term = combine(element(usual), element(random.nextBoolean() ? usual : pick()));
        Array target = random.nextInt(3) == 0 ? usual : pick();
        Term index = index(0);
        boolean always = random.nextInt(4) > 0;
        String text = "        { int sum = 0; for (int k = 0; k < %d; k++) sum += %s; if (%s) %s[%s] = sum; }\n"
                .formatted(taps, term.text, always ? "1" : "sum & 4", target.name, index.text);
        return new Statement(text, i -> {
            int sum = 0;
            for (int k = 0; k < taps; k++) {
                sum += term.value.applyAsInt(i, k);
            }
            if (always || (sum & 4) != 0) {
                target.values[index.value.applyAsInt(i, 0)] = target.narrowing.applyAsInt(sum);
            }
        });
    }

    private Term combine(Term left, Term right) {
        return switch (random.nextInt(3)) {
            case 0 -> apply("%s * %s", left, right, (a, b) -> a * b);
            case 1 -> apply("%s ^ (%s + 1)", left, right, (a, b) -> a ^ (b + 1));
            default -> apply("distance(%s, %s)", left, right, (a, b) -> a > b ? a - b : b - a);
        };
    }

    private static Term apply(String form, Term left, Term right, IntBinaryOperator operation) {
        return new Term(
                form.formatted(left.text, right.text),
                (i, k) -> operation.applyAsInt(left.value.applyAsInt(i, k), right.value.applyAsInt(i, k)));
    }

    private Term element(Array array) {
        Term index = index(1 + random.nextInt(2));
        return new Term(array.name + "[" + index.text + "]", (i, k) -> array.values[index.value.applyAsInt(i, k)]);
    }

    private Term index(int perTap) {
        int stride = List.of(1, 1, 1, 1, 0, 2, -1).get(random.nextInt(7));
        int start = random.nextInt(MARGIN) + (stride < 0 || random.nextInt(4) == 0 ? 150 : 0);
        return new Term(
                start + " + " + stride + " * i" + (perTap == 0 ? "" : " + " + perTap + " * k"),
                (i, k) -> start + stride * i + perTap * k);
    }

    private Array pick() {
        return arrays.get(random.nextInt(arrays.size()));
    }
}
