package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.llvm.LlvmTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bitcode that Clang made for other processors gives the right result, or is refused. */
class ForeignAbiTest {
    private static final String PRINTS_WIDE_VALUES = """
            int printf(const char *, ...);
            double atof(const char *);
            volatile double x = 2.25;
            volatile long long big = 5000000000;
            int main(void) { printf("%f %d %lld %d %d", x, 7, big, 7, (int)(atof("2.5") * 100)); }""";

    @TempDir
    Path directory;

    private Path foreign(String target, String source) throws IOException, InterruptedException {
        Files.writeString(directory.resolve("foreign.c"), source);
        Invocation.ofProcess(
                        directory,
                        LlvmTools.path("clang"),
                        "--target=" + target,
                        "-O2",
                        "-c",
                        "-emit-llvm",
                        "foreign.c")
                .succeeded();
        return directory.resolve("foreign.bc");
    }

    private Path own(String source) throws IOException {
        return Files.writeString(directory.resolve("own.c"), source);
    }

    @ParameterizedTest
    @ValueSource(strings = {"i386", "riscv32", "armv7-none-eabi"})
    void scalarsPassAsTheyAre(String target) throws Exception {
        Path bitcode = foreign(target, PRINTS_WIDE_VALUES);

        assertThat(cc(bitcode, "--run").succeeded().output()).isEqualTo("2.250000 7 5000000000 7 250");
        assertThat(cc(bitcode, "--run", "--abi=oacc").errors())
                .contains(
                        "foreign.bc was compiled for " + target.substring(0, 4),
                        "passes double to a variadic function");
    }

    @Test
    void aLibraryFunctionWithOtherTypesIsRefused() throws Exception {
        Path bitcode = foreign("i386", "double atof(const char *); char s[9]; int main(void) { return atof(s) > 2; }");

        assertThat(cc(bitcode, "--run", "--abi=oacc").errors())
                .contains("atof is double (i32), but in the C library it is float (i32)");
    }

    @Test
    void anotherVaListIsRefused() throws Exception {
        Path bitcode = foreign("riscv32", """
                double first(int n, ...) {
                    __builtin_va_list list;
                    __builtin_va_start(list, n);
                    return __builtin_va_arg(list, double);
                }
                int main(void) { return first(1, 2.0); }""");

        assertThat(cc(bitcode, "--run").errors()).contains("reads a va_list", "compile its source with 'convoy cc -c'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"i386", "riscv32"})
    void aStructThatIsPassedDifferentlyIsRefused(String target) throws Exception {
        String pair = "struct pair { int a, b; }; int sum(struct pair p)";
        Path bitcode = foreign(target, pair + " { return p.a + p.b; }");
        Path caller = own(pair + "; int main(void) { return sum((struct pair){1, 2}); }");

        assertThat(cc(caller, bitcode, "--run").errors()).contains("there sum is", "own.c it is i32 (struct)");
        assertThat(cc(bitcode, caller, "--run").errors()).contains("there sum is");
    }

    @Test
    void aStructThatLiesDifferentlyIsRefusedEvenIfTheBitcodeNoLongerShowsIt() throws Exception {
        String record = "struct record { int a; double b; int c; }; int last(struct record *r)";
        Path bitcode = foreign("i386", record + " { return r->c; }");
        Path caller = own(record + "; struct record r = {1, 2, 3}; int main(void) { r.a++; return last(&r); }");

        assertThat(cc(caller, bitcode, "--run").errors()).contains("would lay out", "own.c differently");
    }
}
