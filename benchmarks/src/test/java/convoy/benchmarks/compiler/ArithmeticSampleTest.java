package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.testing.TargetRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArithmeticSampleTest {
    /** The routines take other paths with a multiplier and a shifter than without. */
    @ParameterizedTest
    @ValueSource(strings = {"minimal", "dsp", "wide"})
    void arithmeticIsBitExact(String machine, @TempDir Path work) throws Exception {
        assertThat(new ArithmeticProgram(100, 1)
                        .faults(TargetRunner.shared(), TargetRunner.exampleMachine(machine), work))
                .isEmpty();
    }
}
