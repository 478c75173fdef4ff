package convoy.hardware.rtl;

import static convoy.common.testing.MachineBuilder.pipelined;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.program.asm.Assembler;
import convoy.common.testing.MachineBuilder;
import convoy.hardware.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Verilog depends neither on an FPGA's start values nor on what the user has called things. */
class PortabilityTest {
    @TempDir
    Path directory;

    private static Machine machine(int writePorts) {
        MachineBuilder builder = new MachineBuilder(32, List.of());
        builder.bus(16, true, List.of());
        builder.bus(16, true, List.of());
        builder.unit("alu", null, pipelined(1, "add"), () -> List.of(0, 1));
        builder.unit("io", null, pipelined(1, "stdout"), () -> List.of(0, 1));
        builder.file(
                new RegisterFile("rf", RegisterFile.Type.NORMAL, 8, 32, 0, List.of(), true),
                1,
                writePorts,
                () -> List.of(0, 1));
        builder.control("jump call", 0, 1, () -> List.of(0, 1));
        builder.space("instructions", 0, 63);
        return builder.build();
    }

    private void write(Machine machine, String assembly) {
        RtlDirectory.write(
                directory,
                RtlFiles.of(
                        Core.of(machine, OperationSet.BASE),
                        Map.of(),
                        Assembler.assemble("test", assembly, machine, OperationSet.BASE)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aZeroRegisterInRamNeedsNoInitialValue(int writePorts) throws IOException {
        Tools.need("iverilog");
        write(machine(writePorts), """
                CODE ;
                rf.0 -> alu.in2, 65 -> alu.add.1 ;
                alu.out1 -> io.stdout.1, 7 -> rf.0 ;
                66 -> rf.1, ... ;
                rf.0 -> alu.in2, ... ;
                rf.1 -> alu.add.1, ... ;
                alu.out1 -> io.stdout.1, ... ;
                """);
        Path file = directory.resolve("tta_rf_rf.v");
        Files.writeString(file, Files.readString(file).replaceFirst("(?s)  initial\n.*?\n    end\n", ""));

        assertThat(file).content().contains("bank0").doesNotContain("initial");
        assertThat(Tools.run(directory, "iverilog -g2012 -o run *.v && vvp -n run"))
                .isEqualTo("AB\ncycles: 6\n");
    }

    @Test
    void busesAndPortsMayHaveTheNamesOfInstancesAndModules() {
        String adf = new String(AdfWriter.write(machine(1)), UTF_8)
                .replace("B0", "u_interconnect")
                .replace("B1", "u_interconnect_2")
                .replace("\"alu\"", "\"tta\"")
                .replace("in2", "u_fu_tta")
                .replace("out1", "core");

        write(AdfReader.read("names.adf", adf.getBytes(UTF_8)), "CODE ;\n65 -> io.stdout.1, ... ;");

        Tools.assertLintClean(directory);
    }
}
