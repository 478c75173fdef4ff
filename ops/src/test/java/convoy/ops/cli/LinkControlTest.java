package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.Threads;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Execution;
import convoy.ops.compile.LinkSession;
import convoy.ops.compile.Request;
import convoy.ops.compile.Stage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkControlTest {
    private static final MachineFiles X86 = MachineFiles.of(NativeTarget.of("x86_64"));
    private static final String PROGRAM = """
            int helper(int x) { return x * 3; }
            int spare(void) { return 1; }
            int listed(void) { return 2; }
            __attribute__((used)) static int marked(void) { return 3; }
            volatile int seed = 14;
            int main(void) { return helper(seed); }""";

    @TempDir
    Path directory;

    @Test
    void anAliasStaysWithAWeakDefinitionThatIsOverridden() throws IOException {
        Path weak = Files.writeString(directory.resolve("weak.c"), """
                __attribute__((weak)) int f(void) { return 1; }
                int usual_f(void) __attribute__((alias("f")));
                __attribute__((weak)) int v = 3;
                extern int usual_v __attribute__((alias("v")));
                int own_use(void) { return f() + v; }""");
        Path strong = Files.writeString(directory.resolve("strong.c"), """
                #include <stdio.h>
                int usual_f(void), own_use(void), v = 400;
                extern int usual_v;
                int f(void) { return 10 + usual_f(); }
                int main(void) { printf("%d %d %d", f(), usual_v, own_use()); }""");

        assertThat(Invocation.cc(weak, strong, "--run", "--max-cycles=100000").output())
                .isEqualTo("11 3 411");
        assertThat(Invocation.cc(strong, weak, "--run", "--partitions=2").output())
                .isEqualTo("11 3 411");
    }

    @Test
    void withoutJumpTablesNeitherTheProgramNorTheLibraryHasOne() throws IOException {
        Path source = Files.writeString(directory.resolve("switch.c"), """
                #include <stdio.h>
                volatile int k = 3;
                int main(void) {
                    int value = 1;
                    switch (k) { case 0: value = 17; break; case 1: value = 5; break; case 2: value = 99; break; case 3: value = 40; }
                    switch (k) { case 0: k += 4; case 1: k *= 3; case 2: k ^= 9; case 3: k -= 5; case 4: k <<= 1; }
                    printf("%d %d", value, k);
                }""");
        Path map = directory.resolve("map");

        Invocation.cc(source, "--map", map, "--run").succeeded();
        assertThat(map).content().contains("switch.table.main", "main.switch.0");
        assertThat(Invocation.cc(source, "--map", map, "--run", "-fno-jump-tables")
                        .output())
                .isEqualTo("40 -4");
        assertThat(map).content().doesNotContain("switch.table", ".switch.0");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private String module(Object... arguments) throws IOException {
        Path output = directory.resolve("out.ll");
        Invocation.cc(write("p.c", PROGRAM), List.of(arguments), "-o", output).succeeded();
        return Files.readString(output);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void eachStageOfTheMergedModuleIsAnInputAgain() throws IOException {
        assertThat(module("--emit-llvm")).contains("@spare", "define dso_local i32 @helper");
        assertThat(module("--emit-llvm=linked"))
                .contains("define internal i32 @helper", "@marked")
                .doesNotContain("@spare");
        assertThat(module("--emit-llvm=optimized", "--disable-inlining")).contains("@helper");
        assertThat(module("--emit-llvm=optimized")).contains("@marked").doesNotContain("@helper");
        assertThat(Invocation.cc(directory.resolve("out.ll"), "--run", "--exit-status")
                        .status())
                .isEqualTo(42);
    }

    @Test
    void symbolsAreKeptByNameByListOrAltogether() throws IOException {
        Path list = write("keep list.txt", "\uFEFF# wanted by the loader\r\nlisted\r\n\r\n");
        Path map = directory.resolve("map");
        List<Object> build = List.of(write("p.c", PROGRAM), "--map", map, "-o", directory.resolve("p.tpef"));
        Invocation.cc(build, "--keep-file", list).succeeded();
        assertThat(map).content().contains("listed", "marked").doesNotContain("spare");
        Invocation.cc(build, "--disable-internalize").succeeded();
        assertThat(map).content().contains("listed", "spare", "helper");
        assertThat(module("--emit-llvm=linked", "-k", "spare"))
                .contains("define dso_local i32 @spare")
                .doesNotContain("@listed");
        Files.writeString(list, "listed", StandardCharsets.UTF_16);
        assertThat(Invocation.cc(build, "--keep-file", list).errors()).contains("keep list.txt: not UTF-8 text");
    }

    @Test
    void symbolsThatOnlyTtaAssemblyNamesSurvive() throws IOException {
        Path other = write("other.c", "int far = 40;");
        Path main = write("main.c", """
                static int near __attribute__((used)) = 2;
                int main(void) {
                    int *a, *b;
                    __asm__("far -> %0; near -> %1;" : "=r"(a), "=r"(b));
                    return *a + *b;
                }""");
        Invocation run = Invocation.cc(main, other, "--partitions", 4, "--run", "--exit-status");
        assertThat(run.status()).as(run.errors()).isEqualTo(42);
        assertThat(Invocation.cc(main, "--run").errors()).contains("undefined symbol 'far', needed by 'main'");
        assertThat(module(write("scope.c", "__asm__(\".word spare\");"), "--emit-llvm=linked"))
                .contains("@spare")
                .doesNotContain("@listed");
    }

    @Test
    void temporariesShowEachPartitionWithItsSourceLines() throws IOException {
        Path output = directory.resolve("p.tpef");
        Invocation.cc(write("p.c", PROGRAM), "-g", "--partitions", 2, "--save-temps", "-o", output)
                .succeeded();
        List<Path> files = NativeBuilds.filesIn(directory.resolve("p.tpef.temps"));
        assertThat(files)
                .extracting(file -> file.getFileName().toString())
                .containsExactly(
                        "partition-0000.ll",
                        "partition-0000.optimized.ll",
                        "partition-0001.ll",
                        "partition-0001.optimized.ll");
        assertThat(Files.readString(files.get(1)) + Files.readString(files.get(3)))
                .contains("!DILocation(line: 6", "!DISubprogram(name: \"main\"");
    }

    @Test
    void aSessionAddsAndReplacesModules() throws Exception {
        try (Compiler compiler = new Compiler(Invocation.CACHE, 1)) {
            MachineFiles dsp = Request.readMachine(Invocation.DSP);
            List<Diagnostic> heard = new ArrayList<>();
            LinkSession link = compiler.link(dsp)
                    .onDiagnostic(heard::add)
                    .add("inline.ll", bytes("define linkonce_odr i32 @answer() { ret i32 7 }"))
                    .add(write("main.c", "int answer(void); int main(void) { return answer(); }"));
            assertThat(Execution.of(dsp, link.compile().program(), 1000).exitStatus())
                    .isEqualTo(7);

            link.replace("edited.ll", bytes(link.text(Stage.LINKED).replace("ret i32 7", "ret i32 9")));
            assertThat(Execution.of(dsp, link.compile().program(), 1000).exitStatus())
                    .isEqualTo(9);

            assertThatThrownBy(link.preserve("absent")::compile).hasMessageContaining("'absent', which was to be kept");
            assertThatThrownBy(() -> link.add("bad.ll", bytes("nonsense"))).hasMessageContaining("bad.ll: not valid");
            assertThat(heard).hasSize(2).allMatch(Diagnostic::isError);
        }
    }

    @Test
    void switchesAndOptionsTouchOnlyTheirOwnSession() throws Exception {
        Path source = write("k.c", """
                void add(int *restrict a, int *b) { for (int i = 0; i < 1024; i++) a[i] += b[i]; }
                void note(void);
                int reload(int *p, int c) { if (c) *p = 5; else note(); return *p + 1; }""");
        try (Compiler compiler = new Compiler(directory.resolve("cache"), 2)) {
            String plain = compiler.link(X86).add(source).text(Stage.OPTIMIZED);
            assertThat(plain).contains("<4 x i32>").containsPattern("phi i32 .*\\[ 6, ");
            LinkSession scalar =
                    compiler.link(X86).add(source).disable(CodeOptions.Step.VECTORIZATION, CodeOptions.Step.LOAD_PRE);
            Future<String> meanwhile = Threads.start("scalar", () -> scalar.text(Stage.OPTIMIZED));
            assertThat(compiler.link(X86)
                            .add(source)
                            .llvmOptions("-force-vector-width=2")
                            .text(Stage.OPTIMIZED))
                    .contains("<2 x i32>");
            assertThat(Threads.await(meanwhile)).doesNotContain("x i32>").doesNotContainPattern("phi i32 .*\\[ 6, ");
            assertThat(compiler.link(X86)
                            .add(source)
                            .disable(CodeOptions.Step.VERIFICATION)
                            .text(Stage.OPTIMIZED))
                    .isEqualTo(plain);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -info-output-file=out | is refused
            -enable-nothing-known | Unknown command line argument '-enable-nothing-known'
            -unroll-count=many    | 'many' value invalid
            """)
    void wrongLlvmOptionsAreRefused(String option, String reason) throws IOException {
        assertThat(Invocation.cc(write("p.c", PROGRAM), "-mllvm", option, "--run")
                        .errors())
                .contains("-mllvm", reason);
    }
}
