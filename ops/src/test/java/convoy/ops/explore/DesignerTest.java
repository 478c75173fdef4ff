package convoy.ops.explore;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.Job;
import convoy.common.job.Progress;
import convoy.common.operation.OperationSet;
import convoy.common.store.DiskCache;
import convoy.explore.design.DesignResult;
import convoy.explore.design.Designer;
import convoy.explore.design.Goal;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Workload;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesignerTest {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));

    @TempDir
    Path directory;

    private final List<Designer.Trial> trials = new ArrayList<>();
    private Designer running;

    @Test
    void aMachineWithAnotherOutputIsLeftOutAndAStopKeepsTheRest() throws IOException, InterruptedException {
        Path right = Files.writeString(directory.resolve("right.c"), "int main(void) { return 1; }");
        Path wrong = Files.writeString(directory.resolve("wrong.c"), "int main(void) { return 2; }");
        try (Compiler compiler = new Compiler(ROOT.resolve("ops/target/test-cache"), 1)) {
            AtomicInteger jobs = new AtomicInteger();
            CompilerToolchain toolchain = new CompilerToolchain(
                    compiler,
                    job -> compiler.run(
                            jobs.incrementAndGet() == 2 ? miscompiled(job, wrong, compiler) : job, Progress.NONE),
                    warning -> {});
            Workload program =
                    toolchain.workload(new ProgramRequest("program", machine -> Request.of(machine, right), 10_000));
            Bench bench = new Bench(toolchain, new DiskCache(directory), 1, warning -> {});
            Designer.Settings settings = new Designer.Settings(new Goal(1200, null), 100, 1, 1);
            try (Designer designer =
                    new Designer(bench, List.of(program), null, OperationSet.BASE, settings, 1, this::stopAtTheThird)) {
                running = designer;

                DesignResult result = designer.run().orElseThrow();

                assertThat(designer.wasStopped()).isTrue();
                assertThat(result.trials()).isEqualTo(3);
                assertThat(trials.get(1).refusal().isWrongOutput()).isTrue();
                assertThat(result.points())
                        .containsExactly(trials.get(0).point(), trials.get(2).point());
                assertThat(result.best()).contains(trials.get(2).point());
            }
        }
    }

    private static Job miscompiled(Job job, Path other, Compiler compiler) throws InterruptedException {
        return compiler.prepare(Request.of(job.machine(), other), warning -> {}, Progress.NONE)
                .simulated(job.maxCycles());
    }

    private void stopAtTheThird(Designer.Trial trial) {
        trials.add(trial);
        if (trials.size() == 3) {
            running.stop();
        }
    }
}
