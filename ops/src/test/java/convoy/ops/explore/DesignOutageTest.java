package convoy.ops.explore;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.ClusterException;
import convoy.common.job.Progress;
import convoy.common.operation.OperationSet;
import convoy.common.store.Cache;
import convoy.explore.design.DesignResult;
import convoy.explore.design.Designer;
import convoy.explore.design.Goal;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Workload;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import convoy.ops.testing.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DesignOutageTest {
    @TempDir
    Path directory;

    /** The second trial is the survey, which a search goes on without if the program fails there. */
    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aSearchThatLosesItsClusterKeepsWhatItHasMeasured(int lostTrial) throws IOException, InterruptedException {
        Path source =
                Files.writeString(directory.resolve("p.c"), "volatile int x = 3; int main(void) { return x + 4; }");
        ClusterException outage = new ClusterException("cannot reach Kafka");
        AtomicInteger jobs = new AtomicInteger();
        try (Compiler compiler = new Compiler(Lab.ROOT.resolve("ops/target/test-cache"), 1)) {
            CompilerToolchain toolchain = new CompilerToolchain(
                    compiler,
                    job -> {
                        if (jobs.incrementAndGet() == lostTrial) {
                            throw outage;
                        }
                        return compiler.run(job, Progress.NONE);
                    },
                    warning -> {});
            Workload program =
                    toolchain.workload(new ProgramRequest("p.c", machine -> Request.of(machine, source), 1000));
            try (Designer designer = new Designer(
                    new Bench(toolchain, Cache.NONE, 1, warning -> {}),
                    List.of(program),
                    Request.readMachine(Lab.MACHINE),
                    OperationSet.BASE,
                    new Designer.Settings(new Goal(null, null), 8, 1, 1),
                    1,
                    trial -> {})) {
                DesignResult result = designer.run().orElseThrow();

                assertThat(designer.outage()).contains(outage);
                assertThat(result.trials()).isEqualTo(lostTrial - 1);
                assertThat(result.best()).isPresent();
            }
        }
    }
}
