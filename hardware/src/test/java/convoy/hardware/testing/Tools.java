package convoy.hardware.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.store.Cache;
import convoy.common.store.DiskCache;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs Verilator, Icarus Verilog and Yosys. A test is skipped if it needs one that is missing. */
public final class Tools {
    /** Keeps Verilator's library from one test to the next. */
    public static final Cache CACHE =
            new DiskCache(Path.of(System.getProperty("convoy.root", ".."), "hardware/target/test-cache"));

    private Tools() {}

    public static void need(String... programs) {
        for (String program : programs) {
            assumeTrue(
                    Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                            .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
                    "needs " + program);
        }
    }

    /** What a shell command prints on both streams. It must succeed. */
    public static String run(Path directory, String command) {
        try {
            Process process = new ProcessBuilder("timeout", "900", "sh", "-c", command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void assertLintClean(Path directory) {
        need("verilator");
        assertThat(run(directory, "verilator --lint-only -Wall *.v").lines()).noneMatch(line -> line.startsWith("%"));
    }
}
