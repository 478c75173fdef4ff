package convoy.hardware.cosim;

import static convoy.common.testing.MachineBuilder.pipelined;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.sim.SimulationException;
import convoy.common.sim.Simulator;
import convoy.common.testing.MachineBuilder;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlDirectory;
import convoy.hardware.rtl.RtlFiles;
import convoy.hardware.rtl.UserModules;
import convoy.hardware.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserModuleTest {
    /** With a byte order mark and CRLF. It is wrong for the operand 13. */
    private static final String MODULE = "\uFEFF" + """
            module user_fpu (
              input wire clk, reset, run, negd_start,
              input wire [63:0] negd_in1,
              output reg [63:0] negd_out2
            );
              always @(posedge clk) if (run) negd_out2 <= negd_in1 == 13 ? 64'd0 : negd_in1 ^ {1'b1, 63'b0};
            endmodule
            """.replace("\n", "\r\n");

    private final Machine machine = machine();
    private final Core core = Core.of(machine, OperationSet.BASE);

    @TempDir
    Path directory;

    private static Machine machine() {
        MachineBuilder builder = new MachineBuilder(64, List.of(Machine.Flag.LITTLE_ENDIAN, Machine.Flag.BITNESS64));
        builder.bus(8, true, List.of());
        builder.space("instructions", 0, 255);
        builder.unit("fpu", null, pipelined(2, "negd not64"), () -> List.of(0));
        builder.control("jump", 1, 1, () -> List.of(0));
        return builder.build();
    }

    @Test
    void withoutItTheMachineIsRefusedAndTheHeaderShown() {
        assertThatThrownBy(() -> UserModules.read(core, List.of(directory)))
                .isInstanceOf(ConvoyException.class)
                .hasMessageContainingAll(
                        "cannot build operation negd of unit fpu: it works in double precision",
                        "user_fpu.v",
                        "negd_out2 must be valid 1 cycle after its start",
                        "output wire [63:0] negd_out2")
                .hasMessageNotContaining("not64");
    }

    @Test
    void aFileThatToolsCannotReadIsRefused() throws IOException {
        Files.writeString(directory.resolve("user_fpu.v"), MODULE, UTF_16LE);

        assertThatThrownBy(() -> UserModules.read(core, List.of(directory))).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void anOriginalInTheOutputDirectoryStaysAsItIs() throws IOException {
        Path original = Files.writeString(directory.resolve("user_fpu.v"), MODULE);

        RtlDirectory.write(directory, RtlFiles.of(core, UserModules.read(core, List.of(directory)), null));

        assertThat(Files.readString(original)).isEqualTo(MODULE);
    }

    @Test
    void itsDirectivesSubmodulesAndHeadersWorkInTheCopyAndLeaveWithIt() throws IOException {
        Tools.need("iverilog", "make");
        Files.writeString(directory.resolve("user_fpu.v"), """
                `timescale 1ns / 1ps
                module user_fpu (input clk, reset, run, negd_start, input [63:0] negd_in1, output [63:0] negd_out2);
                  // board old (clk);
                  flip #(.BITS(64)) sign (negd_in1, negd_out2);
                endmodule
                """);
        Files.writeString(directory.resolve("flip.v"), """
                `include "sign.vh"
                module flip #(parameter BITS = 1) (input [BITS-1:0] a, output [BITS-1:0] b);
                  assign b = a ^ `SIGN;
                endmodule
                """);
        Files.writeString(directory.resolve("sign.vh"), "`define SIGN {1'b1, 63'b0}\n");
        Files.writeString(directory.resolve("board.v"), "module board (input clk); endmodule\n");
        Program program = Assembler.assemble("test", "CODE ; 1 -> fpu.negd.1 ;", machine, OperationSet.BASE);
        Path output = directory.resolve("my core");

        RtlDirectory.write(output, RtlFiles.of(core, UserModules.read(core, List.of(directory)), program));

        assertThat(Tools.run(output, "make -s run")).endsWith("cycles: 1\n");
        assertThat(output.resolve("board.v")).doesNotExist();

        Files.copy(output.resolve("flip.v"), output.resolve("user_kept.v"));
        RtlDirectory.write(
                output, RtlFiles.of(Core.of(TestFiles.example("minimal"), OperationSet.BASE), Map.of(), null));

        assertThat(output.toFile().list()).contains("user_kept.v").doesNotContain("user_fpu.v", "flip.v", "sign.vh");
    }

    @Test
    void theFirstDifferenceIsReported() throws IOException {
        Tools.need("verilator", "c++");
        Files.writeString(directory.resolve("user_fpu.v"), MODULE);

        try (RtlModel model = RtlModel.build(machine, OperationSet.BASE, List.of(directory), false, Tools.CACHE)) {
            assertThat(cycles(model, 12, "")).isEqualTo(4);
            // In the last cycle, and long before the simulator ends.
            for (String ending : List.of("", "again: again -> gcu.jump.1 ; ... ;")) {
                assertThatThrownBy(() -> cycles(model, 13, ending))
                        .hasMessageContainingAll(
                                "differs from the simulator in cycle 2, at address 2",
                                "bus B0 (fpu.out1 -> gcu.ra) carries 0x0, but 0x800000000000000d in the simulator");
            }
            assertThatThrownBy(() -> cycles(model, 12, "99 -> gcu.jump.1 ; ... ;"))
                    .isInstanceOf(SimulationException.class);
        }
    }

    private long cycles(RtlModel model, int operand, String ending) {
        String text = "CODE ; " + operand + " -> fpu.negd.1 ; 5 -> fpu.not64.1 ; fpu.out1 -> gcu.ra ;"
                + " fpu.out1 -> gcu.ra ; " + ending;
        Program program = Assembler.assemble("test", text, machine, OperationSet.BASE);
        Simulator simulator = new Simulator(machine, OperationSet.BASE, program);
        return model.compare(program, simulator, 1, simulator::run).cycles();
    }
}
