package convoy.ops.explore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.measure.Outcome;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import convoy.common.store.DiskCache;
import convoy.explore.machine.Differences;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Workload;
import convoy.explore.sweep.Candidate;
import convoy.explore.sweep.Range;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.Sweep;
import convoy.explore.sweep.SweepResults;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    private static final MachineFiles DSP = Request.readMachine(ROOT.resolve("examples/machines/dsp.adf"));

    @TempDir
    Path directory;

    private final List<Job> jobs = new CopyOnWriteArrayList<>();
    private final List<Diagnostic> warnings = new CopyOnWriteArrayList<>();
    private final List<JobResult> answers = new CopyOnWriteArrayList<>();
    private List<String> llvmOptions = List.of();
    private int jobsUntilInterruption = Integer.MAX_VALUE;
    private int rowsUntilStop = Integer.MAX_VALUE;
    private int trials;
    private volatile Sweep running;

    private SweepResults sweep(String source, MachineFiles base, String range)
            throws IOException, InterruptedException {
        Path file = Files.writeString(directory.resolve("program.c"), source);
        try (Compiler compiler = new Compiler(ROOT.resolve("ops/target/test-cache"), 2)) {
            CompilerToolchain.JobRunner runner = job -> {
                if (jobs.size() == jobsUntilInterruption) {
                    throw new InterruptedException();
                }
                jobs.add(job);
                JobResult answer = compiler.run(job, Progress.NONE);
                answers.add(answer);
                return answer;
            };
            CompilerToolchain toolchain = new CompilerToolchain(compiler, runner, warnings::add);
            Bench bench = new Bench(toolchain, new DiskCache(directory), 2, warnings::add);
            CodeOptions options = CodeOptions.of(OptimizationLevel.O3).withLlvmOptions(llvmOptions);
            Workload program = toolchain.workload(new ProgramRequest(
                    "program", machine -> Request.of(machine, file).with(options), 1_000_000));
            List<Candidate> machines = Candidate.variations(
                    base, Stream.of(range.split(" ")).map(Range::parse).toList());
            AtomicInteger rows = new AtomicInteger();
            try (Sweep sweep = new Sweep(bench, List.of(program), 1, (row, remembered) -> {
                if (rows.incrementAndGet() > rowsUntilStop) {
                    running.stop();
                }
            })) {
                running = sweep;
                return sweep.run(machines, trials);
            }
        }
    }

    private static Row.Ran ran(SweepResults results, int row) {
        return (Row.Ran) results.rows().get(row).result();
    }

    @Test
    void theFrontEndRunsOnceAndAnInterruptedSweepResumes() throws IOException, InterruptedException {
        String source = "#warning once\nint main(void) { return 0; }\n";
        jobsUntilInterruption = 2;
        assertThatThrownBy(() -> sweep(source, DSP, "buses=1..4")).isInstanceOf(InterruptedException.class);
        assertThat(warnings).hasSize(1);
        assertThat(jobs.get(1).modules()).isSameAs(jobs.get(0).modules());

        jobsUntilInterruption = Integer.MAX_VALUE;
        assertThat(sweep(source, DSP, "buses=1..4").rows()).hasSize(4).allMatch(row -> row.result() instanceof Row.Ran);
        assertThat(jobs)
                .extracting(job -> job.machine().machine().buses().size())
                .containsExactly(1, 2, 3, 4);

        sweep(source.replace("0", "1"), DSP, "buses=1");
        assertThat(jobs).as("an edited program is measured again").hasSize(5);
    }

    @Test
    void aProgramThatReadsTheClockIsAlwaysRunAndItsStreamIsItsOutput() throws IOException, InterruptedException {
        String adf = new String(AdfWriter.write(DSP.machine()), StandardCharsets.UTF_8)
                .replace("<name>abs</name>", "<name>ecc</name>")
                .replace("<name>stdout</name>", "<name>stream_out</name>");
        MachineFiles machine = new MachineFiles("clock.adf", adf.getBytes(StandardCharsets.UTF_8), OperationSet.BASE);
        String source = "volatile int v; int main(void) { int t; v = v + 1; _TCE_ECC(v, t); _TCE_STREAM_OUT(t); }";

        SweepResults results = sweep(source, machine, "latency.lsu=2,9");
        sweep(source, machine, "latency.lsu=2,9");

        assertThat(ran(results, 0).output()).isNotEqualTo(ran(results, 1).output());
        List<Row> rows = results.rows();
        assertThat(new SweepResults(results.programs(), List.of(rows.get(0), rows.get(0), rows.get(1)))
                        .match("program", ran(results, 1)))
                .as("a majority does not make another time wrong")
                .isEqualTo(SweepResults.Match.DISPUTED);
        assertThat(warnings).anyMatch(note -> note.message().startsWith("program reads the clock"));
        assertThat(answers).hasSize(4).allMatch(answer -> answer.run() == null);
        assertThat(Path.of("io.out")).doesNotExist();
    }

    @Test
    void aWorkerSimulatesUnlessTheProgramWouldReadItsFiles() throws IOException, InterruptedException {
        SweepResults results = sweep("int main(void) { return 0; }", DSP, "buses=2");
        assertThat(answers.get(0).run())
                .isInstanceOfSatisfying(
                        Outcome.Run.class,
                        run -> assertThat(run.cycles())
                                .isEqualTo(ran(results, 0).cycles()));

        sweep("int main(void) { for (;;); }", DSP, "buses=2");
        assertThat(answers.get(1).run())
                .isInstanceOfSatisfying(
                        Outcome.Failure.class,
                        failure -> assertThat(failure.reason()).contains("1000000"));

        String adf = new String(AdfWriter.write(DSP.machine()), StandardCharsets.UTF_8)
                .replace("<name>abs</name>", "<name>stream_in</name>");
        MachineFiles machine = new MachineFiles("input.adf", adf.getBytes(StandardCharsets.UTF_8), OperationSet.BASE);
        SweepResults reading = sweep("int main(void) { int c; _TCE_STREAM_IN(0, c); return c; }", machine, "buses=2");
        assertThat(answers.get(2).run()).isNull();
        assertThat(reading.rows().get(0).result())
                .isInstanceOfSatisfying(
                        Row.Failed.class, failed -> assertThat(failed.reason()).contains("there is no file"));
    }

    @Test
    void norDoesItReadThemThroughAnOperationsGraph() throws IOException, InterruptedException {
        Files.writeString(directory.resolve("sample.opp"), """
                <osal version="0.1"><operation>
                  <name>SAMPLE</name><inputs>1</inputs><outputs>1</outputs><side-effects/>
                  <in id="1" type="UIntWord"/><out id="2" type="UIntWord"/>
                  <trigger-semantics>OP(stream_in, IO(1), IO(2));</trigger-semantics>
                </operation></osal>""");
        String adf = new String(AdfWriter.write(DSP.machine()), StandardCharsets.UTF_8)
                .replace("<name>abs</name>", "<name>sample</name>");
        OperationSet operations = new OperationSearchPath(List.of(directory)).load();

        sweep(
                "int main(void) { int c; _TCE_SAMPLE(0, c); return c; }",
                new MachineFiles("input.adf", adf.getBytes(StandardCharsets.UTF_8), operations),
                "buses=2");

        assertThat(answers).singleElement().matches(answer -> answer.succeeded() && answer.run() == null);
    }

    @Test
    void llvmsMessagesHaveTheirPlaceAndComeAgainFromTheCache() throws IOException, InterruptedException {
        String source =
                "static int twice(int x) { return 2 * x; }\nvolatile int v;\nint main(void) { return twice(v); }";
        llvmOptions = List.of("-pass-remarks=inline");
        sweep(source, DSP, "buses=2");
        List<Diagnostic> first = List.copyOf(warnings);
        warnings.clear();
        sweep(source, DSP, "buses=2");

        assertThat(first)
                .anyMatch(remark -> remark.message().contains("program.c:3:25: remark:"))
                .isEqualTo(warnings);
        assertThat(jobs).hasSize(1);

        llvmOptions = List.of("-enable-nothing-known");
        assertThatThrownBy(() -> sweep(source, DSP, "buses=2")).hasMessageContaining("Unknown command line argument");
    }

    @Test
    void theBottleneckIsWhatTheMachineLacks() throws IOException, InterruptedException {
        String source = """
                volatile int seed = 12345;
                int main(void) {
                    unsigned x = seed;
                    for (int i = seed & 1023; i > 0; i--) x = x * x + 1;
                    return x;
                }
                """;
        trials = 2;
        assertThat(ran(sweep(source, DSP, "copies.mul=0"), 0).verdict()).startsWith("emulation: adding mul saves ");
        assertThat(ran(sweep(source, DSP, "latency.mul=30"), 0).verdict()).startsWith("latency: a latency of 15 for ");
        assertThat(jobs).hasSizeLessThanOrEqualTo(2 + 2 * trials);
    }

    /** The first buses are full whatever their number, because the scheduler fills them first. */
    @Test
    void busyBusesAreNoBottleneckIfMoreDoNotHelp() throws IOException, InterruptedException {
        String source = """
                volatile unsigned v = 500;
                int main(void) {
                    unsigned a = v, b = v, c = v, d = v;
                    for (int i = v; i; i--) {
                        a = a << 3 ^ a; b = b << 5 ^ b; c = c << 7 ^ c; d = d << 9 ^ d;
                    }
                    return a + b + c + d;
                }
                """;
        SweepResults results = sweep(source, DSP, "buses=8,12 copies.alu0=1,2");

        long saved = Math.round(
                100 - 100.0 * ran(results, 1).cycles() / ran(results, 0).cycles());
        assertThat(ran(results, 0).usage().buses()).anyMatch(bus -> bus.share() > 0.8);
        assertThat(ran(results, 0).verdict()).isEqualTo("unit: copies.alu0=2 saves " + saved + "%");
        assertThat(ran(results, 3).verdict()).isEqualTo("not tried");
        assertThat(jobs).hasSize(4);

        trials = 2;
        assertThat(ran(sweep(source, DSP, "buses=8"), 0).verdict()).matches("unit: another alu[01] saves \\d\\d%");
    }

    @Test
    void aStoppedSweepHasTheRowsSoFar() throws IOException, InterruptedException {
        rowsUntilStop = 2;
        trials = 30;

        SweepResults results = sweep("int main(void) { return 0; }", DSP, "buses=1..6");

        assertThat(results.rows()).extracting(Row::machine).containsExactly("dsp+buses=1.adf", "dsp+buses=2.adf");
        assertThat(jobs).hasSize(3);
    }

    @Test
    void aRangeCanNameAnOperationThatAnotherAdds() {
        List<Range> ranges = List.of(
                Range.parse("latency.divu=5"), Range.parse("operation.DIVU=0,1"), Range.parse("operation.mac=0"));
        assertThat(Candidate.variations(DSP, ranges))
                .extracting(candidate -> Differences.between(
                        DSP.machine(), AdfReader.read("", candidate.adf().get())))
                .containsExactly(
                        List.of("changed unit mul: 3 ports", "removed operation mul.mac"),
                        List.of(
                                "changed unit mul: 3 ports",
                                "added unit divider: 3 ports",
                                "added operation divider.divu: latency 5",
                                "removed operation mul.mac"));
    }

    @Test
    void rangesMultiplyInTheOrderGiven() {
        List<Range> ranges = List.of(Range.parse("registers=8..24:8,12"), Range.parse("buses=2,1"));
        assertThat(Candidate.variations(DSP, ranges))
                .extracting(Candidate::name)
                .hasSize(8)
                .startsWith(
                        "dsp+registers=8+buses=2.adf", "dsp+registers=8+buses=1.adf", "dsp+registers=16+buses=2.adf")
                .endsWith("dsp+registers=12+buses=1.adf");
        assertThatThrownBy(() -> Candidate.variations(
                        DSP, List.of(Range.parse("registers=1..60000"), Range.parse("buses=1..64"))))
                .hasMessageContaining("more than 100000 machines");
    }
}
