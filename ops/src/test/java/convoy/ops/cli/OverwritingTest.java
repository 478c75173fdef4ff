package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwritingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "extract --func f INPUT -o INPUT",
                "asm -a ADF INPUT -o INPUT",
                "asm -a ADF INPUT -o LINK",
                "asm -a ADF LINK -o INPUT",
                "asm -a INPUT program.tceasm -o INPUT",
                "sim -a ADF INPUT --bus-trace INPUT",
                "sim -a INPUT program.tpef --bus-trace INPUT",
                "sim -a ADF program.tpef --stdin INPUT --bus-trace INPUT",
                "sim -a ADF program.tpef --stdin INPUT --profile-out INPUT",
                "sim -a ADF INPUT --html LINK",
                "machine draw INPUT -o LINK"
            })
    void noCommandOverwritesItsInput(String command, @TempDir Path folder) throws IOException {
        Path input = Files.writeString(folder.resolve("input"), "precious");
        Map<String, Object> files = Map.of(
                "ADF", Invocation.DSP, "INPUT", input, "LINK", Files.createSymbolicLink(folder.resolve("link"), input));
        Object[] words = Stream.of(command.split(" "))
                .map(word -> files.getOrDefault(word, word))
                .toArray();

        assertThat(Invocation.of(words).errors()).contains("would be overwritten");
        assertThat(input).hasContent("precious");
    }
}
