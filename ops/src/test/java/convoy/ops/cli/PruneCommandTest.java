package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.machine.AdfReader;
import convoy.explore.machine.Connection;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.openasip.Executables;
import convoy.ops.openasip.OpenAsipTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruneCommandTest {
    @TempDir
    Path directory;

    private Invocation prune(Path output, Object... arguments) {
        return Invocation.of(
                "prune", "-a", Invocation.DSP, "-o", output, "--cache-dir", Invocation.CACHE, List.of(arguments));
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Execution run(Path machine, Path program) throws IOException {
        Path tpef = directory.resolve("program.tpef");
        Invocation.cc("-a", machine, program, "-o", tpef).succeeded();
        return Execution.of(Request.readMachine(machine), Files.readAllBytes(tpef), 1_000_000);
    }

    @Test
    void mostConnectionsGoAndOtherProgramsStillRun() throws IOException, InterruptedException {
        Path sum = write(
                "sum.c",
                "volatile int n = 300; int main(void) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }");
        Path pruned = directory.resolve("pruned.adf");
        Path again = directory.resolve("again.adf");

        Invocation result = prune(pruned, "--slowdown", "10%", "--trials", 24, "-j", 3, "--", sum)
                .succeeded();
        prune(again, "--slowdown", 10, "--trials", 24, "-j", 1, "--", sum).succeeded();

        assertThat(again).hasSameBinaryContentAs(pruned);
        List<Connection> original = Connection.allOf(AdfReader.read(Invocation.DSP));
        assertThat(Connection.allOf(AdfReader.read(pruned)))
                .isSubsetOf(original)
                .hasSizeLessThan(original.size() / 2);
        long cycles = run(pruned, sum).cycles();
        assertThat(cycles).isLessThanOrEqualTo(run(Invocation.DSP, sum).cycles() * 110 / 100);
        assertThat(result.output())
                .containsPattern(cycles + " +\\S+%  cycles of")
                .containsPattern("-\\S+%  LUTs")
                .contains("ns to run", "instruction memory bits for");

        // It multiplies, prints and needs long immediates, none of which the measured program did.
        Path other = write("other.c", """
                #include <stdio.h>
                volatile int factor = 77777;
                int main(void) { putchar(factor * 12345 == 960157065 ? 'y' : 'n'); }
                """);
        assertThat(run(pruned, other).output()).isEqualTo("y");
        assumeTrue(Executables.isOnPath("ttasim") && Executables.isOnPath("generatebits"), "needs OpenASIP");
        byte[] tpef = Files.readAllBytes(directory.resolve("program.tpef"));
        assertThat(OpenAsipTools.simulate(pruned, tpef, Duration.ofMinutes(1)).output())
                .asString()
                .isEqualTo("y");
        OpenAsipTools.generateBits(pruned, tpef, Duration.ofMinutes(1));
    }

    @Test
    void theFirstTrialRemovesWhatIsNeverUsed() throws IOException {
        Path pruned = directory.resolve("pruned.adf");
        Path sum = write(
                "sum.c",
                "volatile int n = 300; int main(void) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }");

        prune(pruned, "--trials", 1, "--", sum).succeeded();

        // One connection of each port stays, for other programs.
        assertThat(Connection.allOf(AdfReader.read(pruned)))
                .filteredOn(each -> each.socket().startsWith("mul_"))
                .hasSize(4);
    }

    @Test
    void aProgramThatDoesNotRunToBeginWithIsAnError() throws IOException {
        Path output = directory.resolve("pruned.adf");
        Invocation result = prune(
                output,
                "--max-cycles",
                100,
                "--",
                write("endless.c", "volatile int v; int main(void) { for (;;) v++; }"));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.errors()).contains("endless.c does not run on", "limit of 100 cycles");
        assertThat(output).doesNotExist();
    }

    @Test
    void theSlowdownIsAPercentage() {
        Invocation result = prune(directory.resolve("pruned.adf"), "--slowdown", "NaN", "--", "any.c");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.errors()).contains("--slowdown is a percentage");
    }
}
