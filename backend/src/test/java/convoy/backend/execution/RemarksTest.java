package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a remark says of a loop is what the simulator counts, and the cause that it names is the real one. */
class RemarksTest {
    /** A multiple of every unroll factor. */
    private static final int TRIPS = 240;

    /** The text of a test starts on line 5. It defines {@code f}, whose trips {@code main} takes from memory. */
    private static final String START = """
            #define F __attribute__((noinline)) int f(int *p, int *q, int n)
            int a[512], b[512], *volatile pa = a, *volatile pb = b; volatile int trips = TRIPS, sink, flag = FLAG;
            F; int main(void) { sink = f(pa, pb, trips); return 0; }
            """;

    @TempDir
    private Path directory;

    private Build build(Machine machine, String text, int trips, int flag) throws IOException {
        return Build.ofText(
                machine,
                OperationSet.BASE,
                directory,
                START + text,
                "--remarks",
                "-g",
                "-DTRIPS=" + trips,
                "-DFLAG=" + flag);
    }

    private String remark(Machine machine, String text) throws Exception {
        return build(machine, text, TRIPS, 0).remarks().stream()
                .filter(remark -> remark.contains("in function f"))
                .findFirst()
                .orElseThrow();
    }

    /** The difference between two runs leaves out all that is not the loop. */
    private double simulated(Machine machine, String text, int flag) throws Exception {
        long few = build(machine, text, TRIPS, flag).run(1_000_000).cycles();
        long many = build(machine, text, 2 * TRIPS, flag).run(1_000_000).cycles();
        return (many - few) / (double) TRIPS;
    }

    private static double number(String remark, String pattern) {
        Matcher matcher = Pattern.compile(pattern.replace("#", "([\\d.]+\\d)")).matcher(remark);
        assertThat(matcher.find()).as("%s in %s", pattern, remark).isTrue();
        return Double.parseDouble(matcher.group(1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "minimal | s += p[i]",
                "dsp     | q[i] = p[i] * 3 + 1",
                "wide    | q[p[i] & 7] += i",
                "dsp     | if (p[i] == 77) break; s = i",
                "hwloop  | s ^= p[i]"
            })
    void theCyclesAreThoseOfTheSimulator(String name, String body) throws Exception {
        Machine machine =
                name.equals("hwloop") ? Sketch.with(sketch -> sketch.control += " hwloop") : Build.example(name);
        String text = "F { int s = 0; for (int i = 0; i < n; i++) { " + body + "; } return s; }";

        String remark = remark(machine, text);

        double cycles = simulated(machine, text, 0);
        assertThat(number(remark, "takes # cycles")).as(remark).isCloseTo(cycles, within(0.006));
        assertThat(number(remark, "bound is #")).isPositive().isLessThanOrEqualTo(cycles + 0.006);
    }

    @Test
    void aLoopThatBranchesHasTheCyclesOfItsFastestAndSlowestPath() throws Exception {
        Machine machine = Build.example("dsp");
        String text = "F { for (int i = 0; i < n; i++) { if (__builtin_expect(flag, 0)) { int s = sink; "
                + "s = s * sink + 1; sink = s; ".repeat(12) + "} p[i] = i; } return 0; }";

        String remark = remark(machine, text);

        assertThat(number(remark, "takes # cycles")).isCloseTo(simulated(machine, text, 0), within(0.006));
        assertThat(number(remark, "to # on any")).isCloseTo(simulated(machine, text, 1), within(0.006));
    }

    @Test
    void possibleAliasingIsNamedWithBothLinesUntilItIsRuledOut() throws Exception {
        String text = """
                static int g(int *R p, int *R q, int n) { for (int i = 0; i < n; i++) {
                    int x = p[i * i & 63];
                    q[i] = x * x * x * 5 + 1;
                } return 0; }
                F { return g(p, q, n); }
                """;

        assertThat(remark(Build.example("wide"), text.replace("R ", "")))
                .containsPattern("due to possible aliasing of the store at \\S*m.c:7 and the load at \\S*m.c:6");
        assertThat(remark(Build.example("wide"), text.replace("R ", "restrict ")))
                .doesNotContain("aliasing");
    }

    @Test
    void aRecurrenceSetsTheBound() throws Exception {
        assertThat(remark(Build.example("wide"), "F { int s = 0; while (n--) s = p[s]; return s; }"))
                .contains("set by a recurrence through")
                .doesNotContain("aliasing");
    }

    @Test
    void spillsAreCounted() throws Exception {
        String text = "F { int a = 1, b = 2, c = 3, d = 4, e = 5, g = 6, h = 7, i = 8, j = 9;"
                + " while (n--) { a += j ^ n; b += a; c ^= b; d += c; e ^= d; g += e; h ^= g; i += h; j ^= i; }"
                + " return a + b + c + d + e + g + h + i + j; }";

        assertThat(remark(Build.example("minimal"), text)).containsPattern("due to \\d+ spills and reloads");
        assertThat(remark(Build.example("wide"), text)).doesNotContain("spill");
    }

    @Test
    void theJumpIsNoPartOfTheBound() throws Exception {
        Machine machine = Build.example("wide");
        String remark = build(machine, "F { while (!flag) {} return 0; }", 0, 1)
                .remarks()
                .get(0);

        assertThat(number(remark, "bound is #"))
                .isLessThan(machine.controlUnit().delaySlots() + 1);
    }

    @Test
    void anInlinedLoopHasItsOwnLineAndNotThatOfWhatItCalls() throws Exception {
        String text = """
                static int twice(int x) { return x ^ x >> 3; }
                static int sum(int *p, int n) { int s = 0;
                    for (int i = 0; i < n; i++)
                        s += twice(p[i]);
                    return s; }
                F { return sum(p, n); }
                """;

        assertThat(remark(Build.example("dsp"), text)).contains("m.c:7: in function f");
    }
}
