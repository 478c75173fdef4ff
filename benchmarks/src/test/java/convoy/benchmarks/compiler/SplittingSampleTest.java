package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.ops.openasip.Executables;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplittingSampleTest {
    private static final Path DSP = TargetRunner.exampleMachine("dsp");

    @TempDir
    Path work;

    @Test
    void aTtaProgramMeansTheSameInPartitions() throws IOException, InterruptedException {
        for (int seed : List.of(0, 1)) {
            assertThat(SplittingCampaign.faults(TargetRunner.shared(), DSP, work, seed))
                    .isEmpty();
        }
    }

    @Test
    void soDoesANativeOne() throws IOException, InterruptedException {
        assumeTrue(System.getProperty("os.name").equals("Linux") && Executables.isOnPath("g++"), "needs g++ on Linux");

        assertThat(SplittingCampaign.faults(TargetRunner.shared(), null, work, 2))
                .isEmpty();
    }

    @Test
    void anInterpreterStaysWithItsLabels() throws IOException, InterruptedException {
        Path interpreter = Files.writeString(work.resolve("i.c"), """
                int interpret(const volatile unsigned char *code) {
                    static const void *const table[] = {&&increment, &&halt};
                    int count = 0;
                    goto *table[*code++];
                increment: count++; goto *table[*code++];
                halt: return count;
                }""");
        Path main = Files.writeString(work.resolve("m.c"), """
                int putchar(int), interpret(const volatile unsigned char *);
                volatile unsigned char code[] = {0, 0, 0, 1};
                int main(void) { putchar('0' + interpret(code)); return 0; }""");

        assertThat(TargetRunner.shared()
                        .run(DSP, List.of("--partitions", "2", interpreter.toString(), main.toString())))
                .isEqualTo(new TargetRunner.Outcome("", "3"));
    }
}
