package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InliningTest {
    /** Too large for LLVM's own threshold, and called from two loops. */
    private static final String STIRRING = "#include <stdio.h>\nstatic volatile unsigned seed = 1;\n"
            + "static unsigned stir(unsigned x) {" + "x = (x ^ x >> 3) + (x << 5) + seed;".repeat(24) + "return x; }\n"
            + "int main(void) { unsigned x = 0;" + "for (unsigned i = seed; i < 4; i++) x = stir(x + i);".repeat(2)
            + "puts(x ? \"done\" : \"zero\"); }";

    @TempDir
    Path directory;

    private Build build(Machine machine, String source) throws IOException {
        return Build.of(
                        machine,
                        Files.writeString(directory.resolve("m.c"), source).toString())
                .hasty();
    }

    @Test
    void aWideMachineInlinesWhatOneWithFewRegistersCalls() throws Exception {
        assertThat(build(Build.example("wide"), STIRRING).procedures()).noneMatch(name -> name.startsWith("stir"));
        assertThat(build(Build.example("minimal"), STIRRING).procedures()).anyMatch(name -> name.startsWith("stir"));
    }

    @Test
    void inliningStopsBeforeItFillsTheInstructionMemory() throws Exception {
        Machine small = Sketch.edited("(name=\"instructions\".*?<max-address>)\\d+", "$14095");
        String calls = IntStream.range(0, 300).mapToObj(i -> "stir(" + i + ");").collect(Collectors.joining());
        build(
                        small,
                        "#include <stdio.h>\nstatic volatile unsigned state;\n"
                                + "static void stir(unsigned x) {" + "state = (state ^ x) + (state >> 3);".repeat(6)
                                + "}\n"
                                + "int main(void) {" + calls + "puts(\"done\"); }")
                .passesItsChecks();
    }

    /** So many that LLVM's loop transformations are left out. */
    @Test
    void aFunctionWithAThousandLoopsIsStillInlinedIntoAndRight() throws Exception {
        Build build = build(
                Build.example("dsp"),
                "#include <stdio.h>\nstatic volatile int trips = 2, sum;\n"
                        + "static void add(int x) { sum += x; }\nint main(void) {"
                        + "for (int i = 0; i < trips; i++) add(i);".repeat(1100)
                        + "puts(sum == 1100 ? \"done\" : \"wrong\"); }");
        build.passesItsChecks();
        assertThat(build.procedures()).noneMatch(name -> name.startsWith("add"));
    }
}
