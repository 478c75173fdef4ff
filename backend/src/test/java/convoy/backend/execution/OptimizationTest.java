package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.Passes;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The optimizations keep programs right, and really take place. */
class OptimizationTest {
    private static final Machine PLAIN = Sketch.with(unused -> {});
    private static final String NO_SHIFTER = "add sub and ior xor eq gt gtu shr1_32 shru1_32";

    @ParameterizedTest
    @ValueSource(strings = {"dsp", "wide"})
    void pipelinedLoopsAreRightForEveryNumberOfTrips(String machine) throws Exception {
        Build build = Build.of(Build.example(machine), "loops.c", "--effort=2", "--remarks");

        build.passesItsChecks();
        assertThat(build.remarks())
                .anyMatch(remark -> remark.contains("pipelined in"))
                .anyMatch(remark -> remark.contains("unrolled"));
    }

    @Test
    void loopsAreRightWithFiveRegisters() throws Exception {
        Build.of(Build.example("minimal"), "loops.c").passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O3", "-Os"})
    void theControlUnitCountsLoopsIfItCan(String level) throws Exception {
        Build build = Build.of(Sketch.with(machine -> machine.control += " hwloop"), "loops.c", level);

        build.passesItsChecks();
        assertThat(build.destinations()).anyMatch(destination -> destination.endsWith(".hwloop"));
    }

    /** Its loop that carries digits is a chain of short superblocks, each with delay slots filled from the next. */
    @ParameterizedTest
    @ValueSource(strings = {"minimal", "dsp", "wide"})
    void theDemoIsRight(String machine) throws Exception {
        Path demo = Path.of(System.getProperty("convoy.root"), "examples/demo");
        List<String> sources;
        try (Stream<Path> files = Files.list(demo)) {
            sources = files.map(Path::toString)
                    .filter(name -> name.endsWith(".c"))
                    .sorted()
                    .toList();
        }

        assertThat(Build.of(Build.example(machine), OperationSet.BASE, sources).output())
                .isEqualTo(Files.readString(demo.resolve("expected.txt")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"minimal", "dsp", "wide"})
    void recursionIsRightAndFasterWhenCallersTestForTheBaseCase(String machine) throws Exception {
        Build with = Build.of(Build.example(machine), "base-cases.c", "--abi=c99");
        Build without =
                Build.of(Build.example(machine), "base-cases.c", "--abi=c99", "--disable-pass=inline-base-cases");

        with.passesItsChecks();
        without.passesItsChecks();
        assertThat(with.run(Long.MAX_VALUE).cycles())
                .isLessThan(without.run(Long.MAX_VALUE).cycles());
    }

    @Test
    void fillingDelaySlotsSavesCycles(@TempDir Path directory) throws Exception {
        String program = """
                int a[256], b[256]; volatile int n = 256;
                int main(void) {
                    a[n - 1] = 2;
                    for (int i = 0, count = n; i < count; i++) b[i] = a[i] * a[i] * a[i];
                    for (int i = 0; i < n; i++) if (b[i] == a[i]) putchar('.');
                }""";
        Build.Run with = Build.ofText(Build.example("wide"), OperationSet.BASE, directory, program)
                .run(Long.MAX_VALUE);
        Build.Run without = Build.ofText(
                        Build.example("wide"), OperationSet.BASE, directory, program, "--disable-pass=fill-delay-slots")
                .run(Long.MAX_VALUE);

        assertThat(without.output()).isEqualTo(with.output());
        assertThat(with.cycles()).isLessThan(without.cycles());
    }

    /** A pass that can be switched off must be one that no other depends on for being right. */
    @ParameterizedTest
    @ValueSource(strings = {"even", "odd", "all"})
    void loopsAreRightWithPassesSwitchedOff(String which) throws Exception {
        List<String> optional = Passes.optional();
        List<String> off = optional.stream()
                .filter(pass -> which.equals("all") || (optional.indexOf(pass) % 2 == 0) == which.equals("even"))
                .toList();

        Build.of(Build.example("dsp"), "loops.c", "--disable-pass=" + String.join(",", off))
                .hasty()
                .passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void longShiftsAreRightWithoutAShifter(boolean littleEndian) throws Exception {
        Machine machine = Sketch.with(sketch -> {
            sketch.arithmetic = NO_SHIFTER;
            if (!littleEndian) {
                sketch.flags.clear();
                sketch.memory = "ldw ldh ldhu ldq ldqu stw sth stq";
            }
        });

        Build.of(machine, "shifts.c").hasty().passesItsChecks();
    }

    @Test
    void tailCallsUseNoStack() throws Exception {
        Build.of(PLAIN, "tail-calls.c").passesItsChecks();
        Build.of(Sketch.with(machine -> machine.arithmetic = NO_SHIFTER), "tail-calls.c")
                .passesItsChecks();
    }
}
