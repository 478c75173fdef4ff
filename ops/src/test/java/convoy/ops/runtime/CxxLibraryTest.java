package convoy.ops.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import convoy.common.testing.Slow;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Beside each program lies what it prints when {@code g++} compiles it. */
class CxxLibraryTest {
    private static final Path PROGRAMS = TargetRunner.TEST_PROGRAMS.resolveSibling("cxx");
    private static final String NO_LIBRARY = "--libcxx=none";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"casts, wide", "members, dsp"})
    void theLanguageNeedsNoLibraryAndSurvivesCuts(String program, String machine) throws Exception {
        assertPrintsAsNatively(program, machine, "-O1", "--partitions=4", NO_LIBRARY);
    }

    @Test
    void theInstalledLibraryIsFoundAndWorks() throws Exception {
        assertPrintsAsNatively("basics", "dsp", "-O1");
    }

    @ParameterizedTest
    @CsvSource({
        "containers, dsp, -O3",
        "containers, wide, -O0",
        "utilities, dsp, -O0",
        "utilities, wide, -O2",
        "text, dsp, -O2"
    })
    @Timeout(600)
    @Slow
    void theLibraryAgreesWithGnus(String program, String machine, String level) throws Exception {
        assertPrintsAsNatively(program, machine, level, "--clang-flag=-std=c++20");
    }

    @Test
    void typesAreDescribedOnlyInAProgramThatAsksForThem() throws Exception {
        String source = write("""
                namespace std { struct type_info { virtual ~type_info(); const char *name; }; }
                struct Animal { virtual int legs() { return 0; } };
                struct Aardvark : Animal { int legs() override { return 4; } } aardvark;
                Animal *volatile animal = &aardvark;
                int main() { return ASK ? typeid(*animal).name[1] : animal->legs(); }
                """);

        byte[] plain = TargetRunner.shared()
                .compile(TargetRunner.request(TargetRunner.exampleMachine("dsp"), List.of("-DASK=0", source)))
                .tpef();

        assertThat(new String(plain, ISO_8859_1)).contains("_ZTV8Aardvark").doesNotContain("_ZTI", "_ZTS");
        assertThat(run("dsp", "-DASK=1", source).fault()).isEqualTo("exit status " + (int) 'A');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int main() { throw 1; } | --clang-flag=-fexceptions | Convoy has no C++ exceptions
            '#include <iostream>\\nint main() { std::cout << 1 << std::endl; }' | -O1 | Convoy has no C++ streams
            '#include <iostream>\\nvoid *volatile p;\\nint main() { p = &std::cerr; }' | -O1 | Convoy has no C++ streams
            '#include <sstream>'    | --libcxx=none             | Convoy has no C++ streams
            '#include <sstream>\\nstd::ostringstream text;' | -O1 | Convoy has no C++ streams
            '#include <vector>'     | --abi=oacc                | not available with --abi=oacc
            """)
    void whatIsLeftOutIsNamed(String source, String option, String message) throws Exception {
        assertThat(run("dsp", option, write(source.translateEscapes())).fault()).contains(message);
    }

    @Test
    void streamsMayBeIncludedAndNamed() throws Exception {
        TargetRunner.Outcome outcome = run("dsp", write("""
                #include <fstream>
                #include <iostream>
                using std::cout, std::endl;
                template <class T> void show(const T &value) { cout << value << endl; }
                void save(std::ofstream &);
                int main() { return 7; }
                """));

        assumeFalse(outcome.fault().contains("file not found"), "needs libc++'s headers");
        assertThat(outcome.fault()).isEqualTo("exit status 7");
    }

    @Test
    void theLibraryPrintsItsMessageBeforeItAborts() throws Exception {
        TargetRunner.Outcome outcome = run("dsp", write("""
                namespace std { inline namespace __1 { void __libcpp_verbose_abort(const char *, ...); } }
                int main() { std::__libcpp_verbose_abort("error %i in '%s'", 5, "vector"); }
                """));

        assertThat(outcome.fault()).contains("aborted");
        assertThat(outcome.output()).isEqualTo("error ? in 'vector'\n");
    }

    @Test
    void theCacheSeesAnUpgradeOfTheHeaders() throws Exception {
        Path headers = Files.createDirectory(directory.resolve("my headers"));
        String source = write("int main() { return __CONVOY_LIBCXX__; }");

        for (int version : List.of(16, 19)) {
            Files.writeString(headers.resolve("__config"), "#define _LIBCPP_VERSION " + version + "0001\n");

            assertThat(run("dsp", "--libcxx=" + headers, source).fault()).isEqualTo("exit status " + version);
        }
    }

    private String write(String source) throws IOException {
        return Files.writeString(directory.resolve("main.cpp"), source).toString();
    }

    private static void assertPrintsAsNatively(String program, String machine, String... options) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add(PROGRAMS.resolve(program + ".cpp").toString());

        TargetRunner.Outcome outcome = run(machine, arguments.toArray(String[]::new));

        assumeFalse(outcome.fault().contains("install libc++-dev"), "needs libc++'s headers");
        assertThat(outcome)
                .isEqualTo(new TargetRunner.Outcome("", Files.readString(PROGRAMS.resolve(program + ".txt"))));
    }

    private static TargetRunner.Outcome run(String machine, String... arguments) throws InterruptedException {
        return TargetRunner.shared().run(TargetRunner.exampleMachine(machine), List.of(arguments));
    }
}
