package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.job.MachineFiles;
import convoy.hardware.cost.HardwareCost;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.openasip.Executables;
import convoy.ops.openasip.OpenAsipTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesignCommandTest {
    @TempDir
    Path directory;

    private Path program;
    private Path output;

    @BeforeEach
    void writeProgram() throws IOException {
        output = directory.resolve("new/my design");
        program = Files.writeString(directory.resolve("hash.c"), """
                volatile unsigned n = 300;
                int main(void) {
                    unsigned x = 1;
                #pragma nounroll
                    for (unsigned i = n; i; i--) x ^= x << 13, x ^= x >> 17, x ^= x << 5;
                    return x & 63;
                }
                """);
    }

    private Invocation design(Path into, Object... arguments) {
        return Invocation.of("design", "-o", into, "--cache-dir", Invocation.CACHE, List.of(arguments), "--", program);
    }

    private Execution run(Path machine, Path source) throws IOException {
        Path tpef = directory.resolve("program.tpef");
        Invocation.cc("-a", machine, source, "-o", tpef).succeeded();
        return Execution.of(Request.readMachine(machine), Files.readAllBytes(tpef), 1_000_000);
    }

    @Test
    void theBestMachineIsSmallFastRepeatableAndRunsOtherPrograms() throws IOException, InterruptedException {
        Path best = output.resolve("best.adf");
        Path again = directory.resolve("again");

        Invocation first =
                design(output, "--max-luts", 1800, "--trials", 12, "-j", 3).succeeded();
        Invocation second =
                design(again, "--max-luts", 1800, "--trials", 12, "-j", 1).succeeded();

        assertThat(again.resolve("best.adf")).hasSameBinaryContentAs(best);
        assertThat(second.errors()).contains("tried 12 machines; 12 came from the cache");
        MachineFiles files = Request.readMachine(best);
        HardwareCost cost = HardwareCost.of(files.machine(), files.operations());
        assertThat(cost.luts()).isLessThanOrEqualTo(1800);
        assertThat(cost.omitted()).isEmpty();
        assertThat(files.operations().custom()).isNotEmpty();
        assertThat(first.errors()).containsPattern("new operations:\n +\\w+: .*a << 13");
        Execution designed = run(best, program);
        Execution dsp = run(Invocation.DSP, program);
        assertThat(designed.exitStatus()).isEqualTo(dsp.exitStatus());
        assertThat(designed.cycles()).isLessThan(dsp.cycles() * 3 / 4);
        assertThat(first.output()).containsPattern(cost.luts() + " +" + designed.cycles() + " .*best.adf");
        assertThat(output.resolve("report.html")).content().contains("Convoy design", "best.adf");

        Path other = Files.writeString(directory.resolve("other.c"), """
                #include <stdio.h>
                volatile int factor = 77777;
                int main(void) { putchar(factor * 12345 == 960157065 ? 'y' : 'n'); }
                """);
        assertThat(run(best, other).output()).isEqualTo("y");
        assumeTrue(Executables.isOnPath("ttasim"), "needs OpenASIP");
        byte[] tpef = Files.readAllBytes(directory.resolve("program.tpef"));
        assertThat(OpenAsipTools.simulate(best, tpef, Duration.ofMinutes(1)).output())
                .asString()
                .isEqualTo("y");
    }

    @Test
    void aMissedGoalIsAnErrorAndLeavesNoBestMachine() throws IOException {
        Files.createDirectories(output);
        for (String earlier : List.of("best.adf", "front-1.adf", "mine.adf")) {
            Files.writeString(output.resolve(earlier), "");
        }

        Invocation result = design(output, "--from", Invocation.DSP, "--target-cycles", 10, "--trials", 8);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.errors()).contains("error: no machine that takes at most 10 cycles was found");
        assertThat(result.output()).contains("front-", "dsp.adf (the start)");
        assertThat(output.resolve("best.adf")).doesNotExist();
        assertThat(output.resolve("front-1.adf")).doesNotExist();
        assertThat(output.resolve("mine.adf")).exists();
    }

    @Test
    void mistakesAreRefusedBeforeTheSearch() throws IOException {
        Path earlier = Files.copy(Invocation.DSP, directory.resolve("best.adf"));

        assertThat(design(directory, "--from", earlier).errors()).contains("would be overwritten");
        assertThat(design(program).errors()).contains("is not a directory");
        assertThat(design(output, "--max-luts", 0).errors()).contains("--max-luts must be positive");
        assertThat(design(output, "--trials", 1).errors()).contains("--trials must be from");
        assertThat(design(output, "--max-cycles", 10).errors()).contains("on the starting machine", "hash.c fails");
    }
}
