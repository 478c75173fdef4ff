package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What calls, spills and copies between registers cost. */
class RegisterAllocationTest {
    private static final Machine PLAIN = Sketch.with(unused -> {});

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"16, 1", "16, 3", "6, 1", "32, 1"})
    void valuesSurviveEveryKindOfCall(int registers, int partitions) throws Exception {
        Build.of(
                        Sketch.with(machine -> machine.registers = registers),
                        "kept-registers.c",
                        "--partitions=" + partitions)
                .hasty()
                .passesItsChecks();
    }

    @Test
    void valuesStayInTheRegistersThatACalleeLeavesAlone() throws Exception {
        String program = "volatile int v; static __attribute__((noinline)) void touch(void) { v = 1; }"
                + "int main(void) { " + each(8, "int v# = v;") + " touch(); " + each(8, "v = v#;") + " }";

        assertThat(count(build(PLAIN, program).procedure("main"), "lsu.*ld32")).isEqualTo(8);
        assertThat(count(
                        build(PLAIN, program, "--disable-pass=allocate-across-calls")
                                .procedure("main"),
                        "lsu.*ld32"))
                .isGreaterThan(8 + 1);
    }

    @Test
    void aFunctionSavesNothingForCallersThatKnowIt() throws Exception {
        String program = "volatile int v; __attribute__((noinline)) void greedy(void) { " + each(12, "int v# = v;")
                + each(12, "v = v#;") + " } int main(void) { greedy(); }";

        assertThat(count(build(PLAIN, program).procedure("greedy"), "lsu.*st32"))
                .isEqualTo(12);
        assertThat(count(build(PLAIN, program, "-k", "greedy").procedure("greedy"), "lsu.*st32"))
                .isGreaterThan(12);
    }

    @Test
    void aFileIsUsedBeyondItsFirstRegisters() throws Exception {
        String program = "volatile int v; int main(void) { " + each(100, "int v# = v;") + each(100, "v = v#;") + " }";

        assertThat(count(
                        build(Sketch.with(machine -> machine.registers = 128), program)
                                .procedure("main"),
                        "lsu.*st32"))
                .isEqualTo(100);
    }

    @Test
    void whatALoopDoesNotChangeIsStoredBeforeItAndNotAtEachCall() throws Exception {
        String program = "volatile int v, n = 50; static void nothing(void) {} void (*volatile f)(void) = nothing;"
                + "int main(void) { " + each(9, "int v# = v;") + " for (int i = 0; i < n; i++) { "
                + each(9, "v = v#;") + " if (v == 0) f(); } }";
        Build with = build(PLAIN, program);
        Build without = build(PLAIN, program, "--disable-pass=place-spills");

        assertThat(with.run(Long.MAX_VALUE).cycles())
                .isLessThan(without.run(Long.MAX_VALUE).cycles());
    }

    @Test
    void valuesKeepTheirRegistersFromOneLoopToTheNext() throws Exception {
        String program = """
                volatile int v;
                int main(void) {
                    int a = v, b = v, c = v;
                    while (v < a) v = a;
                    while (v < b) v = b;
                    while (v < c) v = c;
                    return a + b + c;
                }""";

        assertThat(copies(build(PLAIN, program))).isZero();
        assertThat(copies(build(PLAIN, program, "--disable-pass=recolor"))).isPositive();
    }

    @Test
    void anEarlyReturnSavesNothing() throws Exception {
        String program = "volatile int v, n = 100; void (*volatile f)(void);"
                + "__attribute__((noinline)) int rarely(int x) { if (x < 0) { " + each(4, "int v# = v;")
                + " for (int i = 0; i < n; i++) { f(); " + each(4, "v = v#;") + " } } return x; }"
                + "int main(void) { for (int i = 0; i < n; i++) v = rarely(v); }";
        long with = build(PLAIN, program, "-k", "rarely").run(Long.MAX_VALUE).cycles();
        long without = build(PLAIN, program, "-k", "rarely", "--disable-pass=shrink-wrap")
                .run(Long.MAX_VALUE)
                .cycles();

        assertThat(with).isPositive().isLessThan(without - 100 * 2 * 4);
    }

    @Test
    void aLargerFileMakesAssemblyNoDearer() throws Exception {
        String program = "void f(void) { __asm__ volatile(\"1 -> rf.1;\"); } int main(void) {}";

        assertThat(build(Sketch.with(machine -> machine.registers = 300), program, "-k", "f")
                        .procedure("f"))
                .hasSameSizeAs(build(Sketch.with(machine -> machine.registers = 64), program, "-k", "f")
                        .procedure("f"));
    }

    private Build build(Machine machine, String program, String... options) throws Exception {
        return Build.ofText(machine, OperationSet.BASE, directory, program, options)
                .hasty();
    }

    /** So many copies of a text, each with its number in place of {@code #}. */
    private static String each(int count, String text) {
        return IntStream.range(0, count)
                .mapToObj(i -> text.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(" "));
    }

    private static long count(List<Instruction> code, String destination) {
        return moves(code)
                .filter(move -> Notation.of(move.destination()).matches(destination + ".*"))
                .count();
    }

    private static long copies(Build build) throws InterruptedException {
        return moves(build.procedure("main"))
                .filter(move ->
                        move.source() instanceof Terminal.Register && move.destination() instanceof Terminal.Register)
                .count();
    }

    private static Stream<Move> moves(List<Instruction> code) {
        return code.stream().flatMap(instruction -> instruction.moves().stream());
    }
}
