package convoy.coordinator.library;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.frontend.OperationHeader;
import convoy.common.operation.OperationSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuntimeSourcesTest {
    @ParameterizedTest
    @ValueSource(strings = {"stdio.h", OperationHeader.NAME, OperationHeader.PUBLIC_NAME})
    void aDamagedHeaderIsWrittenAgain(String name, @TempDir Path cache) throws IOException {
        Path header = RuntimeSources.headers(cache, OperationSet.BASE).resolve(name);
        byte[] intact = Files.readAllBytes(header);
        byte[] edited = intact.clone();
        edited[1]++;

        for (byte[] damaged : List.of(edited, Arrays.copyOf(intact, intact.length / 2), new byte[0])) {
            Files.write(header, damaged);
            RuntimeSources.headers(cache, OperationSet.BASE);

            assertThat(header).hasBinaryContent(intact);
        }
    }
}
