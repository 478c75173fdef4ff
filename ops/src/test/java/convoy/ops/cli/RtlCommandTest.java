package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RtlCommandTest {
    @TempDir
    Path directory;

    @Test
    void withoutAProgramThereIsNoTestBench() {
        Path core = directory.resolve("my core");

        Invocation.of("rtl", "-a", Invocation.DSP, "-o", core).succeeded();

        assertThat(core.toFile().list())
                .contains("Makefile", "tta_core.v", "tta_system.v", "tta_fu_mul.v")
                .doesNotContain("tta_testbench.v");
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamedAsTheCause() throws IOException {
        Path file = Files.createFile(directory.resolve("core"));

        assertThat(Invocation.of("rtl", "-a", Invocation.DSP, "-o", file).errors())
                .contains("core: cannot write: a file of that name is in the way");
    }

    @Test
    void anOperationThatNeedsAModuleIsRefusedUntilOneLiesBesideTheMachine() throws IOException {
        Path adf = directory.resolve("double.adf");
        Files.writeString(adf, Files.readString(Invocation.DSP).replace("<name>mulhiu</name>", "<name>muld</name>"));
        Path core = directory.resolve("core");

        Invocation refused = Invocation.of("rtl", "-a", adf, "-o", core);

        assertThat(refused.status()).isNotZero();
        assertThat(refused.errors()).contains("operation muld of unit mul", "module user_mul (");
        assertThat(core).doesNotExist();

        Files.writeString(directory.resolve("user_mul.v"), "module user_mul; endmodule\n");
        Invocation.of("rtl", "-a", adf, "-o", core).succeeded();

        assertThat(core.resolve("user_mul.v")).content().contains("module user_mul;");
        assertThat(core.resolve("Makefile")).content().contains("user_mul.v");
    }
}
