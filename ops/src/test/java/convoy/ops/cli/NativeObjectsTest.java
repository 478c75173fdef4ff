package convoy.ops.cli;

import static convoy.ops.cli.NativeBuilds.SOURCES;
import static convoy.ops.cli.NativeBuilds.cc;
import static convoy.ops.cli.NativeBuilds.filesIn;
import static convoy.ops.cli.NativeBuilds.linkAndRun;
import static convoy.ops.cli.NativeBuilds.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.job.Job;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.job.Trust;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import convoy.common.store.MemoryBlobStore;
import convoy.coordinator.Coordinator;
import convoy.ops.compile.Compiler;
import convoy.worker.LocalQueue;
import convoy.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected outputs are those of GCC's builds. */
class NativeObjectsTest extends NativeFixture {
    private static final List<Path> SYMBOLS =
            List.of(SOURCES.resolve("symbols/first.c"), SOURCES.resolve("symbols/second.c"));

    @Test
    void cppIsRightHoweverItIsCut() throws Exception {
        List<Path> sources = Stream.of("registry.cpp", "kinds.cpp", "main.cpp")
                .map(SOURCES.resolve("shapes")::resolve)
                .toList();
        String expected = Files.readString(SOURCES.resolve("shapes/expected.txt"));
        for (int count : List.of(32, 4, 1)) {
            cc("-O2", sources, "--partitions", count, "-o", objects + "/").succeeded();
            List<Path> backwards = new ArrayList<>(filesIn(objects));
            Collections.reverse(backwards);
            assertThat(backwards).hasSize(count);
            assertThat(linkAndRun(directory, backwards)).isEqualTo(expected);
        }

        // Comdats survive, so the linker merges the templates and the ticket counter with those of another output.
        Path library = directory.resolve("library.o");
        Path main = directory.resolve("main.o");
        cc("-O2", sources.subList(0, 2), "--partitions", 8, "-o", library).succeeded();
        cc("-O2", sources.get(2), "--disable-internalize", "--partitions", 4, "-o", main)
                .succeeded();
        assertThat(linkAndRun(directory, library, main)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1, -O3", "4, -O3", "32, -O3", "32, -O0"})
    void symbolsResolveAsALinkerResolvesThem(int count, String level) throws Exception {
        cc(SYMBOLS, "-fcommon", level, "--partitions", count, "-o", objects + "/")
                .succeeded();
        assertThat(linkAndRun(directory, filesIn(objects)))
                .isEqualTo(Files.readString(SOURCES.resolve("symbols/expected.txt")));
    }

    @Test
    void debugInformationIsValidAndMovesNoCut() throws Exception {
        Path plain = directory.resolve("plain");
        Path temporaries = directory.resolve("temporaries");
        cc(SYMBOLS, "-fcommon", "--partitions", 32, "-o", plain + "/").succeeded();
        cc(SYMBOLS, "-fcommon", "--partitions", 32, "-o", objects + "/", "-g", "--save-temps=" + temporaries)
                .succeeded();

        assertThat(tool("llvm-nm", "-j", filesIn(objects)).replace(objects.toString(), ""))
                .isEqualTo(tool("llvm-nm", "-j", filesIn(plain)).replace(plain.toString(), ""));
        assertThat(tool("llvm-dwarfdump", "--verify", filesIn(objects)))
                .contains("No errors")
                .doesNotContain("error:");
        assertThat(tool("llvm-dwarfdump", filesIn(plain))).doesNotContain("DW_TAG");
        linkAndRun(directory, filesIn(objects));
        // GNU ld merges the tails of strings, which the check of their table takes for a fault.
        assertThat(tool("llvm-dwarfdump", "--verify", "--debug-info", "--debug-line", directory.resolve("program")))
                .contains("No errors");
        assertThat(tool(
                        "llvm-dwarfdump",
                        "--name=node",
                        "--name=owner",
                        "--show-children",
                        directory.resolve("program")))
                .containsPattern("(?s)\"next\".{0,100}\"node \\*\"")
                .containsPattern("(?s)\"first\".{0,100}\"node \\*\"")
                .contains("\"owner *\"");
        Pattern distinct = Pattern.compile("distinct !DI\\w+\\((language|name|tag):.*");
        for (Path file : filesIn(temporaries)) {
            assertThat(distinct.matcher(Files.readString(file))
                            .results()
                            .map(node -> node.group().replaceFirst("file: (!\\d+)(, line: \\d+)?.*", "$1$2")))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theBytesDependOnNeitherThreadsNorCacheNorDirectory() throws Exception {
        Path first = directory.resolve("first.o");
        List<byte[]> results = new ArrayList<>();
        for (int threads : List.of(1, 4)) {
            Path place = Files.createDirectory(directory.resolve("place" + threads));
            for (Path source : SYMBOLS) {
                Files.copy(source, place.resolve(source.getFileName()));
            }
            Invocation.ofProcess(
                            place,
                            Invocation.command(),
                            "cc",
                            "--target",
                            NativeBuilds.HOST,
                            "-g",
                            "-fcommon",
                            "--partitions",
                            8,
                            "-j",
                            threads,
                            "--cache-dir",
                            "cache",
                            place.resolve("first.c"),
                            "second.c",
                            "-o",
                            first)
                    .succeeded();
            results.add(Files.readAllBytes(first));
        }
        assertThat(results.get(0)).isEqualTo(results.get(1));
    }

    @Test
    void promotedLocalsAreHiddenAndDifferBetweenOutputs() throws Exception {
        List<Path> outputs = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            Files.createDirectory(directory.resolve(name));
            Path source = write(name + "/unit.c", """
                    static int count;
                    static __attribute__((noinline)) int step(void) { return ++count; }
                    int X_once(void) { return step(); }
                    int X_twice(void) { return step(), step() + count * 10; }""".replace("X", name));
            outputs.add(directory.resolve(name + ".o"));
            cc(source, "-fPIC", "--partitions", 8, "-o", outputs.get(outputs.size() - 1))
                    .succeeded();
        }
        assertThat(tool("llvm-nm", "-g", outputs.get(0))).contains("step.in.unit.convoy.");
        Path library = directory.resolve("libab.so");
        Invocation.ofProcess(directory, "g++", "-shared", outputs, "-o", library)
                .succeeded();
        assertThat(tool("llvm-nm", "-D", "--defined-only", "-j", library).lines())
                .containsExactly("a_once", "a_twice", "b_once", "b_twice");
        Path main = write("main.cpp", """
                extern "C" int printf(const char *, ...), a_once(), a_twice(), b_once();
                int main() { a_once(); int a = a_twice(); printf("%d %d", a, b_once()); }""");
        assertThat(linkAndRun(directory, main, library)).isEqualTo("33 1");
    }

    @Test
    void aDefinitionThatOnlyTheCodeGeneratorCallsSurvives() throws Exception {
        Path source = write("divide.c", """
                int printf(const char *, ...);
                __int128 __divti3(__int128 a, __int128 b) { return 77; }
                void unused(void) {}
                volatile __int128 a = 6, b = 3;
                int main(void) { printf("%d", (int)(a / b)); }""");
        cc(source, "--partitions", 4, "-o", objects + "/").succeeded();
        assertThat(linkAndRun(directory, filesIn(objects))).isEqualTo("77");
        assertThat(tool("llvm-nm", filesIn(objects))).doesNotContain("unused");
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-linux-gnu, -mcpu=haswell, ymm",
        "x86_64, -mattr=+avx512f, zmm",
        "aarch64-linux-gnu, -mcpu=a64fx, z0.s",
        "aarch64, -mattr=+sve, z0.s"
    })
    void theProcessorReachesTheCodeEvenOfBitcode(String triple, String option, String register) throws Exception {
        Path source = write(
                "add.c", "void add(int *restrict a, int *b, long n) { for (long i = 0; i < n; i++) a[i] += b[i]; }");
        Path bitcode = directory.resolve("add.bc");
        Path object = directory.resolve("add.o");
        cc("--target", triple, source, "-o", bitcode).succeeded();
        cc("--target", triple, bitcode, "-o", object).succeeded();
        assertThat(tool("llvm-objdump", "-d", object)).doesNotContain(register);
        cc("--target", triple, option, bitcode, "-o", object).succeeded();
        assertThat(tool("llvm-objdump", "-d", object)).contains(register);
    }

    @Test
    void assemblyReadsFilesAfreshLocallyAndNeverForAService() throws Exception {
        Path data = write("data.txt", "old");
        Path source = write("embed.c", """
                int puts(const char *);
                extern const char text[];
                __asm__(".section .rodata\\ntext: .incbin \\"FILE\\"\\n.byte 0\\n.text");
                int main(void) { puts(text); }""".replace("FILE", data.toString()));
        Path object = directory.resolve("embed.o");
        cc(source, "-o", object).succeeded();
        write("data.txt", "new");
        cc(source, "-o", object).succeeded();
        assertThat(linkAndRun(directory, object)).isEqualTo("new\n");

        try (Compiler compiler = new Compiler(Invocation.CACHE, 1)) {
            Job job = compiler.link(MachineFiles.of(NativeTarget.of(NativeBuilds.HOST)))
                    .add(source)
                    .job();
            BlobStore blobs = new MemoryBlobStore();
            TaskQueue service = new LocalQueue(new Worker(Cache.NONE), blobs, Runnable::run);
            // The worker does not rely on the coordinator.
            for (Trust trust : Trust.values()) {
                assertThatThrownBy(new Coordinator(trust).run(job, service, blobs, Progress.NONE)::orThrow)
                        .hasMessageContaining("file-scope assembly uses .incbin, which a cluster refuses");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --target=mips-linux-gnu    | 1 | the native targets are x86_64 and aarch64
            --target=arm64-apple-macos | 1 | the objects are ELF
            -mcpu=abacus               | 1 | 'abacus' is not a recognized processor
            -mattr=+telepathy          | 1 | '+telepathy' is not a recognized feature
            -mattr=avx2                | 1 | as in +avx2,-fma
            --run                      | 2 | --run is for a TTA
            --adf-file=m.adf           | 2 | either -a or --target
            """)
    void wrongOptionsAreRefused(String option, int status, String reason) {
        Invocation refused = cc(SYMBOLS, option, "-o", objects + "/");
        assertThat(refused.errors()).contains(reason);
        assertThat(refused.status()).isEqualTo(status);
        assertThat(objects).doesNotExist();
    }

    @Test
    void oneInvalidModuleAmongManyIsNamed() throws Exception {
        List<Path> files = new ArrayList<>();
        for (String body : List.of("ret i32 0", "%a = add i32 %a, 1\n ret i32 %a", "ret i32 2")) {
            Path text = write("text.ll", "define i32 @f" + files.size() + "() {\n" + body + "\n}");
            files.add(directory.resolve(files.size() + ".bc"));
            tool("llvm-as", "--disable-verify", text, "-o", files.get(files.size() - 1));
        }

        assertThat(cc(files, "-o", objects + "/").errors())
                .contains("1.bc: not valid")
                .doesNotContain("0.bc", "2.bc");
    }

    @Test
    void aNamedSectionKeepsItsOrderHoweverItIsCut() throws Exception {
        Path source = write("table.c", """
                #define ENTRY __attribute__((section("table"), used)) int
                ENTRY a = 1; ENTRY z = 2; ENTRY m = 3; ENTRY b = 4;
                extern int __start_table[], __stop_table[], printf(const char *, ...);
                __attribute__((noinline)) int with_b(int x) { return x * b; }
                __attribute__((noinline)) int with_z(int x) { return x / z; }
                int main(int count, char **words) {
                    for (int *entry = __start_table; entry < __stop_table; entry++) printf("%d", *entry);
                    return with_b(count) + with_z(count) - 4;
                }""");
        for (int count : List.of(1, 4, 32)) {
            cc(source, "--partitions", count, "-o", objects + "/").succeeded();
            assertThat(linkAndRun(directory, filesIn(objects))).isEqualTo("1234");
        }
    }

    @Test
    void aFunctionsOwnFeaturesAndTheCodeModelReachTheCode() throws Exception {
        Path source = write("own.c", """
                typedef int eight __attribute__((vector_size(32)));
                eight data;
                __attribute__((target("avx2"))) void shuffle(eight *by) { data = __builtin_ia32_permvarsi256(data, *by); }""");
        Path object = directory.resolve("own.o");

        Invocation run = cc(
                "--target",
                "x86_64",
                source,
                "-mattr=-avx2",
                "-fno-pic",
                "-mcmodel=large",
                "-fsanitize=address",
                "-o",
                object);

        assertThat(run.succeeded().errors()).contains("-fsanitize=address is ignored");
        assertThat(tool("llvm-objdump", "-dr", object)).contains("vperm", "R_X86_64_64");
    }

    @Test
    void attachedCallsOfObjectiveCBecomeNativeCalls() throws Exception {
        Path source = write("arc.ll", """
                declare ptr @create()
                declare void @use(ptr)
                declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
                define void @run() {
                  %object = call ptr @create() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
                  call void @use(ptr %object)
                  ret void
                }""");
        Path object = directory.resolve("arc.o");
        cc(source, "-o", object).succeeded();

        assertThat(tool("llvm-objdump", "-r", object))
                .containsSubsequence("create", "objc_retainAutoreleasedReturnValue", "use");
    }

    @Test
    void bitcodeOfAnotherTargetIsRefused() throws IOException {
        assertThat(cc(write("other.ll", "target triple = \"tcele-tut-llvm\""), "-o", objects)
                        .errors())
                .contains("other.ll was compiled for tcele-tut-llvm; compile it again with --target");
    }
}
