package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.machine.AdfReader;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.tpef.TpefReader;
import convoy.ops.openasip.Executables;
import convoy.ops.openasip.OpenAsipTools;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code -g} adds to a program for a TTA, and that it changes nothing else. */
class SourceLinesTest {
    private static final String FAULTY = """
            volatile int address = 2, noise;
            int main(void) {
              int sum = 0;
              for (int i = 0; i < 100; i++)
                sum += noise;
              int *pointer = (int *)address;
              int other = sum * 3 + 1;
              int loaded = *pointer;
              return (other ^ sum) + loaded;
            }
            """;

    @TempDir
    Path directory;

    private Path compile(Object... arguments) {
        Path output = directory.resolve("program.tpef");
        Invocation.cc("-o", output, List.of(arguments)).succeeded();
        return output;
    }

    private Path source(String text) throws IOException {
        return Files.writeString(directory.resolve("two words.c"), text);
    }

    private static Invocation on(String command, Object... arguments) {
        return Invocation.of(command, "-a", Invocation.DSP, List.of(arguments));
    }

    /** The disassembly holds all code, data and symbols, and has the lines only in comments. */
    @ParameterizedTest
    @CsvSource({
        "ops/src/test/resources/convoy/ops/extract/filter.c, -O0, 1",
        "ops/src/test/resources/convoy/ops/extract/filter.c, -O3, 3",
        "backend/src/test/resources/convoy/backend/execution/calls.c, -Os, 4",
        "backend/src/test/resources/convoy/backend/execution/loops.c, -O2, 1",
        "examples/demo/*.c, -O3, 4"
    })
    void theCodeIsTheSameWithoutThem(String pattern, String level, int partitions) throws IOException {
        Path glob = Invocation.ROOT.resolve(pattern);
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> found =
                Files.newDirectoryStream(glob.getParent(), glob.getFileName().toString())) {
            found.forEach(files::add);
        }
        Collections.sort(files);
        List<Object> options = List.of(files, level, "--partitions", partitions, "-I", TargetRunner.TEST_PROGRAMS);
        String plain = on("disasm", compile(options)).succeeded().output();
        String lined = on("disasm", compile(options, "-g")).succeeded().output();
        assertThat(plain).doesNotContain(".c:");
        files.forEach(file -> assertThat(lined).contains(file.getFileName() + ":"));
        assertThat(lined.replaceAll("#.*", "")).isEqualTo(plain.replaceAll("#.*", ""));
    }

    @Test
    void aRuntimeErrorNamesTheLineOfTheOperationThatFailed() throws IOException {
        Invocation run = on("sim", compile("-g", source(FAULTY)));
        assertThat(run.errors())
                .containsPattern("in main at address \\d+ \\([^:]*two words.c:8\\), cycle \\d+: misaligned");
    }

    @Test
    void aCallForEmulationHasTheLineThatCausedItAndTheCallsThatItWasInlinedAt() throws IOException {
        Path file = compile("-g", source("""
                volatile double input = 7;
                static inline double third(double x) {
                  return x / 3;
                }
                int main(void) {
                  input = third(input);
                  return 0;
                }
                """));
        Program program = TpefReader.read("program", Files.readAllBytes(file), AdfReader.read(Invocation.DSP));
        assertThat(program.instructions().stream()
                        .flatMap(instruction -> instruction.moves().stream())
                        .filter(move ->
                                move.destination() instanceof Terminal.UnitPort port && "call".equals(port.operation()))
                        .flatMap(move -> Stream.ofNullable(move.line()))
                        .map(line -> line.frames().stream()
                                .map(frame -> frame.function() + ":" + frame.line())
                                .toList()))
                .containsExactly(List.of("third:3", "main:6"));
    }

    @Test
    void theProfileHasTheHotLine() throws IOException {
        Path program = compile("-g", source(FAULTY.replace("= 2", "= 4")));
        assertThat(on("sim", program, "--profile").succeeded().errors())
                .containsPattern("cycles by source line:\\n +\\d{3} .*two words.c:5\\n");
    }

    @Test
    void openAsipReadsThem() throws Exception {
        assumeTrue(
                Executables.isOnPath("tcedisasm")
                        && Executables.isOnPath("ttasim")
                        && Executables.isOnPath("generatebits"),
                "OpenASIP is not on the PATH");
        Path program = compile("-g", source(FAULTY.replace("= 2", "= 4")));
        assertThat(Invocation.ofProcess(directory, "tcedisasm", "-s", Invocation.DSP, program)
                        .succeeded()
                        .output())
                .containsPattern("two words.c\\t# slines: .*8");
        byte[] tpef = Files.readAllBytes(program);
        long cycles = OpenAsipTools.simulate(Invocation.DSP, tpef, Duration.ofMinutes(1))
                .cycles();
        assertThat(on("sim", program, "--stats").errors()).contains("cycles: " + cycles + "\n");
        OpenAsipTools.generateBits(Invocation.DSP, tpef, Duration.ofMinutes(1));
    }
}
