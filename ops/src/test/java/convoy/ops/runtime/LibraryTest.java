package convoy.ops.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.testing.TargetRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs C programs that use the library. {@code dsp} and {@code minimal} are little-endian, and {@code wide} big-endian. */
class LibraryTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "memory.c, minimal, oacc",
        "memory.c, wide, oacc",
        "strings.c, dsp, oacc",
        "wide.c, wide, c99",
        "heap.c, dsp, oacc",
        "printing.c, dsp, oacc",
        "printing.c, wide, c99",
        "formats.c, dsp, oacc",
        "formats.c, wide, c99",
        "parsing.c, dsp, oacc",
        "parsing.c, wide, c99",
        "files.c, wide, c99",
        "dates.c, dsp, oacc",
        "options.c, dsp, oacc",
        "exact_math.c, dsp, oacc",
        "exact_math.c, wide, c99"
    })
    void selfCheckingProgramPasses(String program, String machine, String abi) throws Exception {
        // Without -fno-builtin, Clang would work out many of the calls itself.
        TargetRunner.Outcome outcome = run(machine, "--abi=" + abi, "-fno-builtin", "-w", "-O1", path(program));

        assertThat(outcome.fault()).isEmpty();
        assertThat(outcome.output()).isEqualTo("done\n");
    }

    @ParameterizedTest
    @CsvSource({"minimal", "wide"})
    void fastFormsOfTheMemoryRoutinesAgreeWithLoopsOverBytes(String machine) throws Exception {
        assertThat(run(machine, "-fno-builtin", "-w", "-O2", "--unroll-threshold=0", path("memory.c")))
                .isEqualTo(new TargetRunner.Outcome("", "done\n"));
    }

    @ParameterizedTest
    @CsvSource({"-O3, c99", "-O0, oacc"})
    void errnoSurvivesOptimization(String level, String abi) throws Exception {
        assertThat(run("dsp", "--abi=" + abi, "-w", level, path("errors.c")))
                .isEqualTo(new TargetRunner.Outcome("", "done\n"));
    }

    @Test
    void jumpsAndExitHandlersKeepTheirOrder() throws Exception {
        TargetRunner.Outcome outcome = run("dsp", path("control.c"));

        assertThat(outcome.fault()).isEqualTo("exit status 5");
        assertThat(outcome.output().lines())
                .containsExactly(
                        "constructor",
                        "1 arguments, then null",
                        "set",
                        "jumped with 7",
                        "jumped with 0",
                        "registered second",
                        "registered first",
                        "destructor");
    }

    @Test
    void cxxObjectsAreConstructedAndDestroyed() throws Exception {
        TargetRunner.Outcome outcome = run("dsp", "--libcxx=none", path("support.cpp"));

        assertThat(outcome.fault()).isEmpty();
        assertThat(outcome.output()).isEqualTo("+1 +3 9 -3 +4 +5 -5 -4 +2 4 4 1 0 8 -2 -1 ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            return 3                                  | 3   | ''
            _exit(4)                                  | 4   | ''
            exit(134)                                 | 134 | ''
            lwpr_print_int(-12); lwpr_print_hex(3054) | 0   | -12bee
            """)
    void reportsHowItEnded(String body, int status, String printed) throws Exception {
        Path source = Files.writeString(directory.resolve("main.c"), """
                #include <lwpr.h>
                #include <stdlib.h>
                #include <unistd.h>
                int main(void) { %s; }
                """.formatted(body));

        TargetRunner.Outcome outcome = run("dsp", source.toString());

        assertThat(outcome.fault()).isEqualTo(status == 0 ? "" : "exit status " + status);
        assertThat(outcome.output().strip()).isEqualTo(printed);
    }

    @Test
    void errPrintsEveryFormatAndEnds() throws Exception {
        Path source = Files.writeString(directory.resolve("main.c"), """
                #include <err.h>
                #include <errno.h>
                int main(void) { errno = ENOENT; err(3, "%lld", 5000000000); }
                """);

        assertThat(run("dsp", "-O1", source.toString()))
                .isEqualTo(
                        new TargetRunner.Outcome("exit status 3", "program: 5000000000: No such file or directory\n"));
    }

    private static String path(String program) {
        return TargetRunner.TEST_PROGRAMS.resolve(program).toString();
    }

    private static TargetRunner.Outcome run(String machine, String... arguments) throws InterruptedException {
        return TargetRunner.shared().run(TargetRunner.exampleMachine(machine), List.of(arguments));
    }
}
