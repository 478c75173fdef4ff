package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.openasip.Executables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples as a user would: through a launcher, from their own directories. */
class ExamplesTest {
    private static final Path EXAMPLES = Invocation.ROOT.resolve("examples");

    @TempDir
    Path directory;

    private static Invocation cc(ResidentConvoy convoy, Object... arguments) throws IOException, InterruptedException {
        return Invocation.ofProcess(convoy.directory(), convoy.launcher(), "cc", List.of(arguments))
                .succeeded();
    }

    private static long cycles(Invocation run) {
        return Long.parseLong(run.output().replaceAll("(?s).*cycles: (\\d+).*", "$1"));
    }

    @Test
    void theCustomOperationSavesMostCyclesAndAnEditToItIsNoticed() throws IOException, InterruptedException {
        try (ResidentConvoy convoy = new ResidentConvoy(directory)) {
            useTheCustomOperation(convoy);
        }
    }

    private static void useTheCustomOperation(ResidentConvoy convoy) throws IOException, InterruptedException {
        for (String name : List.of("checksum.adf", "checksum.opp", "crc.c")) {
            Files.copy(
                    EXAMPLES.resolve("custom-operation").resolve(name),
                    convoy.directory().resolve(name));
        }
        Path minimal = EXAMPLES.resolve("machines/minimal.adf");
        List<String> job = List.of("crc.c", "--run", "--stats", "--max-cycles=1000000");

        Invocation custom = cc(convoy, "-a", "checksum.adf", job);
        Invocation portable = cc(convoy, "-a", minimal, "-DPORTABLE", job);

        assertThat(custom.output()).startsWith("414fa339\n");
        assertThat(portable.output()).startsWith("414fa339\n");
        assertThat(cycles(custom)).isLessThan(cycles(portable) / 2);

        // A machine without the unit gets the operation's definition compiled in. Castagnoli's polynomial makes
        // CRC-32C.
        assertThat(cc(convoy, "-a", minimal, job).output()).startsWith("414fa339\n");
        Path operations = convoy.directory().resolve("checksum.opp");
        Files.writeString(operations, Files.readString(operations).replace("3988292384", "2197175160"));
        assertThat(cc(convoy, "-a", minimal, job).output()).startsWith("22620404\n");
    }

    @Test
    void theMakefileProjectBuildsAndKnowsItsHeaders() throws IOException, InterruptedException {
        assumeTrue(Executables.isOnPath("make") && Executables.isOnPath("ar"), "needs make and ar");
        Path convoy = Invocation.writeLauncher(directory);
        Path project = EXAMPLES.resolve("make-project");
        Path build = directory.resolve("build");
        List<String> make =
                List.of("make", "-j2", "CC=" + convoy + " cc --cache-dir '" + Invocation.CACHE + "'", "BUILD=" + build);

        Invocation.ofProcess(project, make).succeeded();

        byte[] tpef = Files.readAllBytes(build.resolve("report.tpef"));
        assertThat(Execution.of(Request.readMachine(Invocation.DSP), tpef, 1_000_000)
                        .output())
                .isEqualTo("mean 53\nmedian 21\n");
        Invocation.ofProcess(project, make, "--question").succeeded();
        assertThat(Invocation.ofProcess(project, make, "--question", "--what-if=lib/statistics.h")
                        .status())
                .isEqualTo(1);
    }
}
