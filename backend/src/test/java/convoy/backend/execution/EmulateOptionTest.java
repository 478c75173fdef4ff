package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmulateOptionTest {
    private static final Machine MACHINE = Sketch.with(sketch -> sketch.arithmetic += " cfi gtf mulf");

    @TempDir
    Path directory;

    private Build program(String body, String... options) throws IOException {
        return Build.ofText(MACHINE, OperationSet.BASE, directory, """
                        volatile float f = -2.75f, g = 1.5f;
                        volatile int v = 6;
                        int main(void) { int x; %s; DONE(); }""".formatted(body), options)
                .hasty();
    }

    @Test
    void neitherTheProgramNorTheLibraryUsesANamedOperation() throws Exception {
        String body = "_TCE_MUL(v, v, x); CHECK(x == 36 && (int)(f * g) == -4 && g > f)";
        String[] named = {"alu.in1t.cfi", "alu.in1t.gtf", "alu.in1t.mul", "lsu.in1t.ldu8"};
        assertThat(program(body).destinations()).contains(named);

        Build build = program(body, "--emulate", "CFI,gtf,divu", "--emulate=mul,ldu8");

        build.passesItsChecks();
        assertThat(build.destinations()).doesNotContain(named).contains("alu.in1t.mulf");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add  | v++                                   | operation add: --emulate names it, but C needs it
            cfi  | _TCE_CFI(f, x); v = x                 | --emulate names cfi, but its macro cannot be built
            mul  | asm volatile("1 -> alu.mul.1;")       | it triggers mul, which --emulate names
            """)
    void whatCannotBeDoneWithoutIsRefused(String operation, String body, String message) throws Exception {
        assertThat(program(body, "--emulate", operation).fault()).contains(message);
    }

    @Test
    void anUnknownNameIsRefused() {
        assertThatThrownBy(() -> program("", "--emulate", "mul,cif2"))
                .hasMessageContaining("the operation 'cif2' is unknown");
    }
}
