package convoy.backend.execution;

import static convoy.backend.execution.Sketch.EVERY_BUS;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.program.Notation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Variables that are tied to registers, and oacc's pseudo-operations. */
class InlineAssemblyTest {
    private static final Machine MACHINE = Sketch.with(sketch -> sketch.additions =
            builder -> builder.file(sketch.file("IO", RegisterFile.Type.RESERVED, 2, 32, false), 1, 1, EVERY_BUS));

    @TempDir
    Path directory;

    private Build file(String text, String... options) throws IOException {
        return Build.ofText(MACHINE, OperationSet.BASE, directory, "volatile int v = 5;\n" + text, options)
                .hasty();
    }

    private Build program(String body, String... options) throws IOException {
        return file("int main(void) { %s; DONE(); }".formatted(body), options);
    }

    /** The array makes the function need its frame pointer, which is one of the registers. */
    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3", "--abi=oacc"})
    void theTextFindsAVariableInItsRegisterWhicheverThatIs(String option) throws Exception {
        String blocks = IntStream.range(1, 18)
                .mapToObj(i -> i < 16 ? "rf." + i : "IO." + (i - 16))
                .map(name -> """
                        { register int x asm("NAME") = v + array[0];
                          int y;
                          asm("NAME -> %1; NAME -> alu.add.2, 1 -> alu.add.1; alu.add.3 -> NAME;" : "+r"(x), "=&r"(y));
                          CHECK(x == 8 && y == 7); }
                        """.replace("NAME", name))
                .collect(Collectors.joining());

        program("volatile int array[v]; array[0] = 2;\n" + blocks, option).passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "register int a asm(\"rf.5\") = v, b __asm__(\"rf.\" \"6\") = 2, c asm(\"rf.5\"), d asm(\"rf.7\");"
                        + " asm(\"rf.5 -> rf.7; rf.6 -> rf.5;\" : \"=r\"(c), \"=r\"(d) : \"r\"(a), \"r\"(b), \"r\"(a));"
                        + " CHECK(c == 2 && d == 5 && a == 5)",
                "register int a asm(\"rf.5\") = v; int r; { int a = 9; register int b asm(\"rf.5\") = 1;"
                        + " asm(\"%1 -> %0;\" : \"=r\"(r) : \"r\"(a), \"r\"(b)); } CHECK(r + a == 14)",
                "for (int i = 0; i < v; i++) { register int g asm(\"bool.1\") = i & 1; int r = 3;"
                        + " asm(\"?bool.1 on -> gcu.jump.1; . . .; . . .; 4 -> %0; on: . . .;\" : \"+r\"(r) : \"r\"(g));"
                        + " CHECK(r == 4 - (i & 1)); }",
                "register int out asm(\"IO.1\") = v; asm volatile(\"\" :: \"r\"(out));"
                        + " register int in asm(\"IO.1\"); asm volatile(\"\" : \"=r\"(in)); CHECK(in == 5)",
                "volatile char c; register char *sp asm(\"rf.0\"); asm(\"\" : \"=r\"(sp)); CHECK((unsigned)(&c - sp) < 256)"
            })
    void variablesKeepTheirScopesAndValues(String body) throws Exception {
        program(body).passesItsChecks();
    }

    @Test
    void anOperationReadsTheRegistersOfItsVariables() throws Exception {
        Build build = program("""
                register int a asm("RF.13") = v, b asm("RF.9") = v * 3, c asm("RF.11");
                asm("SUB" : "=r"(c) : "ir"(b), "ir"(a));
                CHECK(c == 10)""");

        build.passesItsChecks();
        assertThat(build.moves())
                .map(move -> Notation.of(move.source()) + " -> " + Notation.of(move.destination()))
                .contains("rf.9 -> alu.in1t.sub", "rf.13 -> alu.in2");
        assertThat(build.destinations()).contains("rf.11");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            register int a asm("rf.16") = v; asm volatile("" :: "r"(a))                            | no register rf.16; it has rf.0 to rf.15
            register int a asm("rf.0") = v; asm volatile("" :: "r"(a))                             | which points to the stack
            register int a asm("rf.4") = v, b asm("rf.4") = 1; asm volatile("" :: "r"(a), "r"(b))  | two different inputs are tied to rf.4
            asm volatile(".write_sp")                                                              | .write_sp takes one input
            asm volatile(".switch_banks")                                                          | .switch_banks is not supported
            """)
    void whatCannotBeDoneIsRefused(String body, String message) throws Exception {
        assertThat(program(body).fault()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {";", " { for (;;) v = status; }"})
    void ownStartUpCodeReportsItsStatus(String exit) throws Exception {
        assertThat(file("void _exit(int status)" + exit + " void _start(void) { _exit(v); }")
                        .fault())
                .isEqualTo("exit status 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3", "--partitions=3"})
    void ownStartUpCodeRunsTheConstructorsAndMovesTheStack(String option) throws Exception {
        file("""
                void _exit(int);
                char *top;
                __attribute__((constructor)) static void early(void) { v = 6; }
                __attribute__((destructor)) static void late(void) { puts("done"); }
                int main(void) {
                    volatile char local, *same;
                    asm(".pointer_category %1 %2" : "=r"(same) : "i"(1), "r"(&local));
                    CHECK(v == 6 && &local < top && &local > top - 256 && same == &local);
                }
                static void rest(void) {
                    asm volatile(".call_global_ctors");
                    main();
                    asm volatile(".call_global_dtors");
                    _exit(0);
                }
                void _start(void) {
                    asm volatile(".read_sp %0" : "=r"(top));
                    top -= 4096;
                    asm volatile(".write_sp %0" :: "r"(top));
                    asm volatile(".return_to %0" :: "r"(rest));
                    CHECK(0);
                }""", option).passesItsChecks();
    }
}
