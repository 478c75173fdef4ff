package convoy.ops.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.program.Program;
import convoy.common.sim.Simulator;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that fails is a runtime error, which names the place. */
class FailuresTest {
    /** The statement is line 4, between two others that fail in the same ways but do not run. */
    private static final String PROGRAM = """
            volatile int yes = 1, no; int data[8], *volatile nowhere; void (*volatile nothing)(void), (*unset)(void);
            __attribute__((noinline)) void work(void) { if (no) abort(); if (no) __builtin_trap(); assert(!no);
                %s;
                if (no) abort(); if (no) __builtin_trap(); }
            int main(void) { work(); puts("went on"); }""";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -O3 | if (yes) abort()               | the program aborted
            -O0 | if (yes) abort()               | the program aborted
            -O3 | assert(no)                     | an assertion failed
            -O3 | if (yes) __builtin_trap()      | reached a trap
            -O0 | __builtin_debugtrap()          | reached a trap
            -O3 | raise(SIGABRT)                 | a signal that has no handler
            -O3 | signal(SIGABRT, SIG_IGN), abort() | the program aborted
            -O3 | nowhere[3] = 1                 | store through a null pointer, to address 12
            -O3 | *(char *)nowhere = 1           | store through a null pointer, to address 0
            -O3 | if (yes) *(int *)0 = 1         | store through a null pointer
            -Os | *(yes ? 0 : data) = 1          | store through a null pointer
            -O3 | nothing()                      | through a null pointer
            -O3 | if (yes) unset()               | through a null pointer
            -O3 | if (no) unset = abort; unset() | through a null pointer
            -O0 | __builtin_unreachable()        | unreachable
            """)
    void namesTheFunctionAndTheLine(String level, String statement, String cause) throws Exception {
        TargetRunner.Outcome outcome = run("-g " + level, PROGRAM.formatted(statement));

        assertThat(outcome.fault()).contains("runtime error in work at", "main.c:4)", cause);
        assertThat(outcome.output()).doesNotContain("went on");
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort()", "assert(0)"})
    void theHandlerRunsFirst(String statement) throws Exception {
        TargetRunner.Outcome outcome = run(
                "-O2",
                "void on(int n) { puts(\"handler\"); } int main(void) { signal(SIGABRT, on); " + statement + "; }");

        assertThat(outcome.output()).endsWith("handler\n");
        assertThat(outcome.fault()).contains("in main at", "the program aborted");
    }

    @Test
    void anAssertionPrintsItsCondition() throws Exception {
        assertThat(run("-O2", "int main(void) { assert(1 > 2); }").output())
                .isEqualTo("main.c:2: assertion failed: 1 > 2\n");
    }

    @Test
    void aHandlerMayJumpOut() throws Exception {
        assertThat(run("-O2", """
                jmp_buf back; void on(int n) { longjmp(back, n); }
                int main(void) { signal(SIGABRT, on); if (!setjmp(back)) abort(); return 3; }""").fault()).isEqualTo("exit status 3");
    }

    @Test
    void aProgramMayRestartItself() throws Exception {
        assertThat(run("-O2", "void _start(void); int runs; int main(void) { if (++runs < 3) _start(); return runs; }")
                        .fault())
                .isEqualTo("exit status 3");
    }

    @Test
    void dataThatWasAskedForNearNullCanBeWritten() throws Exception {
        assertThat(run("--data-start 4", "volatile int x; int main(void) { x = 1; return (int)&x; }")
                        .fault())
                .isEqualTo("exit status 4");
    }

    @Test
    void otherProgramsMayUseTheAddressZero() throws Exception {
        Request request = Programs.request(directory, "-O2", """
                int *volatile zero; void (*volatile again)(void);
                int main(void) { if (++*zero < 3) again(); return *zero; }""");
        Program compiled = Programs.compile(request);
        Program unmarked = new Program(
                compiled.instructions(),
                compiled.procedures(),
                compiled.codeLabels(),
                compiled.data(),
                compiled.dataLabels().stream()
                        .filter(label -> !label.name().equals(Program.NULL_IS_RESERVED))
                        .toList(),
                compiled.stackPointer());

        assertThat(new Simulator(request.machine().machine(), request.machine().operations(), unmarked)
                        .run()
                        .exitStatus())
                .isEqualTo(3);
    }

    @Test
    void theHeapEndsWithTheAddressSpace() throws Exception {
        assertThat(run("--init-sp 4096 --data-start 4096", """
                int main(void) {
                    if (malloc(1u << 28) || errno != ENOMEM) return 1;
                    unsigned long total = 0;
                    for (size_t n = 1 << 24; n; n /= 2)
                        for (volatile char *p; (p = malloc(n)); total += n) p[n - 1] = 1;
                    return total < 16000000;
                }""").fault()).isEmpty();
    }

    @Test
    void aStackThatReachesTheHeapIsAnError() throws Exception {
        assertThat(run("-O2", """
                int deep(int n) { volatile char frame[200]; frame[n] = n; return n ? deep(n - 1) + frame[n] : 0; }
                volatile int depth = 100;
                int main(void) { for (size_t n = 1 << 24; n; n /= 2) while (malloc(n)) {} return deep(depth); }""").fault()).contains("stack overflow", "heap");
    }

    private TargetRunner.Outcome run(String options, String text) throws Exception {
        return TargetRunner.shared().run(Programs.request(directory, options, text));
    }
}
