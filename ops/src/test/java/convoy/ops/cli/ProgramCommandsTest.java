package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramCommandsTest {
    @TempDir
    Path directory;

    private Path assemble(String text) throws IOException {
        Path tpef = directory.resolve("my program.tpef");
        Path source = Files.writeString(directory.resolve("p.tceasm"), text);
        assertThat(Invocation.of("asm", "-a", Invocation.DSP, "-o", tpef, source)
                        .status())
                .isZero();
        return tpef;
    }

    @Test
    void assemblesRunsAndDisassembles() throws IOException {
        Path tpef = assemble(
                "DATA data 4; __exit_status: DA 4 4:3; CODE; :procedure main; 72 -> io.stdout.1; 105 -> io.stdout.1;");
        Path trace = directory.resolve("trace");
        Invocation run = Invocation.of("sim", "-a", Invocation.DSP, tpef, "--stats", "--bus-trace", trace);
        assertThat(run).isEqualTo(new Invocation(0, "Hi", "cycles: 2\ninstructions: 2\n"));
        assertThat(trace).content().startsWith("0,00000048,00000000,00000000,00000000\n1,00000069,");
        assertThat(Invocation.of("sim", "-a", Invocation.DSP, tpef, "--exit-status")
                        .status())
                .isEqualTo(3);
        assertThat(Invocation.of("sim", "-a", Invocation.DSP, tpef, "--profile").errors())
                .contains("2  100.0%  main");
        assertThat(Invocation.of("disasm", "-a", Invocation.DSP, tpef).output())
                .contains("105 -> io.stdout.1, ..., ..., ... ;");
    }

    @Test
    void theMachineCheckListsABindingToAMissingPortWithOtherFaults() throws IOException {
        String edited = Files.readString(Invocation.DSP)
                .replaceFirst("(?s)(<name>sub</name>.*?<bind name=\"2\">)\\w+", "$1gone")
                .replace("<name>call</name>", "<name>sleep</name>");
        Invocation check = Invocation.of("machine", "check", Files.writeString(directory.resolve("m.adf"), edited));
        assertThat(check.errors())
                .contains("operand 2 of sub is bound to the missing port gone", "operation call: no unit");
        assertThat(check.status()).isEqualTo(1);
    }

    @Test
    void theMachineCheckWarnsOfAnOperationWithoutADefinition() throws IOException {
        String edited = Files.readString(Invocation.DSP).replace("<name>mul</name>", "<name>frob</name>");

        Invocation check = Invocation.of("machine", "check", Files.writeString(directory.resolve("m.adf"), edited));

        assertThat(check.succeeded().errors().lines())
                .singleElement()
                .asString()
                .contains("m.adf: warning: unit mul: no operation file defines frob");
        assertThat(Invocation.of("machine", "check", Invocation.DSP).errors()).isEmpty();
    }

    @Test
    void theMachineCheckGoesOnAfterFilesThatItCannotUse() throws IOException {
        Path broken = Files.writeString(directory.resolve("broken.adf"), "<adf>");
        Path riscV = Files.writeString(
                directory.resolve("rv.adf"),
                "<adf><ota-format name=\"riscv_r_type\"/><ota-format name=\"riscv_i_type\"/></adf>");

        Invocation check =
                Invocation.of("machine", "check", directory.resolve("gone.adf"), broken, riscV, Invocation.DSP);

        assertThat(check.errors().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("gone.adf"),
                        line -> assertThat(line).contains("broken.adf"),
                        line -> assertThat(line).contains("rv.adf", "RISC-V machine, which is not supported"));
        assertThat(check.output()).contains("dsp.adf: C can be compiled");
        assertThat(check.status()).isEqualTo(1);
    }

    @Test
    void failuresExitWithOneAndKeepEarlierOutput() throws IOException {
        Path tpef = assemble(":procedure main; 72 -> io.stdout.1; 1 -> lsu.ld32.1;");
        Invocation run = Invocation.of("sim", "-a", Invocation.DSP, tpef);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.output()).isEqualTo("H");
        assertThat(run.errors()).contains("in main at address 1", "misaligned");

        byte[] before = Files.readAllBytes(tpef);
        Path bad = Files.writeString(directory.resolve("bad.tceasm"), "1 -> nowhere.0;");
        assertThat(Invocation.of("asm", "-a", Invocation.DSP, "-o", tpef, bad).errors())
                .contains("bad.tceasm:1:", "nowhere");
        assertThat(tpef).hasBinaryContent(before);
    }
}
