package convoy.ops.cli;

import static convoy.ops.cli.Invocation.DSP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Ports;
import convoy.ops.compile.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;

class MachineCommandsTest {
    @TempDir
    Path directory;

    @Test
    void editsAreMadeInTheOrderGivenAndListed() {
        Path edited = directory.resolve("my machine.adf");
        String edits =
                "--add-unit fast=add --add-bus B4=B3 --add-operation fast.rotl:2,div --remove-unit alu1 --add-operation fast.xor"
                        + " --add-register-file more=8 --set read-ports.more=2 --disconnect more.r2=B0,B1 --connect io.in1t=B0,B1,B2,B3,B4";

        String output = Invocation.of("machine", "edit", DSP, "-o", edited, List.of(edits.split(" ")))
                .succeeded()
                .output();

        assertThat(output.lines())
                .contains(
                        "added operation fast.rotl: latency 2",
                        "added operation fast.xor: latency 1",
                        "added operation divider.div: latency 16",
                        "added register file more: 8 registers of 32 bits, 2 read ports, 1 write port",
                        "removed unit alu1");
        Machine machine = AdfReader.read(edited);
        assertThat(Ports.socketsOn(machine, "B0"))
                .contains("io_in1t", "more_r1")
                .doesNotContain("more_r2");
        assertThat(Ports.socketsOn(machine, "B4")).contains("io_in1t", "more_r2");
        Invocation.of("machine", "check", edited).succeeded();
    }

    /** A file that is called base.opp is never read, and another's file must not be replaced. */
    @ParameterizedTest
    @CsvSource({"my.adf, my.opp", "Base.ADF, Base-operations.opp", "taken.adf, taken-2.opp"})
    void aMachineTakesItsOperationsToAnotherDirectory(String name, String operations) throws IOException {
        Path from = DSP.resolveSibling("../custom-operation/checksum.adf");
        Path taken = Files.writeString(directory.resolve("taken.opp"), "<osal version='0.1'/>");
        Path edited = directory.resolve(name);

        Invocation.of("machine", "edit", from, "-o", edited, "--add-bus", "more")
                .succeeded();
        Invocation.of("machine", "edit", from, "-o", edited, "--add-bus", "other")
                .succeeded();

        assertThat(Request.operationsFor(edited).custom())
                .isNotEmpty()
                .isEqualTo(Request.operationsFor(from).custom());
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder(name, operations, "taken.opp");
        assertThat(taken).hasContent("<osal version='0.1'/>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --remove-unit lsu             | 1 | is not written, because C could not be compiled for it
            --remove-operation add        | 1 | addition cannot be emulated
            --set registers=2             | 1 | too few registers
            --set buses=2..3              | 2 | give one value
            --add-operation rotx          | 1 | --add-operation rotx: the operation 'rotx' is unknown
            --add-operation alu0.add      | 1 | the unit alu0 has add already
            --add-operation alu9.add      | 1 | there is no unit 'alu9'; choose from alu0, alu1, mul, lsu, io, gcu
            --add-operation alu0.bnz      | 1 | bnz can be only in the control unit
            --add-operation addd          | 1 | addd has an operand of 64 bits
            --add-operation rotl:0        | 1 | a latency must be from 1 to 256
            --add-operation rotl:fast     | 2 | write [UNIT.]OP[:LATENCY]
            --add-unit rf=add             | 1 | the name 'rf' is taken
            --add-bus <b>                 | 1 | '<b>' is not a valid name
            --add-register-file r=0       | 1 | a file has 1 to 65536 registers
            --remove-bus B0,B1,B2,B3      | 1 | B3 is the only bus
            --connect rf.r9=B0            | 1 | there is no port 'r9'
            """)
    void aRefusedEditGivesItsReasonAndNoFile(String edit, int status, String reason) {
        Invocation refused =
                Invocation.of("machine", "edit", DSP, "-o", directory.resolve("out.adf"), List.of(edit.split(" ")));

        assertThat(refused.errors()).contains(reason);
        assertThat(refused.status()).isEqualTo(status);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aNewMachineRunsCOnItsAddedOperationAndIsDrawnByItsUse() throws Exception {
        Path machine = directory.resolve("a<&>.adf");
        Path program = directory.resolve("p.tpef");
        Path source = Files.writeString(
                directory.resolve("p.c"), "volatile unsigned a = 600, b = 7; int main(void) { return a / b; }");
        Invocation.of("machine", "new", "-o", machine, "--add-operation", "divu,mul")
                .succeeded();
        Invocation.of("cc", "-a", machine, "--cache-dir", Invocation.CACHE, source, "-o", program)
                .succeeded();
        Invocation run = Invocation.of("sim", "-a", machine, program, "--profile", "--exit-status");
        assertThat(run.status()).isEqualTo(85);
        Path profile = Files.writeString(
                directory.resolve("profile"), "\uFEFF" + run.errors().replace("\n", "\r\n"));

        String drawing =
                Invocation.of("machine", "draw", machine, program).succeeded().output();

        assertThat(Invocation.of("machine", "draw", machine, "--profile", profile)
                        .succeeded()
                        .output())
                .isEqualTo(drawing);
        assertThat(drawing).contains("<title>mul: 0%</title>").containsPattern("<title>divider: [1-9]%</title>");
        NodeList dots = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(drawing.getBytes(UTF_8)))
                .getElementsByTagName("circle");
        assertThat(dots.getLength())
                .isEqualTo(Connection.allOf(AdfReader.read(machine)).size());
        assertThat(Invocation.of("machine", "draw", DSP, "--profile", profile).errors())
                .contains("profile of another machine");
        assertThat(Invocation.of("machine", "draw", DSP, "--profile", source).errors())
                .contains("sim --profile 2>FILE");
    }
}
