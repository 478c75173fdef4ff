package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.OperationSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Iterations share their loads, unless a store comes between. {@code -Dconvoy.seeds=N} tries more programs. */
class LoadSharingTest {
    @TempDir
    Path directory;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("convoy.seeds", 6));
    }

    private Build build(String machine, String source) throws Exception {
        Path file = Files.writeString(directory.resolve("loops.c"), source);
        return Build.of(Build.example(machine), OperationSet.BASE, file, "-fwrapv", "--remarks");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomFiltersAreRight(long seed) throws Exception {
        RandomLoops loops = new RandomLoops(seed);

        assertThat(build(seed % 2 == 0 ? "dsp" : "wide", loops.source()).hasty().output())
                .isEqualTo(loops.expected());
    }

    @Test
    void aFilterRunsSeveralOutputsAtOnceUnlessItFeedsOnThem() throws Exception {
        String filter = """
                short in[600], out[600], taps[32];
                int main(void) {
                    __asm__ volatile("" : : "r"(in), "r"(out), "r"(taps) : "memory");
                    for (int i = 0; i < 512; i++) {
                        int sum = 0;
                        for (int k = 0; k < 32; k++) sum += in[i + k] * taps[k];
                        TARGET[i + 32] = sum;
                    }
                }
                """;

        assertThat(isUnrolled(filter.replace("TARGET", "out"))).isTrue();
        assertThat(isUnrolled(filter.replace("TARGET", "in"))).isFalse();
    }

    @Test
    void twoRunsOfAParallelLoopStayInOrder() throws Exception {
        String source = """
                #include <stdio.h>
                int out[300], in[300], places[300];
                volatile int one = 1;
                __attribute__((noinline)) void spread(void) {
                    for (int i = 0; i < 256; i++) {
                        int *to = out + places[i];
                #pragma clang loop vectorize(assume_safety)
                        for (int k = 0; k < 3; k++) to[k] = in[i + k] + k;
                    }
                }
                int main(void) {
                    for (int i = 0; i < 300; i++) in[i] = 7 * i * one, places[i] = i * one;
                    spread();
                    for (int i = 0; i < 8; i++) printf("%d ", out[i]);
                }
                """;

        assertThat(build("dsp", source).output()).isEqualTo("0 7 14 21 28 35 42 49 ");
    }

    @Test
    void aLoadOfAnotherTypeSeesTheStoreOfThatType() throws Exception {
        String source = """
                #include <stdio.h>
                #include <stdlib.h>
                int table[64];
                void *volatile first, *volatile second;
                __attribute__((noinline)) long reuse(void *p, void *q) {
                    int sum = 0;
                    for (int i = 0; i < 64; i++) sum += table[i];
                    int old = *(int *)p;
                    *(long *)q = 7 + sum + old;
                    return *(long *)p;
                }
                int main(void) {
                    first = second = malloc(8);
                    *(int *)first = 1;
                    table[3] = first == 0;
                    printf("%ld", reuse(first, second));
                }
                """;

        assertThat(build("dsp", source).output()).isEqualTo("8");
    }

    private boolean isUnrolled(String source) throws Exception {
        return build("dsp", source).remarks().stream().anyMatch(remark -> remark.contains("unrolled"));
    }
}
