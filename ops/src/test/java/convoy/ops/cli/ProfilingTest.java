package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.ops.openasip.Executables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sim --profile}, {@code --callgrind} and {@code --html}, and {@code --measure} in every command. */
class ProfilingTest {
    /** The set-up divides, which the machine must emulate. The optimizer would inline the kernel. */
    private static final String SET_UP_AND_KERNEL = """
            #include <stdio.h>
            short table[64]; volatile int size = 64, rounds = ROUNDS, sink;
            static void kernel(int round) {
                int sum = 0;
                for (int i = 0; i < size; i++) sum += table[i] * round;
                sink = sum;
            }
            int main(void) {
                for (int i = 0; i < size; i++)
                    table[i] = 2000000000 / (i + size);
                putchar('\\n');
                for (int round = 0; round != rounds; round++) kernel(round);
            }
            """;

    @TempDir
    Path directory = Path.of("");

    /** With -1 rounds it does not end for a long time. */
    private Path source(int rounds) throws IOException {
        return Files.writeString(directory.resolve("two words.c"), SET_UP_AND_KERNEL.replace("ROUNDS", "" + rounds));
    }

    private Path program() {
        return directory.resolve("p.tpef");
    }

    private void compile(Object... arguments) {
        Invocation.cc("-o", program(), List.of(arguments)).succeeded();
    }

    private Invocation sim(Object... options) {
        return Invocation.of("sim", "-a", Invocation.DSP, program(), List.of(options));
    }

    private static long figure(String text, String pattern) {
        Matcher found = Pattern.compile(pattern, Pattern.MULTILINE).matcher(text);
        assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
        return Long.parseLong(found.group(1).replace(",", ""));
    }

    private static long cycles(Invocation run) {
        return figure(run.errors(), "^cycles: (\\d+)");
    }

    @Test
    void theProfileHasCallersAndInlinedFramesAndChargesEmulationToItsLine() throws Exception {
        compile("-g", source(3));
        Path file = directory.resolve("callgrind.out");

        Invocation run = sim("--stats", "--profile", "--callgrind", file).succeeded();

        String text = run.errors();
        long division = figure(text, "(\\d+) +\\S+%  __divsi3$");
        assertThat(text).containsPattern(division + " +64 +from main at .*two words.c:10\n");
        assertThat(text).containsPattern(division + " +\\S+%  main at .*two words.c:10: __divsi3\n");
        assertThat(figure(text, "(\\d+) +\\S+%  \\S*/two words.c:10$")).isGreaterThan(division);
        assertThat(figure(text, "(\\d+) +100.0% +\\d+ +_start$")).isEqualTo(cycles(run));
        long kernel = figure(text, "(\\d+) +\\S+% +\\d+ +kernel \\(inlined\\)$");
        assertThat(text).containsPattern(kernel + " +from main at .*two words.c:12\n");

        assumeTrue(Executables.isOnPath("callgrind_annotate"), "needs Valgrind");
        String read = Invocation.ofProcess(directory, "callgrind_annotate", "--inclusive=yes", "--threshold=100", file)
                .succeeded()
                .output();
        assertThat(read).doesNotContainIgnoringCase("warning");
        assertThat(figure(read, "([\\d,]+) .*PROGRAM TOTALS")).isEqualTo(cycles(run));
        assertThat(figure(read, "([\\d,]+) .*:_start$")).isEqualTo(cycles(run));
        assertThat(figure(read, "([\\d,]+) .*words.c:kernel$")).isEqualTo(kernel);
        assertThat(figure(read, "2000000000.*\\n *([\\d,]+) .*__divsi3 \\(64x\\)"))
                .isEqualTo(division);
    }

    @Test
    void aSweepOfOneFunctionIsBlindToTheSetUp() throws IOException {
        Path source = source(3);
        CSVRecord whole = sweep("--", source);
        CSVRecord kernel = sweep("--measure", "kernel", "--", source);
        CSVRecord once = sweep("--", "--measure", "kernel", "--calls", 1, source);

        assertThat(whole.get("bottleneck")).startsWith("emulation");
        assertThat(kernel.get("bottleneck")).doesNotContain("emulation");
        Invocation run = Invocation.cc("--measure", "kernel", "--run", source).succeeded();
        assertThat(run.errors()).contains("calls: 3\n");
        assertThat(Long.parseLong(kernel.get("cycles")))
                .isEqualTo(cycles(run))
                .isEqualTo(3 * Long.parseLong(once.get("cycles")))
                .isBetween(3L * 64, Long.parseLong(whole.get("cycles")) / 2);
    }

