package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.CodeOptions;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopVersioningTest {
    private static final long MAX_CYCLES = 1_000_000;

    @TempDir
    Path directory;

    private Build scale(Machine machine, String qualifier, String count, String... options) throws Exception {
        return Build.ofText(
                machine,
                OperationSet.BASE,
                directory,
                """
                int a[512], b[512], c[512], *volatile pa = a, *volatile pb = b, *volatile pc = c;
                volatile int n = 512;
                __attribute__((noinline)) void scale(int *Q c, const int *Q a, const int *Q b, int n) {
                    for (int i = 0; i < N; i++) c[i] = a[i] * 3 + b[i];
                }
                int main(void) { scale(pc, pa, pb, n); }""".replace("Q", qualifier).replace("N", count),
                options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dsp", "wide"})
    void everyCountAndOverlapGivesThePlainLoopsResult(String machine) throws Exception {
        Build.of(Build.example(machine), "versioned-loops.c").passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dsp", "wide"})
    void plainPointersAndARunTimeCountCostLittle(String name) throws Exception {
        Machine machine = Build.example(name);
        long constant = scale(machine, "restrict", "512").run(MAX_CYCLES).cycles();

        assertThat(scale(machine, "", "n").run(MAX_CYCLES).cycles()).isLessThan(constant * 12 / 10);
    }

    @Test
    void aProgramThatFitsOnlyWithoutTheCopiesStillFits() throws Exception {
        Machine roomy = Sketch.with(sketch -> {});
        int plain = scale(roomy, "", "n", "--disable-pass=version-loops").length();
        Machine tight = Sketch.edited("(\"instructions\">.*?<max-address>)65535", "$1" + (plain + 1));

        assertThat(scale(roomy, "", "n").length()).isGreaterThan(plain + 2);
        assertThat(scale(tight, "", "n").run(MAX_CYCLES).fault()).isEmpty();
    }

    @Test
    void aProgramThatFitsOnlyWithoutUnrollingStillFits() throws Exception {
        Machine roomy = Sketch.with(sketch -> {});
        String growing = "--disable-pass=" + String.join(",", CodeOptions.GROWING_PASSES);
        int unrolled = scale(roomy, "restrict", "64", growing).length();
        Machine tight = Sketch.edited("(\"instructions\">.*?<max-address>)65535", "$1" + (unrolled - 4));

        assertThat(scale(tight, "restrict", "64").run(MAX_CYCLES).fault()).isEmpty();
    }
}
