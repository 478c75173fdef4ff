package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import convoy.common.job.MachineFiles;
import convoy.hardware.cost.HardwareCost;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuggestCommandTest {
    /** One loop waits for a table, and the other for arithmetic. */
    private static final String LOOPS = """
            unsigned table[16] = {0x350, 0x9a0, 0x170, 0x4e0, 0xc20, 0x6b0};
            volatile unsigned seed = 0x1234;
            unsigned walk(unsigned x, int n) {
                while (n--) x = table[x >> 4 & 15] ^ n;
                return x;
            }
            unsigned mix(unsigned x, int n) {
                while (n--) x = x >> 3 ^ x << 5 ^ 77;
                return x;
            }
            """;

    @TempDir
    Path directory;

    private Path program(String main) throws IOException {
        return Files.writeString(directory.resolve("loops.c"), LOOPS + main);
    }

    private static Invocation suggest(Object... arguments) {
        return Invocation.of("machine", "suggest", Invocation.DSP, "--cache-dir", Invocation.CACHE, List.of(arguments));
    }

    private Execution run(Path machine, Path source) throws IOException {
        Path tpef = directory.resolve("loops.tpef");
        Invocation.cc("-a", machine, "-O1", source, "-o", tpef).succeeded();
        return Execution.of(Request.readMachine(machine), Files.readAllBytes(tpef), 1_000_000);
    }

    private static HardwareCost cost(Path adf) {
        MachineFiles files = Request.readMachine(adf);
        return HardwareCost.of(files.machine(), files.operations());
    }

    @Test
    void theWrittenMachineIsUsedAsItIsAndTakesThePrintedCycles() throws IOException {
        Path source = program("int putchar(int); int main(void) { putchar('a' + (mix(walk(seed, 300), 300) & 15)); }");
        Path first = directory.resolve("new machine");
        Path again = directory.resolve("again");

        String report = suggest("-o", first, "--trials", 2, "--area", "10%", "-j", 3, "--", "-O1", source)
                .succeeded()
                .output();
        suggest("-o", again, "--trials", 2, "--area", 10, "-j", 1, "--", "-O1", source)
                .succeeded();

        Path machine = first.resolve("dsp.adf");
        assertThat(again.resolve("dsp.adf")).hasSameBinaryContentAs(machine);
        assertThat(again.resolve("dsp.opp")).hasSameBinaryContentAs(first.resolve("dsp.opp"));
        Execution before = run(Invocation.DSP, source);
        Execution after = run(machine, source);
        assertThat(after.output()).isEqualTo(before.output());
        assertThat(after.cycles()).isLessThan(before.cycles() * 9 / 10);
        assertThat(report).containsPattern(before.cycles() + " +" + after.cycles() + " +-\\S+%  cycles of");
        assertThat(cost(machine).luts())
                .isLessThanOrEqualTo(cost(Invocation.DSP).luts() * 110 / 100);
        assertThat(cost(machine).omitted()).isEmpty();
        Invocation.of("rtl", "-a", machine, "-o", directory.resolve("core")).succeeded();
    }

    @Test
    void theRowsAccountForTheWholeGainWhenOneOperationReplacesAnother() throws IOException {
        Path source = program("""
                int main(void) {
                    unsigned x = seed;
                #pragma nounroll
                    for (int i = 0; i < 500; i++) x ^= i, x = (x << 7 | x >> 25) + i, x = x << 9 | x >> 23;
                    seed = x;
                }
                """);

        String report = suggest("--trials", 3, "--", "-O1", source).succeeded().output();

        List<MatchResult> rows = Pattern.compile("(?m)^ *([\\d.]+)% +(-?\\d+) ")
                .matcher(report)
                .results()
                .toList();
        double left = rows.stream()
                .mapToDouble(row -> 1 - Double.parseDouble(row.group(1)) / 100)
                .reduce(1, (a, b) -> a * b);
        int luts = rows.stream().mapToInt(row -> Integer.parseInt(row.group(2))).sum();
        int before = cost(Invocation.DSP).luts();
        MatchResult cycles = Pattern.compile("(\\d+) +(\\d+) +\\S+  cycles of")
                .matcher(report)
                .results()
                .findFirst()
                .orElseThrow();
        assertThat(report).contains("rotl(").doesNotContain(" rotl in");
        assertThat(left)
                .isCloseTo(Double.parseDouble(cycles.group(2)) / Double.parseDouble(cycles.group(1)), within(0.002));
        assertThat(report).containsPattern(before + " +" + (before + luts) + " .*LUTs");
    }

    @Test
    void onlyTheMeasuredFunctionCountsAndItRunsOnTheInput() throws IOException {
        Path source = program("""
                int main(int argc, char **argv) { return walk(mix(seed, 5000), argc > 1 ? argv[1][0] : 0) == 1; }
                """);

        assertThat(suggest("--trials", 1, "--measure", "walk", "--arg", "z", "--", "-O1", source)
                        .succeeded()
                        .output())
                .contains("ld32(");
    }

    @Test
    void aTrialWithAnotherOutputIsLeftOut() throws IOException {
        Path source = program("""
                int putchar(int);
                void _exit(int);
                int main(void) {
                    unsigned x = seed;
                    for (int i = 0; i < 100; i++) x = mix(mix(mix(mix(x, 1), 1), 1), 1);
                    seed = x;
                    putchar((unsigned)_exit + (unsigned)main + (unsigned)putchar);
                }
                """);

        Invocation result = suggest("--trials", 1, "--", "-O1", source).succeeded();

        assertThat(result.errors()).contains("gave another output");
        assertThat(result.output()).contains("No operation");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --area lots -- a.c  | --area is a percentage
            --trials 0 -- a.c   | --trials must be from 1
            --area 5            | name the program's files after --
            """)
    void aMistakeIsNamed(String words, String message) {
        Invocation result = suggest(List.of(words.split(" ")));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.errors()).contains(message);
    }

    @Test
    void theStartingMachineIsNotOverwritten() throws IOException {
        Path machine = Files.copy(Invocation.DSP, directory.resolve("dsp.adf"));

        assertThat(Invocation.of("machine", "suggest", machine, "-o", directory, "--", program(""))
                        .errors())
                .contains("would be overwritten");
    }
}