    @Test
    void linesAreMeasuredWithWhatTheyInlineAndCall() throws IOException {
        Path source = source(3);
        CSVRecord kernel = sweep("--measure", "two words.c:12", "--", source);
        compile("--measure", "two words.c:12", source);
        long whole = cycles(sim("--stats"));

        Invocation setUp = sim("--measure", "two words.c:9-10", "--profile").succeeded();
        long workload = cycles(sim("--measure", source + ":12").succeeded());

        assertThat(kernel.get("bottleneck")).doesNotContain("emulation");
        assertThat(Long.parseLong(kernel.get("cycles"))).isEqualTo(workload).isGreaterThan(3L * 64);
        assertThat(cycles(setUp) + workload).isBetween(whole - 50, whole);
        assertThat(figure(setUp.errors(), "(\\d+) +100.0% +\\d+ +_start$")).isEqualTo(cycles(setUp));
        assertThat(setUp.errors()).containsPattern(" 64  __divsi3\n");
        assertThat(sim("--measure", "words.c:12").errors()).contains("no code for these lines");
        assertThat(sim("--measure", "two words.c:12", "--calls", 1).errors()).contains("does not go with lines");
    }

    private CSVRecord sweep(Object... arguments) throws IOException {
        Path csv = directory.resolve("out.csv");
        Invocation.of(
                        "sweep",
                        "--trials",
                        1,
                        "--machines",
                        Invocation.DSP,
                        "--csv",
                        csv,
                        "--cache-dir",
                        Invocation.CACHE,
                        List.of(arguments))
                .succeeded();
        return CSVParser.parse(
                        Files.readString(csv),
                        CSVFormat.RFC4180.builder().setHeader().get())
                .getRecords()
                .get(0);
    }

    @Test
    void firmwareIsMeasuredOverSomeCallsAndProfiledUpToTheLimit() throws IOException {
        Path source = source(-1);
        compile("--measure", "kernel", source);

        Invocation five = sim("--measure", "kernel", "--calls", 5, "--profile").succeeded();
        assertThat(five.errors())
                .contains("calls: 5\n", cycles(five) + "  100.0%  kernel")
                .doesNotContain("__divsi3");

        Invocation cut = sim("--profile", "--max-cycles", 20_000);
        assertThat(cut.status()).isEqualTo(1);
        assertThat(cut.errors()).containsPattern("20000 +100.0% +\\d+ +_start").contains("did not end", "__divsi3");
        assertThat(sim("--measure", "kernel", "--max-cycles", 50).errors())
                .contains("'kernel' was not measured")
                .doesNotContain("cycles: ");

        String pruned = Invocation.of(
                        "prune",
                        "-a",
                        Invocation.DSP,
                        "-o",
                        directory.resolve("pruned.adf"),
                        "--cache-dir",
                        Invocation.CACHE,
                        "--trials",
                        1,
                        "--measure",
                        "kernel",
                        "--calls",
                        5,
                        "--",
                        source)
                .succeeded()
                .output();
        assertThat(pruned).containsPattern(cycles(five) + " .*cycles of");
    }

    @Test
    void aTerminatedRunGivesItsProfileAndBacktrace() throws Exception {
        compile("--measure", "kernel", source(-1));
        Path page = directory.resolve("p.html");
        Path errors = directory.resolve("errors");
        List<String> command = new ArrayList<>(Invocation.command());
        command.addAll(
                List.of("sim", "-a", Invocation.DSP.toString(), program().toString(), "--html", page.toString()));
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            // Java handles this signal as it does Ctrl-C.
            process.toHandle().destroy();
            assertThat(process.waitFor()).isNotZero();
        } finally {
            process.destroyForcibly();
        }
        assertThat(errors).content().contains("the run was interrupted", "\n    in main at");
        assertThat(page).content(StandardCharsets.UTF_8).contains("__divsi3", "the run was interrupted");
    }

    @Test
    void aFunctionThatWasOrMayHaveBeenInlinedIsRefused() throws IOException {
        Path source = Files.writeString(directory.resolve("partly.c"), """
                volatile int sink;
                void step(void) { sink++; }
                void far(void) { sink--; }
                void (*volatile first)(void) = step, (*volatile second)(void) = far;
                __attribute__((flatten)) int main(void) { step(); first(); second(); }""");
        compile(source);
        assertThat(sim("--measure", "step").errors()).contains("cannot measure 'step'", "cc --measure step");
        compile("-g", source);
        assertThat(sim("--measure", "step").errors()).contains("cannot measure 'step': it was inlined into main");
        assertThat(sim("--measure", "far").succeeded().errors()).contains("calls: 1\n");
        compile("--measure", "step", source);
        assertThat(sim("--measure", "step").succeeded().errors()).contains("calls: 2\n");
        assertThat(Invocation.cc("--measure", "stop", "--run", source).errors()).contains("cannot measure 'stop'");
    }

    @Test
    void mistakesAreRefusedBeforeTheRun() throws IOException {
        compile(source(3));
        assertThat(sim("--calls", 3).errors()).contains("--calls goes with --measure");
        assertThat(sim("--html", program()).errors()).contains("would be overwritten");
        Invocation nowhere = sim("--callgrind", directory.resolve("missing/out"));
        assertThat(nowhere.errors()).contains("cannot write");
        assertThat(nowhere.output()).isEmpty();
    }
}
