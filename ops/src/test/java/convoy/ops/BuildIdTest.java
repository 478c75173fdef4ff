package convoy.ops;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.OwnFiles;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Here, since only this module has every other on its class path. */
class BuildIdTest {
    private static final SortedMap<String, Long> FILES = OwnFiles.checksums("convoy");

    private static ContentKey afterEditing(String file) {
        assertThat(FILES).containsKey("convoy/" + file);
        SortedMap<String, Long> edited = new TreeMap<>(FILES);
        edited.merge("convoy/" + file, 1L, Long::sum);
        return BuildId.of(edited);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ops/compile/SourceCompiler.class",
                "common/frontend/Clang.class",
                "common/llvm/LlvmModule.class",
                "runtime/include/stdio.h",
                "coordinator/link/Linker.class",
                "worker/Worker.class",
                "backend/Backend.class",
                "common/program/tpef/TpefWriter.class",
                "common/sim/Simulator.class"
            })
    void anEditThatCanChangeOutputChangesIt(String file) {
        assertThat(afterEditing(file)).isNotEqualTo(BuildId.current());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ops/cli/cc/CcCommand.class",
                "ops/dashboard/Dashboard.class",
                "ops/dashboard/main.js",
                "ops/client/ConvoyClient.class",
                "explore/report/page.css",
                "cluster/kafka/Topics.class",
                "coordinator/service/Dispatcher.class",
                "worker/service/WorkerService.class"
            })
    void anyOtherKeepsIt(String file) {
        assertThat(afterEditing(file)).isEqualTo(BuildId.current());
    }

    @Test
    void aNewPackageCounts() {
        SortedMap<String, Long> more = new TreeMap<>(FILES);
        more.put("convoy/unheard/Of.class", 0L);
        assertThat(BuildId.of(more)).isNotEqualTo(BuildId.current());
    }
}
