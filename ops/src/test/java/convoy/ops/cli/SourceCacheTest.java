package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The cache never gives an old program, and never stands in a compile's way. */
class SourceCacheTest {
    @TempDir
    Path directory;

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    private Path printing(String prelude) throws IOException {
        return file("m.c", prelude + "\nint main(void) { _TCE_STDOUT(LETTER); }");
    }

    private static String run(Object... arguments) {
        return cc("--run", "--max-cycles", 1_000_000, List.of(arguments))
                .succeeded()
                .output();
    }

    @Test
    void anEmbeddedFileAppearsChangesAndGoes() throws IOException {
        Path source = printing("""
                static const char letter[] = {
                #if __has_embed("letter.txt")
                #embed "letter.txt"
                #else
                '-'
                #endif
                };
                #define LETTER letter[0]""");

        assertThat(run("-std=c23", source)).isEqualTo("-");
        file("letter.txt", "a");
        assertThat(run("-std=c23", source)).isEqualTo("a");
        Path letter = file("letter.txt", "b");
        assertThat(run("-std=c23", source)).isEqualTo("b");
        Files.delete(letter);
        assertThat(run("-std=c23", source)).isEqualTo("-");
    }

    @Test
    void aHeaderAppearsThatOnlyAMacroNames() throws IOException {
        Path source = printing("#define NAME \"sub/x.h\"\n#if __has_include(NAME)\n#define LETTER 'y'\n"
                + "#else\n#define LETTER 'n'\n#endif");

        assertThat(run(source)).isEqualTo("n");
        file("sub/x.h", "");
        assertThat(run(source)).isEqualTo("y");
    }

    @Test
    void searchDirectoriesMayBeGivenInAnyWay() throws IOException {
        Path source = printing("#include <letter.h>");
        String search = "-Wp,-I" + directory.resolve("first") + ",-I," + directory.resolve("second");

        file("second/letter.h", "#define LETTER 'a'");
        assertThat(run(search, source)).isEqualTo("a");
        file("first/letter.h", "#define LETTER 'b'");
        assertThat(run(search, source)).isEqualTo("b");
    }

    @Test
    void aFileThatBypassesThePreprocessorCounts() throws IOException {
        Path source = printing("struct __attribute__((randomize_layout)) s { char a, b, c, d, e, f, g, h, i, j; };\n"
                + "#define LETTER 'a' + __builtin_offsetof(struct s, a)");
        String fromFile = "-frandomize-layout-seed-file=" + directory.resolve("seed");

        file("seed", "one");
        String first = run(fromFile, source);
        file("seed", "two");
        assertThat(run(fromFile, source))
                .isEqualTo(run("-frandomize-layout-seed=two", source))
                .isNotEqualTo(first);
    }

    @Test
    void headersThatChangeWhileClangRunsLeaveNoWrongEntry() throws IOException {
        Path source = printing("#include <letter.h>");
        Path shadow = Files.createDirectory(directory.resolve("first")).resolve("letter.h");
        Path header = file("second/letter.h", "#define LETTER 'a'");
        for (int round = 0; round < 8; round++) {
            List<Object> job = List.of(source, "-DROUND=" + round, "-I", shadow.getParent(), "-I", header.getParent());
            Path moved = round % 2 == 0 ? header : shadow;
            var compile = CompletableFuture.supplyAsync(() -> cc("-c", "-o", directory.resolve("m.o"), job));
            while (!compile.isDone()) {
                replace(moved, 'b');
                replace(header, 'a');
                Files.deleteIfExists(shadow);
            }

            assertThat(run(job)).isEqualTo("a");
            replace(moved, 'b');
            assertThat(run(job)).isEqualTo("b");
            replace(header, 'a');
            Files.deleteIfExists(shadow);
        }
    }

    @Test
    @Timeout(60)
    void aPipeIsReadOnceAndNeverRemembered() throws IOException, InterruptedException {
        Path source = printing("#include \"pipe.h\"");
        Invocation.ofProcess(directory, "mkfifo", "pipe.h").succeeded();

        for (String letter : List.of("a", "b")) {
            var written = Threads.start("writer", () -> file("pipe.h", "#define LETTER '" + letter + "'"));
            assertThat(run(source)).isEqualTo(letter);
            Threads.await(written);
        }
    }

