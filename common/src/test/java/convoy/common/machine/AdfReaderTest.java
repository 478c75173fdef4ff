package convoy.common.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import convoy.common.TestFiles;
import convoy.common.io.UserFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdfReaderTest {
    private static final String DSP = new String(UserFiles.read(TestFiles.examplePath("dsp")), StandardCharsets.UTF_8);

    private static Machine read(String xml) {
        return AdfReader.read("m.adf", xml.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void readsTimingWiringAndTemplates() {
        Machine machine = read(DSP);
        MachineIndex index = new MachineIndex(machine);
        assertThat(machine.littleEndian()).isTrue();
        assertThat(index.operation("mul", "mac").latency(4)).isEqualTo(2);
        assertThat(index.port("gcu", "ra"))
                .isEqualTo(new Port("ra", "gcu_ra_in", "gcu_ra_out", 32, false, false, false));
        assertThat(machine.templates())
                .extracting(template -> template.slots().size())
                .containsExactly(0, 1, 2);
        assertThat(TestFiles.example("minimal").templates()).containsExactly(new Template("no_limm", List.of()));
    }

    @Test
    void acceptsAMachineThatIsWellFormedButUseless() {
        assertThat(read("<adf/>").controlUnit()).isNull();
        assertThat(TestFiles.edited("dsp", "<bind name=\"2\">in2</bind>", "")
                        .functionUnits()
                        .get(0)
                        .operations()
                        .get(0)
                        .portOf(2))
                .isEmpty();
    }

    @Test
    void theWayAFileWasSavedMakesNoDifference() {
        assertThat(read("\uFEFF" + DSP.replace("\n", "\r\n"))).isEqualTo(read(DSP));
        assertThat(AdfReader.read("m.adf", DSP.replace("UTF-8", "UTF-16").getBytes(StandardCharsets.UTF_16)))
                .isEqualTo(read(DSP));
    }

    @Test
    void errorsNameTheLineAndTheCause() {
        Map.of(
                        DSP.substring(0, 2000),
                        "malformed XML",
                        DSP.replace("<bus>B3</bus>", "<bus>B9</bus>"),
                        "there is no bus 'B9'",
                        DSP.replace("<size>32</size>", "<size>many</size>"),
                        "size must be a whole number",
                        DSP.replace("<little-endian/>", "<littleendian/>"),
                        "<littleendian> does not belong",
                        DSP.replace("name=\"alu1\"", "name=\"alu0\""),
                        "already declared",
                        "<!DOCTYPE adf [<!ENTITY e SYSTEM \"other.adf\">]><adf>&e;</adf>",
                        "DOCTYPE",
                        "<adf>" + "<bus>".repeat(100_000),
                        "nested deeper")
                .forEach((xml, cause) -> assertThatThrownBy(() -> read(xml))
                        .isInstanceOf(ConvoyException.class)
                        .hasMessageMatching("m\\.adf:\\d+: .*")
                        .hasMessageContaining(cause));
    }

    @Test
    void realMachinesSurviveBeingWritten() throws IOException {
        try (Stream<Path> files = Files.list(TestFiles.shared("machines"))) {
            assertThat(files.map(AdfReader::read))
                    .isNotEmpty()
                    .allSatisfy(machine -> assertThat(AdfReader.read("m.adf", AdfWriter.write(machine)))
                            .isEqualTo(machine));
        }
    }
}
