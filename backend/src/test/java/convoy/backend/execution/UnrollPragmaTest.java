package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.OperationSet;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnrollPragmaTest {
    /** A loop for each pass that unrolls, and one whose metadata Convoy rewrites. */
    private static final String LOOPS = """
            #define F __attribute__((noinline)) int
            int a[260], b[260], *volatile p = a; volatile int n;
            F counted(void) { HINT("nounroll") for (int i = 0; i < 64; i++) n = i; return 0; }
            F versioned(int *x, int k) { HINT("clang loop unroll(disable)") for (int i = 0; i < k; i++) x[i]++; return 0; }
            F search(int k) { HINT("clang loop unroll_count(1)") for (int i = 0; i < 256; i++) if (a[i] == k) return i; return 0; }
            F parallel(int *x) {
                _Pragma("clang loop vectorize(assume_safety)") HINT("unroll 1") for (int i = 0; i < 64; i++) x[i]++;
                return 0;
            }
            F jammed(void) {
                HINT("GCC unroll 0") for (int i = 0; i < 256; i++) b[i] = a[i] ^ a[i + 1] * a[i + 2];
                return 0;
            }
            F plain(void) { for (int i = 0; i < 64; i++) n = -i; return 0; }
            int main(void) { return counted() + versioned(p, n) + search(n) + parallel(p) + jammed() + plain() + b[n]; }
            """;

    @TempDir
    private Path directory;

    private List<String> unrolled(String hint) throws Exception {
        return Build.ofText(
                        Build.example("dsp"),
                        OperationSet.BASE,
                        directory,
                        LOOPS,
                        "--remarks",
                        "--effort=0",
                        "-DHINT(x)=" + hint)
                .remarks()
                .stream()
                .filter(remark -> remark.contains(", unrolled"))
                .map(remark -> remark.replaceFirst(".*in function (\\w+).*", "$1"))
                .toList();
    }

    @Test
    void noPassUnrollsALoopWhosePragmaForbidsIt() throws Exception {
        assertThat(unrolled("")).containsOnly("counted", "versioned", "search", "parallel", "jammed", "plain");
        assertThat(unrolled("_Pragma(x)")).containsOnly("plain");
    }
}
