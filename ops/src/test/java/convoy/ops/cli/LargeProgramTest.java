package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import convoy.ops.openasip.Executables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeProgramTest {
    /** What GCC's build of the twenty files prints. */
    private static final String NATIVE_OUTPUT = "734f8457\n";

    @TempDir
    Path directory;

    @Test
    void twentyFilesAreSplitRunRightAndRebuildOnlyWhatChanged() throws IOException, InterruptedException {
        assumeTrue(Executables.isOnPath("python3"), "needs Python");
        Invocation.ofProcess(directory, "python3", Invocation.ROOT.resolve("benchmarks/large_program.py"), ".", 20)
                .succeeded();
        List<Path> files = new ArrayList<>(List.of(directory.resolve("main.c")));
        IntStream.range(0, 20).forEach(unit -> files.add(directory.resolve("unit" + unit + ".c")));
        Path report = directory.resolve("report.json");
        List<Object> job = List.of(
                files,
                "-O1",
                "--cache-dir",
                directory.resolve("cache"),
                "--report",
                report,
                "--run",
                "--max-cycles=10000000");

        assertThat(Invocation.cc(job).succeeded().output()).isEqualTo(NATIVE_OUTPUT);
        assertThat(new ObjectMapper().readTree(report.toFile()).get("compiled").asInt())
                .isGreaterThanOrEqualTo(8);

        Path edited = files.get(7);
        Files.writeString(edited, Files.readString(edited).replaceFirst("return a \\+ ", "return a - "));
        assertThat(Invocation.cc(job).succeeded().output()).isNotEqualTo(NATIVE_OUTPUT);
        JsonNode rebuild = new ObjectMapper().readTree(report.toFile());
        assertThat(rebuild.get("compiled").asInt()).isEqualTo(1);
    }
}
