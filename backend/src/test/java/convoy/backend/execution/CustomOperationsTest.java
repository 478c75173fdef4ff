package convoy.backend.execution;

import static convoy.backend.execution.Sketch.EVERY_BUS;
import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CustomOperationsTest {
    static final OperationSet OPERATIONS = new OppReader()
            .add("custom.opp", FileFaults.read(Build.SOURCES.resolve("custom.opp")))
            .operations();

    /** The vector unit and its registers lie on a bus of their own. */
    private static final Machine MACHINE = Sketch.with(sketch -> sketch.additions = builder -> {
        builder.define(OPERATIONS);
        builder.unit("special", null, pipelined(2, "average mix append clip split digit_push add8x4"), EVERY_BUS);
        builder.unit("stack", null, pipelined(3, "average digit_push digit_pop"), EVERY_BUS);
        builder.bus(0, false, List.of());
        builder.unit("simd", null, pipelined(1, "add32x2 not"), () -> List.of(3));
        builder.file("vectors", 32, 64, 2, 1, () -> List.of(3));
    });

    @TempDir
    Path directory;

    private Build program(String body) throws IOException {
        return Build.ofText(MACHINE, OPERATIONS, directory, """
                volatile unsigned given[] = {0x81234567, 0x1ff, 10};
                int main(void) { unsigned a = given[0], b = given[1], c = given[2], x, y; %s; DONE(); }
                """.formatted(body));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (b + a) / 2                                               ; 0x4091a3b3 ; average
            b ^ (a << 7 | a >> 25)                                    ; 0x91a2b23f ; mix
            (a << 8) + (b & 255)                                      ; 0x234567ff ; append
            (x = (int)a > (int)c ? a : c, (int)x < (int)b ? x : b)    ; 10         ; clip
            (a + b) / 4                                               ; 0x2048d1d9 ;
            (int)(a + b) >> 1                                         ; 0xc091a3b3 ;
            a << 8 | (b & 511)                                        ; 0x234567ff ;
            b ^ (a << 7 | c >> 25)                                    ; 0x91a2b27f ;
            """)
    void anOperationIsChosenJustWhereItsDagMatches(String expression, String value, @Nullable String operation)
            throws Exception {
        Build build = program("given[0] = " + expression + "; CHECK(given[0] == " + value + ")");

        build.passesItsChecks();
        assertThat(build.destinations().stream()
                        .filter(each -> each.matches("(special|stack)\\.in1t\\..*"))
                        .map(each -> each.substring(each.lastIndexOf('.') + 1))
                        .distinct())
                .containsExactlyElementsOf(Stream.ofNullable(operation).toList());
    }

    @Test
    void macrosGiveSeveralOutputsAndNameTheirUnit() throws Exception {
        Build build = program("""
                _OA_SPLIT(a, x, y); CHECK(x == 0x8123 && y == 0x4567);
                _TCEFU_AVERAGE("stack", b, c, x); CHECK(x == 260)""");

        build.passesItsChecks();
        assertThat(build.destinations())
                .contains("special.in1t.split", "stack.in1t.average")
                .doesNotContain("special.in1t.average")
                .noneMatch(each -> each.startsWith("simd") || each.startsWith("vectors"));
    }

    @Test
    void anOperationThatNoUnitHasIsBuiltFromItsDag() throws Exception {
        program("_TCE_ABSENT(b, c, x, y); CHECK(x == 260 && y == 5110)").passesItsChecks();
    }

    @Test
    void operationsThatShareStateKeepTheirOrderAndUnitInALoop() throws Exception {
        program("""
                y = 0;
                for (unsigned i = 1; i < c - 3; i += 2) {
                    _TCE_DIGIT_PUSH(i); _TCE_DIGIT_PUSH(i + 1); _TCE_DIGIT_POP(0, x); y = y * 10 + x;
                }
                for (unsigned i = 7; i < c; i++) { _TCE_DIGIT_POP(0, x); y = y * 10 + x; }
                CHECK(y == 246531)""").passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "_TCE_ADD8X4(a, b, x)",
                "x = _tce_add8x4(a, b)",
                "typedef char v __attribute__((vector_size(4))); v p = (v)a, q = (v)b; _TCE_ADD8X4(p, q, p); x = (unsigned)p",
                "typedef char v __attribute__((ext_vector_type(4))); v p = {0x67, 0x45, 0x23, 0x81};"
                        + " _TCE_ADD8X4(p, (short)b, p); __builtin_memcpy(&x, &p, 4)",
                "typedef char v __attribute__((vector_size(4))); v p = (v)a;"
                        + " asm(\"ADD8X4\" : \"=r\"(p) : \"r\"(p), \"r\"((v){-1, 1})); x = (unsigned)p"
            })
    void lanesThatFitAWordPassAsAnIntegerOrAVector(String call) throws Exception {
        Build build = program(call + "; CHECK(x == 0x81234666)");

        build.passesItsChecks();
        assertThat(build.destinations()).contains("special.in1t.add8x4");
    }

    @Test
    void whatCannotRunIsRefusedByName() throws Exception {
        assertThat(program(
                                "typedef int pair __attribute__((vector_size(8))); pair p = {a, b}; _TCE_ADD32X2(p, p, p); given[0] = p[1]")
                        .fault())
                .contains("the vector operation ADD32X2 is not supported");
        assertThat(program("_TCEFU_MIX(\"stack\", a, b, x); given[0] = x").fault())
                .contains("stack is no unit with the operation MIX");
    }
}
