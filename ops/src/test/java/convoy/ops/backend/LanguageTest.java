package convoy.ops.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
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
        "assembly.c, dsp, -O3, oacc",
        "assembly.c, dsp, -O0, oacc"
    })
    void selfCheckingProgramPasses(String source, String machine, String level, String abi) throws Exception {
        Build.of(Build.example(machine), source, level, "--abi=" + abi).passesItsChecks();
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
