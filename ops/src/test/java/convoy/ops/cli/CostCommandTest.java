package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CostCommandTest {
    @Test
    void theTableAndTheJsonAgreeAndAddUp() throws IOException {
        JsonNode cost = new ObjectMapper()
                .readTree(Invocation.of("machine", "cost", Invocation.DSP, "--json")
                        .succeeded()
                        .output());
        String table =
                Invocation.of("machine", "cost", Invocation.DSP).succeeded().output();

        assertThat(cost.get("components").findValues("luts").stream()
                        .mapToInt(JsonNode::intValue)
                        .sum())
                .isEqualTo(cost.get("luts").intValue());
        assertThat(cost.get("delay_ns").doubleValue()).isPositive();
        assertThat(table)
                .containsPattern(cost.get("luts") + " +" + cost.get("flip_flops") + " +" + cost.get("dsps") + "  total")
                .contains("function unit mul", "instruction: " + cost.get("instruction_bits") + " bits");
    }

    @Test
    void anOperationWithoutLogicIsNamed(@TempDir Path directory) throws IOException {
        Path machine = Files.writeString(
                directory.resolve("m.adf"), Files.readString(Invocation.DSP).replace(">mulhiu<", ">muld<"));

        assertThat(Invocation.of("machine", "cost", machine).succeeded().errors())
                .contains("no logic for: mul.muld");
    }
}
