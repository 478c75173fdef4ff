package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.compile.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each failure exits with 1, names its place and cause, and leaves the old output alone. */
class CcErrorsTest {
    private static final String MAIN = "int f(void);\nint main(void) { return f(); }\n";

    @TempDir
    Path directory;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private String failure(Object... arguments) throws IOException {
        Path output = file("old.tpef", "old");
        Invocation run = cc("-o", output, List.of(arguments));

        assertThat(run.status()).as(run.errors()).isEqualTo(1);
        assertThat(run.errors()).doesNotContain("internal error", "\tat ");
        assertThat(output).hasContent("old");
        return run.errors();
    }

    private Path machineWith(java.util.function.Function<String, String> edit) throws IOException {
        return file("edited.adf", edit.apply(Files.readString(Invocation.DSP)));
    }

    @Test
    void aConstantThatLosesBitsUnderWerror() throws IOException {
        Path source = file("m.c", "double pi = 3.141592653589793;");

        assertThat(failure("-c", "--abi=oacc", "-Werror", source))
                .contains("m.c:1: error: the constant 3.141592653589793 loses bits");
    }

    @Test
    void aLoopThatEmulatesDoublesByAccidentUnderWerror() throws IOException {
        Path adf = machineWith(text -> text.replace("<name>mul</name>", "<name>mulf</name>"));
        Path source = file("m.c", "volatile float x;\nint main(void) { while (x) x *= 0.1; }");

        assertThat(failure("-a", adf, "-Werror", source)).contains("m.c:2: error: this loop emulates double");
    }

    @Test
    void aCutMachineFile() throws IOException {
        Path adf = machineWith(text -> text.substring(0, text.length() / 2));

        assertThat(failure("-a", adf, file("m.c", MAIN))).contains("edited.adf:", "malformed XML");
    }

    @Test
    void aMachineThatFailsTheCheck() throws IOException {
        Path adf = machineWith(text -> text.replaceAll("(?s)<global-control-unit.*</global-control-unit>", ""));

        assertThat(failure("-a", adf, file("m.c", "not C")))
                .contains("edited.adf", "control unit")
                .doesNotContain("m.c");
        assertThat(Invocation.of("machine", "check", adf).status()).isEqualTo(1);
        Invocation.of("machine", "check", Invocation.DSP).succeeded();
    }

    @Test
    void syntaxErrorsInSeveralFiles() throws IOException {
        assertThat(failure(file("a.c", "int main(void) { return 1 }"), file("b.c", "\nint x = ;")))
                .contains("a.c:1:", "expected ';'", "b.c:2:");
    }

    @Test
    void missingAndUnknownFiles() throws IOException {
        assertThat(failure(directory.resolve("gone.c"))).contains("gone.c: cannot read: no such file");
        assertThat(failure(file("notes.txt", ""))).contains("notes.txt: unknown kind of file");
        assertThat(failure(file("m.c", MAIN), "-lgone")).contains("libgone.a");
        assertThat(failure(file("junk.a", "this is no archive"))).contains("junk.a: not a valid archive");
    }

    @Test
    void undefinedSymbols() throws IOException {
        assertThat(failure(file("m.c", MAIN))).contains("m.c: undefined symbol 'f', needed by 'main'");
        assertThat(failure(file("f.c", "int f(void) { return 1; }"))).contains("undefined symbol 'main'");
    }

    @Test
    void aDuplicateSymbol() throws IOException {
        assertThat(failure(
                        file("m.c", MAIN),
                        file("a.c", "int f(void) { return 1; }"),
                        file("b.c", "int f(void) { return 2; }")))
                .contains("duplicate symbol 'f'", "a.c", "b.c");
    }

    @Test
    void junkAndCutBitcode() throws IOException {
        Path object = directory.resolve("m.o");
        cc("-c", "-o", object, file("m.c", MAIN)).succeeded();
        Files.write(object, Arrays.copyOf(Files.readAllBytes(object), 600));

        assertThat(failure(object)).contains("m.o: not valid LLVM bitcode");
        assertThat(failure(file("junk.bc", "BC junk"))).contains("junk.bc: not valid LLVM bitcode");
        assertThat(failure(file("bad.ll", "\ndefine i32 @main() { ret i64 0 }")))
                .contains("bad.ll", "line 2");
    }

    @Test
    void bitcodeForAnotherMachine() throws IOException {
        Path object = directory.resolve("m.o");
        boolean little = Request.readMachine(Invocation.DSP).machine().littleEndian();
        List<String> order = little ? List.of() : List.of("--little-endian");
        Invocation.of("cc", "--cache-dir", Invocation.CACHE, order, "-c", "-o", object, file("m.c", MAIN))
                .succeeded();

        assertThat(failure(object)).contains("m.o", "dsp.adf", "big-endian", "little-endian");
    }

    @Test
    void dataAndCodeThatDoNotFit() throws IOException {
        Path adf = machineWith(text -> text.replaceAll("<max-address>\\d+<", "<max-address>127<"));

        assertThat(failure("-a", adf, file("d.c", "volatile char huge[5000];\nint main(void) { return huge[1]; }")))
                .contains("data is too large", "'huge'");
        assertThat(failure("-a", adf, file("c.c", "int main(void) { volatile int x = 0; " + "x++;".repeat(200) + "}")))
                .contains("code is too large", "'main'");
    }

    @Test
    void anOutputThatCannotBeWritten() throws IOException {
        Invocation run = cc("-o", directory.resolve("no/such/p.tpef"), file("m.c", "int main(void) { return 0; }"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.errors()).contains("p.tpef: cannot write");
    }

    @Test
    void wrongUsageExitsWithTwo() throws IOException {
        Path source = file("m.c", MAIN);

        assertThat(List.of(
                        Invocation.of(),
                        Invocation.of("compile"),
                        Invocation.of("cc", source),
                        cc(),
                        cc(source, "-O7"),
                        cc(source, "-j", 0),
                        cc(source, "--partitions", "many"),
                        cc(source, "--abi=lp64"),
                        cc(source, "--no-such-option"),
                        cc(source, "-o", source),
                        cc(source, "-c", "--run")))
                .allSatisfy(run -> assertThat(run.status()).as(run.errors()).isEqualTo(2));
        assertThat(cc(source, "--no-startfiles").errors()).contains("_start");
    }

    @Test
    void withDebugInformationTheBackendNamesTheLine(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(
                folder.resolve("unit.c"),
                "volatile int v;\nint main(void) {\nint r; _TCEFU_ADD(\"typo\", v, v, r); return r; }");

        assertThat(Invocation.cc("-g", source, "--run").errors())
                .contains(
                        "unit.c:3: error: in function main: typo is no unit with the operation ADD; it is in alu0, alu1");
    }

    @Test
    void aThinArchiveIsRefusedByName(@TempDir Path folder) throws IOException {
        assertThat(Invocation.cc(Files.writeString(folder.resolve("libt.a"), "!<thin>\n"), "--run")
                        .errors())
                .contains("thin archives");
    }
}
