package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.OperationSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanguageTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "calls.c, minimal, -O3, oacc",
        "calls.c, minimal, -O0, c99",
        "calls.c, dsp, -Os, c99",
        "calls.c, wide, -O3, c99",
        "language.c, minimal, -O3, oacc",
        "language.c, dsp, -O0, oacc",
        "language.c, wide, -O3, c99",
        "bit-integers.c, dsp, -O3, c99",
        "bit-integers.c, minimal, -O0, c99",
        "doubles.c, dsp, -O1, c99",
        "assembly.c, dsp, -O3, oacc",
        "assembly.c, dsp, -O0, oacc"
    })
    void selfCheckingProgramPasses(String source, String machine, String level, String abi) throws Exception {
        Build.of(Build.example(machine), source, level, "--abi=" + abi).passesItsChecks();
    }

    @ParameterizedTest
    @CsvSource({"dsp", "wide"})
    void aVariableLengthArrayIsReadBeforeItsMemoryIsReused(String machine) throws Exception {
        Build.of(Build.example(machine), "reused-stack.c").passesItsChecks();
    }

    @Test
    void anIntrinsicsIntegerOperandStaysAnInteger() throws Exception {
        assertThat(Build.of(Build.example("dsp"), "exponents.ll").hasty().output())
                .isEqualTo("16 8 1 0 8 50 5 32\n");
    }

    @Test
    void aSwitchThatIsCutIntoPiecesStillFindsEveryCase() throws Exception {
        String cases = IntStream.range(-1400, 1400)
                .mapToObj(i -> "case " + i * 7 + (i % 5 == 0 ? ": break;" : ": return " + i * 31 + ";"))
                .collect(Collectors.joining("\n"));
        Path source = Files.writeString(directory.resolve("m.c"), """
                #include <stdio.h>
                __attribute__((noinline)) int pick(int k) { switch (k) { %s } return k; }
                int main(void) {
                    int wrong = 0;
                    for (int k = -9800; k < 9800; k++) wrong += pick(k) != (k %% 7 || k %% 5 == 0 ? k : k / 7 * 31);
                    printf("%%d", wrong);
                }""".formatted(cases));

        assertThat(Build.of(Build.example("wide"), source.toString()).hasty().output())
                .isEqualTo("0");
    }

    /** A block is cut every 600 nodes from its end, which for these lengths falls among the parameters. */
    @Test
    void aLongFirstBlockIsCutBehindItsParameters() throws Exception {
        String functions = IntStream.range(594, 600)
                .mapToObj(length -> "__attribute__((noinline)) int f" + length + "(int a, int b, int c) {"
                        + "v = 1;".repeat(length) + "return a - b - c; }\n")
                .collect(Collectors.joining());
        String calls = IntStream.range(594, 600)
                .mapToObj(length -> "CHECK(f" + length + "(50 * v, 20 * v, v) == 29);")
                .collect(Collectors.joining());

        Build.ofText(
                        Build.example("dsp"),
                        OperationSet.BASE,
                        directory,
                        "volatile int v = 1;\n" + functions + "int main(void) {" + calls + "DONE(); }")
                .hasty()
                .passesItsChecks();
    }

    @Test
    void aGlobalPointsIntoAnotherFilesGlobal() throws Exception {
        Path first = Files.writeString(directory.resolve("a.c"), "char text[] = \"abcdef\";");
        Path second = Files.writeString(directory.resolve("b.c"), """
                #include <stdio.h>
                extern char text[];
                char *volatile middle = text + 3;
                int main(void) { text[4] = 'E'; puts(middle); }""");

        assertThat(Build.of(Build.example("wide"), second.toString(), "--partitions=2", first.toString())
                        .output())
                .isEqualTo("dEf\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "1 -> nowhere.in1t;"                | the machine has no port nowhere.in1t
            "0 -> rf.0;"                        | it writes rf.0, which points to the stack
            "1 -> rf.3, 2 -> rf.3;"             | write to the same place
            "rf.3 -> gcu.jump.1;"               | its delay slots run past the end
            "1 -> %0;" : "=m"(word)             | an operand in memory is not supported
            """)
    void faultyAssemblyIsRefused(String statement, String reason) throws Exception {
        Path source = Files.writeString(
                directory.resolve("m.c"), "int word; int main(void) { __asm__ volatile(" + statement + "); }");

        assertThat(Build.of(Build.example("dsp"), source.toString()).fault())
                .contains("in function main: inline assembly", reason);
    }

    @Test
    void aFunctionThatIsNotOptimizedStillHasItsBuiltinsLowered() throws Exception {
        Path source = Files.writeString(directory.resolve("m.c"), """
                #include <stdio.h>
                _Atomic int count;
                __attribute__((optnone)) int main(void) {
                    char text[7], *p = text;
                    count += 2;
                    printf("%d %d %d", count, __builtin_constant_p(*p), __builtin_object_size(p, 0) >= 7);
                }""");
        assertThat(Build.of(Build.example("dsp"), source.toString()).output()).isEqualTo("2 0 1");
    }

    @Test
    void aThreadLocalObjectIsDestroyedAtTheEnd() throws Exception {
        Path source = Files.writeString(directory.resolve("m.cpp"), """
                #include <cstdio>
                struct Noisy { Noisy() { puts("made"); } ~Noisy() { puts("gone"); } };
                int main() { thread_local Noisy noisy; puts("used"); }""");
        assertThat(Build.of(Build.example("dsp"), source.toString(), "--abi=c99")
                        .output())
                .isEqualTo("made\nused\ngone\n");
    }
}
