package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.host.Confinement;
import convoy.common.host.InputCollector;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.Progress;
import convoy.common.measure.Outcome;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Simulator;
import convoy.common.store.DiskCache;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import convoy.ops.explore.CompilerToolchain;
import convoy.ops.explore.ProgramRequest;
import convoy.ops.testing.TargetRunner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One program that uses every kind of input, under each command that runs programs. */
class ProgramInputTest {
    @TempDir
    Path directory;

    private Path source;
    private Path log;

    @BeforeEach
    void writeProgram() throws IOException {
        log = Files.writeString(directory.resolve("my log"), "old ");
        source = Files.writeString(directory.resolve("append.c"), """
                #include <stdio.h>
                int main(int argc, char **argv) {
                    for (int i = 2; i < argc; i++) puts(argv[i]);
                    FILE *log = fopen(argc > 1 ? argv[1] : "log", "a+");
                    if (!log) return perror("log"), 1;
                    for (int c; (c = getchar()) != EOF;) putc(c, log);
                    rewind(log);
                    for (int c; (c = getc(log)) != EOF;) putchar(c);
                    fputs("done", stderr);
                }
                """);
    }

    @Test
    void theTrainingRunLeavesFilesAndInputToTheRealOne() {
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream("new".getBytes(StandardCharsets.UTF_8)));
        try {
            assertThat(Invocation.cc(
                            source, "--pgo", "--run", "--files", directory, "--", log, "--stats", "", "--", "@" + log))
                    .isEqualTo(new Invocation(0, "--stats\n\n--\n@" + log + "\nold new", "done"));
        } finally {
            System.setIn(before);
        }
        assertThat(log).hasContent("old new");
    }

    @Test
    void simGivesTheInputAndWithoutAHostTheCallsFail() throws IOException {
        Path tpef = directory.resolve("append.tpef");
        Path input = Files.writeString(directory.resolve("input"), "new");
        Invocation.cc("-o", tpef, "--", source).succeeded();
        List<Object> sim = List.of("sim", "-a", Invocation.DSP, tpef, "--exit-status", "--stdin", input);

        assertThat(Invocation.of(sim, "--", log)).isEqualTo(new Invocation(1, "", "log: Permission denied\n"));
        assertThat(Invocation.of(sim, "--files", directory, "--", log, "-a"))
                .isEqualTo(new Invocation(0, "-a\nold new", "done"));
        assertThat(Invocation.of(sim, log).errors()).contains("arguments go after --");
        assertThat(Invocation.of(sim, "--files", directory.resolve("none")).errors())
                .contains("none", "cannot open");
        assertThat(Invocation.cc(source, "--stdin", input).errors()).contains("go with --run");

        MachineFiles dsp = request().machine();
        ByteArrayOutputStream console = new ByteArrayOutputStream();
        new Simulator(dsp.machine(), dsp.operations(), TpefReader.read("p", Files.readAllBytes(tpef), dsp.machine()))
                .output(console)
                .run();
        assertThat(console.toString(StandardCharsets.UTF_8)).isEqualTo("log: Function not implemented\n");
    }

    @Test
    void aWorkerRunsTheProgramOnTheFilesInItsJobAndTheirContentIsInTheKey() throws Exception {
        List<JobResult> answers = new ArrayList<>();
        Request request = request();
        try (Compiler compiler = new Compiler(Invocation.CACHE, 2)) {
            CompilerToolchain toolchain = new CompilerToolchain(
                    compiler,
                    job -> {
                        answers.add(compiler.run(job, Progress.NONE));
                        return answers.get(answers.size() - 1);
                    },
                    warning -> {});
            Bench bench = new Bench(toolchain, new DiskCache(directory.resolve("cache")), 1, warning -> {});
            Subject dsp = Subject.of(request.machine(), toolchain);
            InputCollector input = input("new");

            Bench.Measured first = measure(bench, toolchain, dsp, input, 100_000);
            Bench.Measured second = measure(bench, toolchain, dsp, input, 100_001);
            assertThat(answers).extracting(JobResult::run).containsExactly(null, first.outcome());
            assertThat(second.outcome()).isInstanceOf(Outcome.Run.class).isEqualTo(first.outcome());
            assertThat(log).hasContent("old ");

            assertThat(measure(bench, toolchain, dsp, input("new"), 100_000))
                    .isEqualTo(new Bench.Measured(first.outcome(), true));
            assertThat(measure(bench, toolchain, dsp, input("NEW"), 100_000).outcome())
                    .isNotEqualTo(first.outcome());
            Files.writeString(log, "OLD ");
            assertThat(measure(bench, toolchain, dsp, input("new"), 100_000).outcome())
                    .isNotEqualTo(first.outcome());
        }
    }

    @Test
    void sweepTakesTheInputWithEachProgram() throws IOException {
        Path input = Files.writeString(directory.resolve("input"), "new");
        List<Object> given = List.of("--files", directory, "--stdin", input, "--arg", log);

        String table = Invocation.of(
                        List.of(
                                "sweep",
                                "--csv",
                                "-",
                                "--trials",
                                0,
                                "--machines",
                                Invocation.DSP,
                                "--cache-dir",
                                Invocation.CACHE),
                        List.of("--", source, given))
                .succeeded()
                .output();

        assertThat(log).hasContent("old ");
        String statistics = Invocation.cc(source, "--run", "--stats", given).errors();
        assertThat(table).contains("," + statistics.replaceFirst("(?s).*cycles: (\\d+).*", "$1") + ",");
    }

    private Request request() {
        return TargetRunner.request(Invocation.DSP, List.of(source.toString()));
    }

    private InputCollector input(String text) {
        return new InputCollector(
                List.of("my log"), text.getBytes(StandardCharsets.UTF_8), new Confinement(directory, List.of()));
    }

    private Bench.Measured measure(
            Bench bench, CompilerToolchain toolchain, Subject machine, InputCollector input, long maxCycles)
            throws InterruptedException {
        return bench.measure(
                toolchain.workload(new ProgramRequest("append", files -> request(), maxCycles, input)), machine);
    }
}
