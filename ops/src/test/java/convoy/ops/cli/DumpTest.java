package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.Passes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code cc --dump} and {@code --disable-pass}. */
class DumpTest {
    private static final String LOOP = """
            volatile int sink;
            __attribute__((noinline)) void count(void) { for (int i = 0; i < 64; i++) sink = i; }
            int main(void) { count(); return 0; }
            """;

    @TempDir
    Path directory = Path.of("");

    private Invocation cc(String text, Object... options) throws IOException {
        Path source = Files.writeString(directory.resolve("m.c"), text);
        return Invocation.cc(source, "-o", directory.resolve("m.tpef"), List.of(options));
    }

    private byte[] program(String text, Object... options) throws IOException {
        cc(text, options).succeeded();
        return Files.readAllBytes(directory.resolve("m.tpef"));
    }

    private Path dump() {
        return directory.resolve("dump");
    }

    private static List<String> names(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    private List<String> passesOf(String function) throws IOException {
        return names(dump().resolve(function)).stream()
                .map(name -> name.replaceAll("^\\d+-|\\.\\w+$", ""))
                .toList();
    }

    private Path fileOf(String function, String pass) throws IOException {
        Path own = dump().resolve(function);
        return own.resolve(names(own).get(passesOf(function).indexOf(pass)));
    }

    @Test
    void aCopyOfAnEarlierDumpIsTheUsers() throws IOException {
        program(LOOP, "--dump", dump());
        Path copy = Files.move(dump().resolve("count"), dump().resolve("count-before"));
        List<String> before = names(copy);

        program(LOOP, "--dump", dump());

        assertThat(names(copy)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"-O3", "--disable-gvn-loadpre"})
    void aCachedProgramIsDumpedAndKeepsItsBytes(String option) throws IOException {
        byte[] plain = program(LOOP, option);

        assertThat(program(LOOP, option, "--dump", dump())).isEqualTo(plain);
        assertThat(names(dump())).contains("count", "main", "_start");
        assertThat(passesOf("count")).isEqualTo(Passes.stages());
        assertThat(fileOf("count", "lower"))
                .content()
                .startsWith("function @count")
                .doesNotContain("unrolled=");
        assertThat(fileOf("count", "unroll")).content().contains("unrolled=");
        assertThat(fileOf("count", "allocate")).content().containsPattern("live %\\d+ \\[register=rf");
        assertThat(fileOf("count", "schedule"))
                .content()
                .containsSubsequence("st32 sink", "moves:", "-> lsu.in1t.st32");
        for (String pass : Passes.stages()) {
            assertThat(dump().resolve("pass-times.tsv"))
                    .content()
                    .containsPattern("\ncount\t" + pass + "\t\\d+\\.\\d+\n")
                    .contains("(all)\t" + pass + "\t");
        }
    }

    @Test
    void noNameLeadsOutOfTheDirectory() throws IOException {
        List<String> labels = List.of("../out", "..", "/a/b", "pass-times.tsv", "x".repeat(300), "x".repeat(301));
        StringBuilder text = new StringBuilder("int main(void) { return 0; }\n");
        for (int i = 0; i < labels.size(); i++) {
            text.append("int f%1$d(void) __asm__(\"%2$s\");\n__attribute__((used)) int f%1$d(void) { return %1$d; }\n"
                    .formatted(i, labels.get(i)));
        }

        program(text.toString(), "--dump", dump());

        assertThat(names(directory)).containsExactly("dump", "m.c", "m.tpef");
        assertThat(names(dump()))
                .contains("%2E.%2Fout", "%2E.", "%2Fa%2Fb", "pass%2Dtimes.tsv")
                .filteredOn(name -> name.startsWith("xxx"))
                .hasSize(2);
    }

    @Test
    void aNewDumpReplacesTheOldOneAndNothingElse() throws IOException {
        program(LOOP, "--dump", dump());
        Path notes = Files.writeString(dump().resolve("main/notes.txt"), "mine");

        program("int main(void) { return 0; }", "--dump", dump(), "--disable-pass=unroll");

        assertThat(names(dump())).doesNotContain("count");
        assertThat(passesOf("main")).contains("simplify").doesNotContain("unroll");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aCompileThatFailsIsDumpedToo() throws IOException {
        Invocation run = cc("void missing(void); int main(void) { missing(); }", "--dump", dump());

        assertThat(run.errors()).contains("undefined symbol 'missing'");
        assertThat(fileOf("main", "lower")).content().contains("call @missing");
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Invocation run = cc(LOOP, "--dump", directory.resolve("m.c"));

        assertThat(run.errors()).contains("m.c: cannot write: it is not a directory");
        assertThat(names(directory)).containsExactly("m.c");
    }

    @Test
    void theCacheTellsDisabledPassesApart() throws IOException {
        byte[] unrolled = program(LOOP);

        assertThat(program(LOOP, "--disable-pass", "unroll,sink-offsets")).isNotEqualTo(unrolled);
        assertThat(program(LOOP)).isEqualTo(unrolled);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --disable-pass=unrol           | there is no pass 'unrol'; these can be switched off: simplify,
            --disable-pass=unroll,legalize | the pass 'legalize' is indispensable; these can be switched off: simplify,
            --disable-pass=spill           | the pass 'spill' is indispensable
            -c --dump=unused               | --dump shows the TTA backend
            """)
    void wrongUseIsExplained(String options, String message) throws IOException {
        Invocation run = cc(LOOP, List.of(options.split(" ")));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.errors()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -c --disable-pass=bogus          | there is no pass 'bogus'
            -E --disable-pass=spill          | the pass 'spill' is indispensable
            --emit-llvm --emulate=bogus      | the operation 'bogus' is unknown
            -c -mllvm -print-after-all       | -mllvm -print-after-all is refused
            """)
    void aBuildThatStopsEarlyRefusesWhatAWholeOneDoes(String options, String message) throws IOException {
        Invocation run = cc(LOOP, List.of(options.split(" ")));

        assertThat(run.status()).isNotZero();
        assertThat(run.errors()).contains(message);
        assertThat(directory.resolve("m.tpef")).doesNotExist();
    }

    @Test
    void theManualNamesEveryPass() {
        assertThat(Invocation.ROOT.resolve("docs/extending.md"))
                .content()
                .contains(Passes.stages().stream().map(name -> "`" + name + "`").toList());
    }
}
