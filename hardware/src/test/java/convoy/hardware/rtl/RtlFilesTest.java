package convoy.hardware.rtl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.testing.RandomMachines;
import convoy.hardware.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RtlFilesTest {
    @TempDir
    Path directory;

    private static Map<String, byte[]> files(Machine machine) {
        return RtlFiles.of(Core.of(machine, OperationSet.BASE), Map.of(), null);
    }

    @Test
    void aMachineAlwaysGivesTheSameBytes() {
        Map<String, byte[]> first = files(TestFiles.example("wide"));

        assertThat(files(TestFiles.example("wide")))
                .hasSameSizeAs(first)
                .allSatisfy((name, content) -> assertThat(content).isEqualTo(first.get(name)));
    }

    @Test
    void yosysFindsNoLatchAndNoLoop() {
        Tools.need("yosys");
        RtlDirectory.write(directory, files(RandomMachines.valid(1)));

        assertThat(Tools.run(directory, "yosys -q -p 'proc; check -assert; select -assert-none t:$*latch*' *.v"))
                .isEmpty();
    }

    @Test
    void anotherMachineReplacesTheFirstButNothingOfTheUsers() throws IOException {
        RtlDirectory.write(directory, files(TestFiles.example("dsp")));
        Files.copy(directory.resolve("tta_system.v"), directory.resolve("board.v"));

        RtlDirectory.write(directory, files(TestFiles.example("minimal")));

        assertThat(directory.resolve("tta_fu_mul.v")).doesNotExist();
        assertThat(directory.resolve("tta_fu_alu.v")).exists();
        assertThat(directory.resolve("board.v")).exists();
    }

    @Test
    void aMakefileOfTheUsersIsNotOverwritten() throws IOException {
        Files.writeString(directory.resolve("Makefile"), "all:\n");

        assertThatThrownBy(() -> RtlDirectory.write(directory, files(TestFiles.example("minimal"))))
                .isInstanceOf(ConvoyException.class)
                .hasMessageContaining("Makefile is not a file that convoy rtl wrote");
        assertThat(directory.toFile().list()).containsExactly("Makefile");
    }
}
