package convoy.ops.cli;

import static convoy.ops.cli.NativeBuilds.SOURCES;
import static convoy.ops.cli.NativeBuilds.cc;
import static convoy.ops.cli.NativeBuilds.filesIn;
import static convoy.ops.cli.NativeBuilds.linkAndRun;
import static convoy.ops.cli.NativeBuilds.tool;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native objects from what {@code clang -O2 -flto} writes. */
class OptimizedBitcodeTest extends NativeFixture {
    private Path bitcodeOf(Path source, String flags) throws IOException, InterruptedException {
        Path bitcode = directory.resolve(source.getFileName() + ".bc");
        tool("clang", "-O2", List.of(flags.split(" ")), "-c", source, "-o", bitcode);
        return bitcode;
    }

    @Test
    void optimizedBitcodeSkipsTheFirstSimplificationButSourceBesideItDoesNot() throws Exception {
        Path library = directory.resolve("library.o");
        tool("clang", "-O2", "-flto", "-c", write("library.c", "int triple(int x) { return 3 * x; }"), "-o", library);
        Path main = write(
                "main.c",
                "int triple(int), printf(const char *, ...); int main(int n, char **v) { printf(\"%d\", triple(n)); }");
        Path merged = directory.resolve("merged.ll");

        cc(main, library, "-o", merged).succeeded();
        assertThat(Files.readString(merged)).containsOnlyOnce("convoy-preoptimized");
        cc(merged, "-o", directory.resolve("again.ll")).succeeded();
        assertThat(Files.readString(directory.resolve("again.ll"))).containsOnlyOnce("convoy-preoptimized");

        cc(merged, "--partitions", 2, "-o", objects + "/").succeeded();
        assertThat(linkAndRun(directory, filesIn(objects))).isEqualTo("3");
    }

    @Test
    void optimizedCppIsRightToo() throws Exception {
        List<Path> bitcode = new ArrayList<>();
        for (String name : List.of("registry", "kinds", "main")) {
            bitcode.add(bitcodeOf(SOURCES.resolve("shapes/" + name + ".cpp"), "-flto"));
        }
        cc(bitcode, "--partitions", 8, "-o", objects + "/").succeeded();

        assertThat(linkAndRun(directory, filesIn(objects)))
                .isEqualTo(Files.readString(SOURCES.resolve("shapes/expected.txt")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-flto=thin",
                "-flto -fwhole-program-vtables",
                "-flto -fwhole-program-vtables -fvisibility=hidden",
                "-flto -fvirtual-function-elimination -fvisibility=hidden"
            })
    void whatClangLeavesToTheLinkIsDone(String flags) throws Exception {
        Path bitcode = bitcodeOf(SOURCES.resolve("postponed.cpp"), "-std=c++20 " + flags);
        for (String options :
                List.of("-O1 --partitions=8", "-O2 --partitions=2", "-O2 --partitions=16", "-O3 --partitions=3")) {
            cc(bitcode, List.of(options.split(" ")), "-o", objects + "/").succeeded();
            assertThat(linkAndRun(directory, filesIn(objects))).as(options).isEqualTo("30 123\n");
        }
    }

    @Test
    void aLoopThatInliningFreesOfItsCallIsVectorized() throws Exception {
        Path callee = bitcodeOf(write("twice.c", "int twice(int x) { return 2 * x + 1; }"), "-flto");
        Path loop = bitcodeOf(
                write(
                        "all.c",
                        "int twice(int); void all(int *p, int n) { for (int i = 0; i < n; i++) p[i] = twice(p[i]); }"),
                "-flto");
        Path text = directory.resolve("all.ll");

        cc("-O2", callee, loop, "--emit-llvm=optimized", "-o", text).succeeded();
        assertThat(Files.readString(text)).contains("<4 x i32>");
        cc("-O2", callee, loop, "--emit-llvm=optimized", "--disable-vectorization", "-o", text)
                .succeeded();
        assertThat(Files.readString(text)).doesNotContain("x i32>");
    }

    @Test
    void straightLineCodeIsVectorizedAsByClang() throws Exception {
        Path source = write(
                "add.c",
                "void add(int *restrict a, int *b) { a[0] += b[0]; a[1] += b[1]; a[2] += b[2]; a[3] += b[3]; }");
        Path text = directory.resolve("add.ll");

        cc("-O2", source, "--emit-llvm=optimized", "-o", text).succeeded();
        assertThat(Files.readString(text)).contains("<4 x i32>");
    }
}
