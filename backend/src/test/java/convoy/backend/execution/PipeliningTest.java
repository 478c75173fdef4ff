package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The modulo scheduler overlaps iterations where units are few. */
class PipeliningTest {
    /** Each element takes a chain of lookups, and is too long to be unrolled. */
    private static final String LOOKUPS = """
            unsigned table[256], in[200], out[200], *volatile from = in, *volatile to = out;
            #define STEP(x) (table[(x) & 255] >> 3 ^ i)
            __attribute__((noinline)) void look(unsigned *restrict p, unsigned *restrict q) {
                for (unsigned i = 0; i < 199; i++) q[i] = STEP(STEP(STEP(STEP(STEP(p[i])))));
            }
            int main(void) { table[*from] = 1; look(from, to); return 0; }
            """;

    @TempDir
    private Path directory;

    private long cycles(Machine machine, String... options) throws Exception {
        Build.Run run = Build.ofText(machine, OperationSet.BASE, directory, LOOKUPS, options)
                .run(1_000_000);
        assertThat(run.fault()).isEmpty();
        return run.cycles();
    }

    @Test
    void theLoopsConditionDoesNotWaitInTheOnlyAdder() throws Exception {
        Machine machine = Sketch.with(unused -> {});

        assertThat((double) cycles(machine) / cycles(machine, "--disable-pass=pipeline-loops"))
                .isLessThan(0.75);
    }
}
