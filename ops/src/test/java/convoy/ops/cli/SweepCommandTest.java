package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepCommandTest {
    private static final Path MACHINES = Invocation.ROOT.resolve("examples/machines");

    @TempDir
    Path directory;

    private Path csv;
    private Path program;

    @BeforeEach
    void writeProgram() throws IOException {
        csv = directory.resolve("out.csv");
        program = write("sum.c", """
                #include <stdio.h>
                volatile int count = 50;
                int main(void) {
                    int sum = 0;
                    for (int i = 0; i < count; i++) sum += i ^ sum >> 1;
                    putchar('a' + (sum & 15));
                }
                """);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Invocation sweep(Object... arguments) {
        return Invocation.of("sweep", "--csv", csv, "--trials", 0, "--cache-dir", Invocation.CACHE, List.of(arguments));
    }

    private List<CSVRecord> rows() throws IOException {
        CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
        return CSVParser.parse(Files.readString(csv), format).getRecords();
    }

    private List<String> column(String name) throws IOException {
        return rows().stream().map(row -> row.get(name)).toList();
    }

    @Test
    void aRowEqualsCcAndSimAndTheClusterGivesTheSameFile() throws IOException {
        Path saved = directory.resolve("with space");
        List<Object> arguments = List.of(
                "--machines",
                Invocation.DSP,
                "--vary",
                "buses=1,5",
                "--vary",
                "registers=2,12",
                "--save-machines",
                saved,
                "--",
                "-O2",
                program);
        sweep(arguments).succeeded();
        String local = Files.readString(csv);

        assertThat(column("status")).containsExactly("bad-machine", "ok", "bad-machine", "ok");
        for (CSVRecord row : List.of(rows().get(1), rows().get(3))) {
            Path machine = saved.resolve(row.get("machine"));
            Path tpef = directory.resolve("alone.tpef");
            Invocation.cc("-a", machine, "-O2", program, "-o", tpef).succeeded();
            assertThat(Invocation.of("sim", "-a", machine, tpef, "--stats")
                            .errors()
                            .lines())
                    .containsExactly("cycles: " + row.get("cycles"), "instructions: " + row.get("instructions"));
        }

        Invocation onCluster = sweep(arguments, "--cluster", "embedded", "--cache-dir", directory.resolve("empty"))
                .succeeded();
        assertThat(onCluster.errors()).doesNotContain("from the cache");
        assertThat(csv).hasContent(local);
        assertThat(sweep(arguments).errors()).contains("2 of 4 ran; 2 came from the cache");
    }

    @Test
    void eachFailureGetsItsReasonAndAnotherByteOrderShowsInTheOutput() throws IOException {
        Path order = write("order.c", "volatile int one = 1; int main(void) { return *(volatile char *)&one; }");
        Path endless = write("endless.c", "volatile int v; int main(void) { for (;;) v++; }");
        Path littleOnly = write("little.c", "#ifndef __TCELE__\n#error little-endian only\n#endif\nint main(void) {}");
        List<Path> machines = List.of(
                write("bad.adf", "<adf>"),
                directory.resolve("missing.adf"),
                MACHINES.resolve("wide.adf"),
                Invocation.DSP,
                MACHINES.resolve("minimal.adf"));

        Invocation run = sweep("--machines", machines, "--max-cycles", 1000, "--each", "--", order, endless, littleOnly)
                .succeeded();

        assertThat(column("status").subList(0, 6)).containsOnly("bad-machine");
        assertThat(column("status").subList(6, 12))
                .containsExactly("ok", "run-error", "compile-error", "ok", "run-error", "ok");
        List<String> reasons = column("reason");
        assertThat(reasons.get(0)).contains("bad.adf:1: malformed XML");
        assertThat(reasons.get(3)).contains("no such file");
        assertThat(reasons.get(7)).contains("limit of 1000 cycles");
        assertThat(reasons.get(8)).contains("little-endian only");
        assertThat(column("output_matches").subList(6, 15))
                .containsExactly("no", "", "", "yes", "", "yes", "yes", "", "yes");
        assertThat(run.errors()).contains("wide.adf: the output or exit status differs");
    }

    @Test
    void eachSeparatorStartsAProgramWithOptionsOfItsOwn() throws IOException {
        sweep("--machines", Invocation.DSP, "--", "-O0", program, "--", program).succeeded();
        assertThat(column("program")).containsExactly(program + " -O0", program.toString());
        assertThat(column("cycles")).doesNotHaveDuplicates();
    }

    @Test
    void aSyntaxErrorIsReportedOnceAndWritesNothing() throws IOException {
        Invocation run =
                sweep("--machines", Invocation.DSP, "--vary", "buses=1..3", "--", write("bad.c", "int main( {"));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.errors()).containsOnlyOnce("expected parameter declarator");
        assertThat(csv).doesNotExist();
    }

    @Test
    void anAbortIsNoResult() throws IOException {
        Path aborting = write("abort.c", "#include <stdlib.h>\nint main(void) { abort(); }");
        Invocation run = sweep("--machines", Invocation.DSP, "--each", "--", program, aborting)
                .succeeded();

        assertThat(column("status")).containsExactly("ok", "run-error");
        assertThat(run.errors()).contains("the program aborted", "there is no Pareto front");
    }

    @Test
    void commonSlipsGetTheirRemedy() throws IOException {
        Path second = Files.copy(program, directory.resolve("second.c"));
        Path custom = write("custom.c", "int main(void) { int r; _TCE_UNHEARD(1, r); return r; }");

        assertThat(sweep("--machines", Invocation.DSP, program).errors()).contains("after --");
        assertThat(sweep("--machines", Invocation.DSP, "--", program, "--html", "x")
                        .errors())
                .contains("before the first --");
        assertThat(sweep("--machines", Invocation.DSP, "--", program, second).errors())
                .contains("--each takes");
        assertThat(sweep("--machines", Invocation.DSP, "--", custom).errors()).contains("TCE_OSAL_PATH");
        assertThat(Invocation.of(
                                "sweep",
                                "-a",
                                Invocation.DSP,
                                "--cache-dir",
                                Invocation.CACHE,
                                "--csv",
                                "-",
                                "--trials",
                                1,
                                "--",
                                program)
                        .output())
                .startsWith("machine,program,");
    }

    @Test
    void theStatusIsOneIfNothingRan() throws IOException {
        assertThat(sweep("--machines", Invocation.DSP, "--vary", "copies.lsu=0", "--", program)
                        .status())
                .isEqualTo(1);
        assertThat(column("reason")).singleElement().asString().contains("no data address space");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --vary buses                          | 2 | not of the form
            --vary colour=1                       | 2 | choose from operation, latency
            --vary buses=0..3                     | 2 | from 1 to 64
            --vary buses=5..3                     | 2 | is empty
            --vary buses=1..3:0                   | 2 | not a number or a range
            --vary copies=2                       | 2 | name a unit
            --vary operation.rotx=0,1             | 1 | the operation 'rotx' is unknown
            --vary buses=1 --vary buses=2         | 2 | twice
            --vary copies.fpu=2                   | 1 | one of alu0, alu1, mul, lsu, io, rf, bool
            --html /no/such/directory/report.html | 1 | not a writable directory
            -j 0                                  | 2 | -j must be from 1
            --max-cycles 0                        | 2 | must be positive
            --save-machines here                  | 2 | goes with --vary
            """)
    void mistakesAreNamedBeforeAnyWork(String options, int status, String message) {
        Invocation run = sweep("--machines", Invocation.DSP, List.of(options.split(" ", -1)), "--", program);
        assertThat(run.errors()).contains(message);
        assertThat(run.status()).isEqualTo(status);
        assertThat(csv).doesNotExist();
    }

    @Test
    void anInputIsNeverOverwritten() {
        assertThat(sweep("--machines", Invocation.DSP, "--html", program, "--", program)
                        .errors())
                .contains("would be overwritten");
    }
}