    /** Only root could delete the link, as in a container. */
    @Test
    void aMissingHeaderLeavesTheSystemsLinksAlone() throws IOException {
        Path link = Path.of("/dev/stderr");
        assumeTrue(Files.exists(link, LinkOption.NOFOLLOW_LINKS));
        Object before = Files.getAttribute(link, "lastModifiedTime", LinkOption.NOFOLLOW_LINKS);

        assertThat(cc(printing("#include \"missing.h\""), "--run").errors()).contains("'missing.h' file not found");
        assertThat(Files.getAttribute(link, "lastModifiedTime", LinkOption.NOFOLLOW_LINKS))
                .isEqualTo(before);
    }

    /** As {@code mv} does, with a file that was written long ago. */
    private void replace(Path header, char letter) throws IOException {
        Path other =
                Files.setLastModifiedTime(file("new.h", "#define LETTER '" + letter + "'"), FileTime.fromMillis(0));
        Files.move(other, header, StandardCopyOption.ATOMIC_MOVE);
    }

    @Test
    void sourcesAreCachedAloneOrTogetherWithTheirMacrosInWarnings() throws IOException {
        Path cache = directory.resolve("cache");
        file("a #$.h", "#define SAME(x) ((x) == (x))\n#define HALF(x) x / 0\n");
        List<Path> sources = List.of(
                file("a.c", "#include \"a #$.h\"\nint a(int x) { if (SAME(x)) return HALF(x); return 0; }"),
                file("b.c", "#include <stdio.h>\nint b;"),
                file("c.c", "#include \"b.c\"\nint c;"));
        List<Object> options = List.of("--cache-dir", cache, "-Wall", "--emit-llvm", "-o", directory.resolve("out.bc"));

        String warnings = cc(options, sources.subList(0, 2)).succeeded().errors();
        cc(options, sources.get(0), sources.get(2)).succeeded();
        List<Object> entries = identities(cache);
        assertThat(warnings).contains("expanded from macro 'HALF'").doesNotContain("self-comparison", "dependencies");
        assertThat(cc(options, sources.get(0)).succeeded().errors()).isEqualTo(warnings);
        cc(options, sources.get(1)).succeeded();
        cc(options, sources.get(2)).succeeded();
        assertThat(identities(cache)).hasSizeGreaterThanOrEqualTo(3).isEqualTo(entries);
    }

    @Test
    void whereMessagesGoIsNoInput() throws IOException, InterruptedException {
        Path cache = directory.resolve("cache");
        Path source = file("w.c", "#warning a line for the log\nint w;");
        List<Object> logged = List.of("sh", "-c", "\"$@\" 2>>log", "sh", Invocation.command());
        List<Object> compile = List.of(logged, "cc", "--cache-dir", cache, "-c", source);

        Invocation.ofProcess(directory, compile).succeeded();
        List<Object> entries = identities(cache);
        Invocation.ofProcess(directory, compile).succeeded();
        assertThat(identities(cache)).isNotEmpty().isEqualTo(entries);
    }

    /** An entry that is stored again is a new file. */
    private static List<Object> identities(Path cache) throws IOException {
        try (Stream<Path> files = Files.walk(cache.resolve("entries"))) {
            List<Object> keys = new ArrayList<>();
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                keys.add(Files.getAttribute(file, "fileKey"));
            }
            return keys;
        }
    }

    @Test
    void aRuleThatIsAskedOfThePreprocessorIsAlwaysWritten() throws IOException {
        Path source = printing("#define LETTER 'a'");
        Path rule = directory.resolve("m.d");

        for (int round = 0; round < 2; round++) {
            run("-Wp,-MMD," + rule, source);
            assertThat(rule).content().contains("m.c");
            Files.delete(rule);
        }
    }

    @Test
    void aCacheThatCannotBeWrittenOnlyCostsTime() throws IOException {
        Path cache = file("cache", "a file is in the way");
        Path source = printing("#include <limits.h>\n#define LETTER '0' + CHAR_BIT");

        Invocation run = cc("--cache-dir", cache, "--run", source).succeeded();
        assertThat(run.output()).isEqualTo("8");
        assertThat(run.errors()).isEmpty();
        NativeBuilds.cc("--cache-dir", cache, "-o", directory.resolve("n.o"), file("n.c", "int n;"))
                .succeeded();
    }
}
