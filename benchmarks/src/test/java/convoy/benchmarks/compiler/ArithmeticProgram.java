package convoy.benchmarks.compiler;

import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A C program that applies every {@link Arithmetic} to edge cases and to {@code samples} random inputs. */
public record ArithmeticProgram(int samples, int seed) {
    /** The edge operands of each kind in {@code operands.h}, with both signs. */
    private static final int EDGES = 20;

    /** Runs the program, and describes each result that differs from Java's. */
    public List<String> faults(TargetRunner runner, Path machine, Path work) throws IOException, InterruptedException {
        Path source = Files.writeString(work.resolve("arithmetic-" + seed + ".c"), source());
        TargetRunner.Outcome outcome =
                runner.run(machine, List.of("--abi=c99", "-I" + TargetRunner.TEST_PROGRAMS, source.toString()));
        if (!outcome.succeeded()) {
            return List.of(outcome.fault());
        }
        ByteBuffer printed = ByteBuffer.wrap(outcome.output().getBytes(StandardCharsets.ISO_8859_1));
        List<String> faults = new ArrayList<>();
        for (Arithmetic operation : Arithmetic.ALL) {
            for (int left = samples + (operation.isBinary() ? EDGES * EDGES : EDGES); left > 0; left--) {
                long a = printed.getLong();
                long b = printed.getLong();
                long actual = operation.result().canonical(printed.getLong());
                long expected = operation.result().canonical(operation.inJava().applyAsLong(a, b));
                if (actual != expected) {
                    faults.add("%s %s with a = %#x, b = %#x gave %#x, not %#x"
                            .formatted(operation.operands(), operation.inC(), a, b, actual, expected));
                }
            }
        }
        return faults;
    }

    private String source() {
        StringBuilder functions = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < Arithmetic.ALL.size(); i++) {
            Arithmetic operation = Arithmetic.ALL.get(i);
            Arithmetic.Kind kind = operation.operands();
            functions.append(
                    "static uint64_t f%d(uint64_t x, uint64_t y) { __auto_type a = %s(x), b = %2$s(y); return %s(%s); }\n"
                            .formatted(i, kind.fromBits, operation.result().toBits, operation.inC()));
            calls.append("exercise(f%d, %s, %d);\n".formatted(i, kind, operation.isBinary() ? 1 : 0));
        }
        return "#define SAMPLES %d\n#define SEED (%du * 0x9e3779b9u | 1)\n#include \"operands.h\"\n%sint main(void) {\n%s}\n"
                .formatted(samples, seed, functions, calls);
    }
}
