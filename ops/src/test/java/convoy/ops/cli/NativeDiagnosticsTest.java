package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What LLVM says while it optimizes and generates code. None of these sources needs the system's headers or linker. */
class NativeDiagnosticsTest {
    @TempDir
    Path directory;

    private List<Diagnostic> compile(String name, String text, String... llvmOptions) throws Exception {
        Path source = Files.writeString(directory.resolve(name), text);
        Request plain = Request.of(MachineFiles.of(NativeTarget.of("x86_64")), source);
        Request request = plain.with(plain.codeOptions().withLlvmOptions(List.of(llvmOptions)));
        try (Compiler compiler = new Compiler(directory.resolve("cache"), 1)) {
            JobResult first = compiler.compile(request);
            JobResult again = compiler.compile(request);
            assertThat(again.diagnostics()).isEqualTo(first.diagnostics());
            assertThat(again.statistics().cached()).isEqualTo(first.succeeded() ? 1 : 0);
            return first.diagnostics();
        }
    }

    /** Severity, line and text. */
    private static List<String> brief(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .map(each -> each.severity() + " "
                        + each.position().map(Diagnostic.Position::line).orElse(0) + " "
                        + each.message().replaceFirst("^\\S+: [a-z]+: ", ""))
                .toList();
    }

    @Test
    void warningsHaveTheirLineWithoutDebugInformationAndComeAgainFromTheCache() throws Exception {
        assertThat(brief(compile("w.c", """
                void slow(void) __attribute__((warning("too slow"))), opaque(int);
                void f(int n) {
                    slow();
                    __asm__(".warning \\"mind the gap\\"");
                #pragma clang loop vectorize(enable)
                    for (int i = 0; i < n; i++) opaque(i);
                }""")))
                .anyMatch(line -> line.matches("WARNING 3 .*too slow"))
                .anyMatch(line -> line.matches("(?s)WARNING 4 .*mind the gap.*"))
                .anyMatch(line -> line.startsWith("REMARK 6 loop not vectorized"))
                .anyMatch(line -> line.startsWith("WARNING 6 loop not vectorized"));
    }

    @Test
    void errorsInAssemblyHaveTheirLineAndNotes() throws Exception {
        assertThat(brief(compile("e.c", """
                void f(void) {
                    __asm__("frobnicate %eax");
                    __asm__(".rept 1\\n.error \\"inside\\"\\n.endr");
                }
                void g(int x) { __asm__("" : : "i"(x)); }""")))
                .anyMatch(line -> line.matches("(?s)ERROR 2 .*invalid instruction mnemonic 'frobnicate'.*"))
                .anyMatch(line -> line.matches("(?s)NOTE .*while in macro instantiation.*"))
                .anyMatch(line -> line.matches("ERROR 5 .*constraint 'i'.*"));
    }

    @Test
    void onlyTheRemarksThatWereAskedForAreShown() throws Exception {
        String text = """
                static int twice(int x) { return 2 * x; }
                void f(int *a, int n) {
                    for (int i = 0; i < n; i++)
                        a[i] = twice(a[i]);
                }""";
        assertThat(brief(compile("r.c", text, "-pass-remarks=^inline")))
                .singleElement()
                .asString()
                .matches("REMARK 4 'twice.*' inlined into 'f'.* \\[inline]");
        assertThat(compile("r.c", text)).isEmpty();
    }

    @Test
    void aFatalErrorOfLlvmsEndsOnlyTheJob() throws Exception {
        assertThat(brief(compile("f.ll", """
                declare <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64>, <2 x i64>)
                define <2 x i64> @round(<2 x i64> %a) {
                  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %a, <2 x i64> %a)
                  ret <2 x i64> %r
                }""")))
                .singleElement()
                .asString()
                .startsWith("ERROR")
                .contains("round: Cannot select");
    }
}
