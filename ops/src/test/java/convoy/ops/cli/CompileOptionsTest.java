package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The backend's tests show what these options do; this shows that they reach it. */
class CompileOptionsTest {
    private static Request request(String line) {
        return TargetRunner.request(TargetRunner.exampleMachine("dsp"), List.of(line.split(" ")));
    }

    @Test
    void emulatedOperationsAddUp() {
        assertThat(request("--emulate CFI,gtf --emulate=mul m.c")
                        .machine()
                        .operations()
                        .emulated())
                .containsExactlyInAnyOrder("cfi", "gtf", "mul");
    }

    @Test
    void effortAndRemarksAreCodeOptions() {
        Request request = request("--effort=2 --remarks m.c");

        assertThat(request.codeOptions().effort()).isEqualTo(2);
        assertThat(request.codeOptions().remarks()).isTrue();
    }
}
