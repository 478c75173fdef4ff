package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class DeploymentFilesTest {
    @ParameterizedTest
    @CsvSource({"compose.yaml, command", "kubernetes/coordinator.yaml, args", "kubernetes/worker.yaml, args"})
    void theirCommandLinesAreOnesThatConvoyAccepts(String file, String field) throws IOException {
        List<JsonNode> commands = new YAMLMapper()
                .readTree(Invocation.ROOT.resolve("ops/deploy").resolve(file).toFile())
                .findValues(field);
        assertThat(commands).isNotEmpty().allSatisfy(command -> {
            String[] words = command.valueStream().map(JsonNode::asText).toArray(String[]::new);
            assertThat(new CommandLine(new Main()).parseArgs(words).hasSubcommand())
                    .isTrue();
        });
    }
}
