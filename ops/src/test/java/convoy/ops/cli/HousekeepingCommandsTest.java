package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.operation.OperationSet;
import convoy.common.store.DiskCache;
import convoy.coordinator.library.RuntimeSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code cache}, {@code completion} and {@code --version}. */
class HousekeepingCommandsTest {
    @TempDir
    Path directory;

    @Test
    void theCacheIsShownLimitedAndClearedAndTheUsersFilesStay() throws IOException {
        for (int i = 0; i < 8; i++) {
            new DiskCache(directory).put(ContentKey.ofText("" + i), new byte[(400 << 10) - 8]);
        }
        Path headers = RuntimeSources.headers(directory, OperationSet.BASE);
        Path own = Files.writeString(directory.resolve("headers/mine.h"), "int x;");

        assertThat(cache()).contains("entries:   8", "size:      3.1 MiB", "limit:     4.0 GiB");
        assertThat(cache("limit", "1M")).contains("entries:   2", "limit:     1.0 MiB");
        assertThat(cache("clear")).startsWith("freed ");
        assertThat(cache("show")).contains("entries:   0", "limit:     1.0 MiB", "besides:   0 bytes");
        assertThat(headers).doesNotExist();
        assertThat(own).exists();
    }

    @Test
    void aCacheThatIsNotThereIsEmptyAndAWrongSizeIsRefused() {
        Path missing = directory.resolve("missing");
        assertThat(Invocation.of("cache", "--cache-dir", missing, "clear")
                        .succeeded()
                        .output())
                .contains("0 bytes", missing.toString());
        assertThat(missing).doesNotExist();
        for (String size : List.of("0M", "500", "12K", "lots", "99999999999T")) {
            Invocation refused = Invocation.of("cache", "limit", size, "--cache-dir", missing);
            assertThat(refused.status()).isEqualTo(2);
            assertThat(refused.errors()).contains("'" + size + "' is not a size");
        }
    }

    @Test
    void bashCompletesCommandsOptionsAndFiles() throws Exception {
        Files.writeString(
                directory.resolve("completion"),
                Invocation.of("completion").succeeded().output());
        Files.createFile(directory.resolve("dsp.adf"));
        Files.createFile(directory.resolve("fir.c"));

        assertThat(complete("ca")).containsExactlyInAnyOrder("cache", "cancel");
        assertThat(complete("cluster u")).containsExactly("up");
        assertThat(complete("cc --parti")).containsExactly("--partitions");
        assertThat(complete("cc -a ds")).containsExactly("dsp.adf");
        assertThat(complete("cc -a dsp.adf fi")).containsExactly("fir.c");
    }

    @Test
    void theVersionNamesTheBuild() {
        assertThat(Invocation.of("--version").succeeded().output())
                .startsWith("convoy ")
                .contains(BuildId.LLVM_VERSION, BuildId.current().hex());
    }

    private String cache(String... words) {
        return Invocation.of("cache", List.of(words), "--cache-dir", directory)
                .succeeded()
                .output();
    }

    private List<String> complete(String words) throws IOException, InterruptedException {
        String script = """
source ./completion
COMP_LINE="convoy $1"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_complete_convoy 2>/dev/null
printf '%s\\n' "${COMPREPLY[@]}"
""";
        return Invocation.ofProcess(directory, "bash", "-c", script, "bash", words)
                .output()
                .lines()
                .toList();
    }
}
