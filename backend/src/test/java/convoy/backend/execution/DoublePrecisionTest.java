package convoy.backend.execution;

import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What 64-bit doubles cost on a 32-bit machine. */
class DoublePrecisionTest {
    private static final String OWN = "addd subd muld divd sqrtd eqd gtd cfd cdf cld cldu cdl cdlu";
    private static final String NAMESAKES = "addf subf mulf divf eqf gtf";

    @TempDir
    Path directory;

    /** Buses 3 and 4 have 64 bits. If the units are {@code apart}, only a register file joins the two. */
    private static Machine withDoubleUnit(boolean littleEndian, String operations, boolean apart, int trigger) {
        Supplier<List<Integer>> memorySide = () -> List.of(0, 1, 2, 3);
        Supplier<List<Integer>> unitSide = () -> List.of(0, 1, 2, apart ? 4 : 3);
        return Sketch.edited(
                sketch -> {
                    if (!littleEndian) {
                        sketch.flags.clear();
                        sketch.memory = "ldw ldh ldhu ldq ldqu stw sth stq";
                    }
                    sketch.additions = builder -> {
                        builder.bus(0, true, List.of());
                        builder.bus(0, true, List.of());
                        builder.unit(
                                "wide_lsu",
                                "data",
                                pipelined(3, littleEndian ? "ld64 st64" : "ldd std"),
                                memorySide,
                                trigger,
                                false);
                        builder.unit("wide_fpu", null, pipelined(5, operations), unitSide, trigger, false);
                        builder.file("wide_rf", 2, 64, 1, 1, () -> List.of(3, 4));
                    };
                },
                "(<connects-to>wide_\\w+</connects-to>\\s*<width>)32",
                "$164",
                "(<bus name=\"B[34]\">\\s*<width>)32",
                "$164");
    }

    @ParameterizedTest
    @CsvSource({"true, false, 1", "false, false, 2", "true, true, 2", "false, true, 1"})
    void aDoublePrecisionUnitIsUsed(boolean littleEndian, boolean apart, int trigger) throws Exception {
        Build build = Build.of(withDoubleUnit(littleEndian, OWN, apart, trigger), "doubles.c")
                .hasty();

        build.passesItsChecks();
        assertThat(build.procedures()).noneMatch(name -> name.matches("__\\w*df\\w*"));
    }

    @Test
    void soIsASinglePrecisionUnitWithWidePorts() throws Exception {
        Build build = Build.of(withDoubleUnit(false, NAMESAKES, false, 1), "doubles.c")
                .hasty();

        build.passesItsChecks();
        assertThat(build.procedures()).doesNotContain("__adddf3", "__muldf3", "__divdf3");
    }

    @Test
    void aLoopThatEmulatesDoublesByAccidentIsNamed() throws Exception {
        Path source = Files.writeString(directory.resolve("gain.c"), """
                #include <math.h>
                volatile float x[8], outside; volatile double meant;
                __attribute__((noinline)) float damp(float v) { return v * 0.1; }
                int main(void) {
                    for (int i = 0; i < outside; i++) {
                        x[0] = damp(x[1]);
                        x[2] = sin(x[3]);
                        x[4] = x[5] * 0.5;
                        x[6] = x[7] * 0.1f;
                        meant += x[7] * 0.1;
                    }
                    outside = outside * 0.3;
                }""");
        Machine single = Sketch.with(sketch -> sketch.arithmetic += " addf mulf");

        assertThat(Build.of(single, source.toString()).hasty().remarks())
                .allMatch(message -> message.contains("warning: this loop emulates double precision"))
                .map(message -> message.replaceFirst(".*(gain.c:\\d+).*", "$1"))
                .containsExactly("gain.c:3", "gain.c:7");
        assertThat(Build.of(single, source.toString(), "-w").hasty().remarks()).isEmpty();
        assertThat(Build.of(Sketch.with(sketch -> {}), source.toString())
                        .hasty()
                        .remarks())
                .isEmpty();
    }
}
