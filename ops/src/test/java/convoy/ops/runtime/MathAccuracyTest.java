package convoy.ops.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.testing.TargetRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MathAccuracyTest {
    private static final int SAMPLES = 12;

    private record Function(String inC, DoubleUnaryOperator inJava, double from, double to) {}

    private static final List<Function> FUNCTIONS = List.of(
            new Function("sin(x)", StrictMath::sin, -10, 10),
            new Function("cos(x)", StrictMath::cos, -1e30, 1e30),
            new Function("tan(x)", StrictMath::tan, -400, 400),
            new Function("asin(x)", StrictMath::asin, -1, 1),
            new Function("acos(x)", StrictMath::acos, -1, 1),
            new Function("atan2(x, -3)", x -> StrictMath.atan2(x, -3), -9, 9),
            new Function("exp(x)", StrictMath::exp, -100, 88),
            new Function("expm1(x)", StrictMath::expm1, -1, 1),
            new Function("log(x)", StrictMath::log, 0, 4),
            new Function("log10(x)", StrictMath::log10, 0, 1e20),
            new Function("log1p(x)", StrictMath::log1p, -0.01, 0.01),
            new Function("pow(x, 41.25)", x -> StrictMath.pow(x, 41.25), 0.2, 8),
            new Function("cbrt(x)", StrictMath::cbrt, -1e9, 1e9),
            new Function("hypot(x, 3)", x -> StrictMath.hypot(x, 3), -9, 9),
            new Function("sinh(x)", StrictMath::sinh, -3, 3),
            new Function("tanh(x)", StrictMath::tanh, -3, 3));

    /** With 64 bits the reference is no more precise than the result, and has an error of its own. */
    @ParameterizedTest
    @CsvSource({"oacc, dsp, double, 1", "c99, wide, double, 2", "c99, dsp, float, 1"})
    void resultsAreWithinAnUlp(String abi, String machine, String type, int ulps, @TempDir Path directory)
            throws Exception {
        Random random = new Random(1);
        StringBuilder source = new StringBuilder("#include <math.h>\n#include <stdio.h>\nint main(void) {\n");
        for (Function function : FUNCTIONS) {
            String inputs = random.doubles(SAMPLES, function.from, function.to)
                    .mapToObj(Double::toHexString)
                    .collect(Collectors.joining(", "));
            String call = type.equals("float") ? function.inC.replace("(", "f(") : function.inC;
            source.append("{ static const %s in[] = {%s};\n".formatted(type, inputs));
            source.append("  for (int i = 0; i < %d; i++) { double x = in[i]; printf(\"%%a %%a\\n\", x, %s); } }\n"
                    .formatted(SAMPLES, call));
        }
        Path file = Files.writeString(directory.resolve("accuracy.c"), source + "}\n");

        TargetRunner.Outcome outcome = TargetRunner.shared()
                .run(
                        TargetRunner.exampleMachine(machine),
                        List.of("--abi=" + abi, "-O1", "-w", "-fno-builtin", file.toString()));

        assertThat(outcome.fault()).isEmpty();
        double[] printed = Pattern.compile("\\s")
                .splitAsStream(outcome.output())
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertThat(printed).hasSize(2 * SAMPLES * FUNCTIONS.size());
        for (int i = 0; i < printed.length; i += 2) {
            Function function = FUNCTIONS.get(i / 2 / SAMPLES);
            double expected = function.inJava.applyAsDouble(printed[i]);
            double ulp = abi.equals("c99") && type.equals("double") ? Math.ulp(expected) : Math.ulp((float) expected);
            assertThat(printed[i + 1])
                    .as("%s at %s", function.inC, printed[i])
                    .isBetween(expected - ulps * ulp, expected + ulps * ulp);
        }
    }
}
