package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CcTest {
    private static final String PRINT = "static void print(int c) { _TCE_STDOUT(c); }\n";
    private static final Path PROGRAMS = Invocation.ROOT.resolve("benchmarks/programs");

    @TempDir
    Path directory;

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    private static String run(Object... arguments) {
        return cc("--run", "--max-cycles", 10_000_000, List.of(arguments))
                .succeeded()
                .output();
    }

    private byte[] compile(Object... arguments) throws IOException {
        Path output = directory.resolve("out.tpef");
        cc("-o", output, "--report", directory.resolve("report.json"), List.of(arguments))
                .succeeded();
        return Files.readAllBytes(output);
    }

    private JsonNode report() throws IOException {
        return new ObjectMapper().readTree(directory.resolve("report.json").toFile());
    }

    @Test
    void theBytesDependOnNeitherThreadsNorTheCache() throws IOException {
        Path cache = directory.resolve("cache");
        List<Object> job = List.of(PROGRAMS.resolve("sort.c"), "--partitions", 3);
        byte[] expected = compile(job, "-j", 1);

        assertThat(compile(job, "-j", 4, "--cache-dir", cache)).isEqualTo(expected);
        assertThat(report().get("compiled").asInt()).isEqualTo(3);
        assertThat(report().get("cpu_seconds").fieldNames())
                .toIterable()
                .containsExactly("frontend", "link", "split", "codegen", "reassemble");
        JsonNode seconds = report().get("cpu_seconds");
        double serial = seconds.get("link").asDouble()
                + seconds.get("split").asDouble()
                + seconds.get("reassemble").asDouble();
        assertThat(report().get("critical_path_seconds").asDouble())
                .isStrictlyBetween(serial, serial + seconds.get("codegen").asDouble());

        assertThat(compile(job, "--cache-dir", cache)).isEqualTo(expected);
        assertThat(report().get("cached").asInt()).isEqualTo(3);

        try (Stream<Path> files = Files.walk(cache)) {
            for (Path entry : files.filter(Files::isRegularFile).toList()) {
                Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), (int) (Files.size(entry) / 2)));
            }
        }
        assertThat(compile(job, "--cache-dir", cache)).isEqualTo(expected);
        assertThat(report().get("compiled").asInt()).isEqualTo(3);
    }

    @Test
    void norOnWhereTheFilesLieOrHowTheyWereSaved() throws IOException {
        String source = PRINT + "static volatile int c = 'x';\nint main(void) { print(c); }\n";

        assertThat(compile(file("my sources/a.c", "\ufeff" + source.replace("\n", "\r\n"))))
                .isEqualTo(compile(file("a.c", source)));
    }

    @Test
    void anEditedOrAnEarlierHeaderIsNoticed() throws IOException {
        Path source = file("m.c", PRINT + "#include \"letter.h\"\nint main(void) { print(LETTER); }");
        List<Object> job = List.of(source, "-I", directory.resolve("first"), "-I" + directory.resolve("second dir"));

        file("second dir/letter.h", "#define LETTER 'a'");
        assertThat(run(job)).isEqualTo("a");
        file("second dir/letter.h", "#define LETTER 'b'");
        assertThat(run(job)).isEqualTo("b");
        file("first/letter.h", "#define LETTER 'c'");
        assertThat(run(job)).isEqualTo("c");
    }

    @Test
    void warningsAreRepeatedFromTheCache() throws IOException {
        Path source = file(
                "m.c",
                "double exact = 0.1; /* 1.23456789012 */\ndouble pi = 3.141592653589793;\nint main(void) { int unused; }");

        for (int round = 0; round < 2; round++) {
            assertThat(cc(source, "--abi=oacc", "-Wall", "-c", "-o", directory.resolve("m.o"))
                            .succeeded()
                            .errors())
                    .contains(
                            "unused variable",
                            "m.c:2: warning: the constant 3.141592653589793 loses bits",
                            "--abi=c99");
        }
        assertThat(cc(source, "-c", "-o", directory.resolve("m.o")).errors()).isEmpty();
        assertThat(cc(file("s.c", "long long x = 1LL << 40;"), "--abi=oacc", "-c", "-o", directory.resolve("m.o"))
                        .errors())
                .contains("--abi=c99");
    }

    @Test
    void theAbiDecidesTheTypesAndShowsNoBorrowedTarget() throws IOException {
        Path source = file("m.c", PRINT + """
                #if !defined __TCE__ || defined __sparc__ || defined sparc || defined __riscv
                #error wrong macros
                #endif
                int main(void) {
                    print('0' + sizeof(long long));
                    print('0' + sizeof(long double));
                    print((char)-1 < 0 ? 's' : 'u');
                }""");

        assertThat(run(source, "--abi=oacc")).isEqualTo("44s");
        assertThat(run(source)).isEqualTo("88s");
        assertThat(run(source, "--abi=c99")).isEqualTo("88s");
        Invocation.of(
                        "cc",
                        "--cache-dir",
                        Invocation.CACHE,
                        "--little-endian64",
                        "-c",
                        "-o",
                        directory.resolve("m.o"),
                        source)
                .succeeded();
    }

    @Test
    void aCppProgramInSeveralFiles() throws IOException {
        file("shape.h", """
                struct Shape { virtual int sides() const = 0; virtual ~Shape() {} };
                template <int N> struct Polygon : Shape { int sides() const override { return N; } };
                inline int next() { static int count; return ++count; }
                Shape *make();""");
        List<Path> files = List.of(
                file("a.cpp", "#include \"shape.h\"\nShape *make() { next(); return new Polygon<5>; }"),
                file("b.cpp", "#include \"shape.h\"\n" + PRINT + """
                        struct Brackets { Brackets() { print('['); } ~Brackets() { print(']'); } } brackets;
                        int main() {
                            Shape *shape = make();
                            print('0' + shape->sides() + Polygon<3>().sides());
                            print('0' + next());
                            delete shape;
                        }"""));

        assertThat(run(files)).isEqualTo("[82]");
        assertThat(run(files, "--partitions", 6, "-O0")).isEqualTo("[82]");
    }

    @Test
    void aProgramsOwnFunctionReplacesTheLibrarysForTheLibraryToo() throws IOException {
        Path source = file("m.c", PRINT + """
                #include <stdlib.h>
                #include <string.h>
                void *malloc(size_t size) { static char space[16]; print('m'); return space; }
                static const char *volatile text = "x";
                int main(void) { print(*strdup(text)); }""");

        assertThat(run(source)).isEqualTo("mx");
    }

    @Test
    void oaccsLayoutOptionsShowInTheMap() throws IOException {
        Path source = file("m.c", "int kept = 1, dropped = 2;\nint main(void) { return 0; }");
        Path map = directory.resolve("m.map");

        Invocation run = cc(
                source,
                "-O",
                2,
                "--swfp",
                "--bypass-distance",
                3,
                "--std=gnu99",
                "-k",
                "kept",
                "--init-sp=0x1000",
                "--data-start=512",
                "--map",
                map,
                "-o",
                directory.resolve("m.tpef"));

        assertThat(run.succeeded().errors()).contains("--bypass-distance=3 is ignored");
        assertThat(Files.readString(map))
                .containsPattern(" 0 +\\d+  _start")
                .containsPattern("51[26] +4  kept")
                .contains("stack grows down from 4096")
                .doesNotContain("dropped");
    }

    @Test
    void anAddressThatOutgrowsTheGuessIsCompiledAgain() throws IOException {
        // The compiler folds the offset into the address, which then needs more bits than any object's.
        Path source = file("m.c", PRINT + """
                volatile char first = 'w';
                int main(void) { (&first)[3000000] = first; print((&first)[3000000]); }""");

        assertThat(run(source)).isEqualTo("w");
    }

    @Test
    void eachAddressSpaceHasItsOwnData() throws IOException {
        String adf = Files.readString(Invocation.ROOT.resolve("examples/machines/minimal.adf"));
        StringBuilder second = new StringBuilder();
        Pattern.compile("(?s)<(socket|function-unit|address-space) name=\"(lsu\\w*|data)\">.*?</\\1>")
                .matcher(adf)
                .results()
                .forEach(part -> second.append(part.group()
                        .replace("lsu", "other")
                        .replace("data", "scratch")
                        .replace("-id>0<", "-id>1<")));
        Path machine = file("two.adf", adf.replace("<global-control-unit", second + "<global-control-unit"));
        Path map = directory.resolve("m.map");
        Path source = file("m.c", PRINT + """
                #define SCRATCH __attribute__((address_space(1)))
                SCRATCH char letters[] = "ab";
                SCRATCH char *volatile cursor = letters + 1;
                volatile char plain = 'c';
                int main(void) { letters[0] = plain; print(cursor[-1]); print(*cursor); }""");

        assertThat(run("-a", machine, source, "--data-start=scratch,64", "--map", map))
                .isEqualTo("cb");
        assertThat(Files.readString(map)).containsPattern("data in scratch: 3\n.*\n +64 +3  letters");
    }

    @Test
    void clobbersMayNameTheMachinesRegistersAndPorts() throws IOException {
        String text = PRINT + """
                #include "letter.h"
                #define REGISTER(n) "rf." #n
                int main(void) {
                    int c = LETTER;
                    __asm__("%1 -> rf.1; rf.1 -> %0;" : "=r"(c) : "r"(c) : REGISTER(1), "alu0.in1t", "memory");
                    print(c);
                    print(REGISTER(1)[3]);
                }""";
        Path source = file("c.c", text);
        file("letter.h", "#define LETTER 'a'");
        assertThat(run(source)).isEqualTo("a1");
        file("letter.h", "#define LETTER 'b'");
        assertThat(run(source)).isEqualTo("b1");
        assertThat(run(file("c.cc", text))).isEqualTo("b1");
        assertThat(cc(file("r.c", "int main(void) {}\n register int x asm(\"rf.5\");"), "--run")
                        .errors())
                .contains("r.c:2:", "unknown register name 'rf.5'");
    }

    @Test
    void linkedBitcodeCompilesLater() throws IOException {
        Path linked = directory.resolve("all.ll");
        cc(
                        "--emit-llvm",
                        "-o",
                        linked,
                        file("a.c", "int f(void) { return X; }"),
                        "-DX='q'",
                        file("b.c", PRINT + "int f(void);\nint main(void) { print(f()); }"))
                .succeeded();

        assertThat(run(linked)).isEqualTo("q");
    }

    @Test
    void aRunPassesOnTheStatusOnlyIfAsked() throws IOException {
        Path source = file("m.c", "int main(void) { return 42; }");

        assertThat(cc(source, "--run").status()).isZero();
        assertThat(cc(source, "--run", "--exit-status").status()).isEqualTo(42);
    }
}
