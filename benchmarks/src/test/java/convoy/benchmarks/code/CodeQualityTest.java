package convoy.benchmarks.code;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Cycles and lengths are exact, so a change that makes a sample worse is noticed. */
class CodeQualityTest {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    private static final Path TABLE = ROOT.resolve("benchmarks/recorded.tsv");
    private static final Suite KERNELS = new Suite(ROOT.resolve("benchmarks/programs"));
    private static final Suite LIBRARIES = new Suite(ROOT.resolve("benchmarks/libraries"));
    private static final double TOLERANCE = 1.02;

    static Stream<Arguments> rows() throws IOException {
        return Files.readAllLines(TABLE).stream().skip(1).map(line -> Arguments.of((Object[]) line.split("\t", -1)));
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @MethodSource("rows")
    void codeIsNoWorseThanRecorded(String machine, String program, String level, long cycles, long instructions)
            throws Exception {
        Suite suite = LIBRARIES.programs().contains(program) ? LIBRARIES : KERNELS;
        Request request = TargetRunner.request(
                TargetRunner.exampleMachine(machine),
                Stream.concat(Stream.of(level), suite.sources(program).stream().map(Path::toString))
                        .toList());

        Execution run = Execution.of(
                request.machine(), TargetRunner.shared().compile(request).program(), 100 * cycles);

        String row = String.join("\t", machine, program, level, "" + run.cycles(), "" + run.instructions());
        assertThat(run.output()).isEqualTo(suite.expected(program));
        assertThat(run.cycles() <= cycles * TOLERANCE && run.instructions() <= instructions * TOLERANCE)
                .as("no worse than %d cycles and %d instructions; the row is now: %s", cycles, instructions, row)
                .isTrue();
    }
}
