package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backtraces of compiled programs. */
class BacktraceTest {
    @TempDir
    Path directory = Path.of("");

    /** Each frame as its function and line, whether it was inlined or not. */
    private List<String> frames(String file, String text, String... options) throws IOException {
        Invocation run = Invocation.cc(Files.writeString(directory.resolve(file), text), "--run", List.of(options));
        assertThat(run.status()).as(run.errors()).isEqualTo(1);
        return run.errors()
                .lines()
                .dropWhile(line -> !line.contains("runtime error"))
                .skip(1)
                .map(line -> line.replaceAll("^ +(in )?| at address \\d+|, inlined", ""))
                .map(line -> line.replaceAll(" \\(.*(:\\d+)\\)", "$1"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2", "-O3", "-Os"})
    void everyLevelNamesTailCallersInlinedFunctionsAndCallsThroughPointers(String level) throws IOException {
        assertThat(frames("m.c", """
                #include <setjmp.h>
                #include <string.h>
                char *volatile wild = (char *)0x7f000000, buffer[100]; volatile int length = 100; jmp_buf back;
                static void copy(void) { memcpy(buffer, wild, length); }
                void parse(void) { copy(); }
                void leave(void) { longjmp(back, 1); }
                void (*volatile handlers[])(void) = {leave, parse};
                int main(void) {
                    if (!setjmp(back)) handlers[0]();
                    handlers[1]();
                    return *(volatile char *)buffer;
                }""", "-g", level)).containsExactly("memcpy", "copy:4", "parse:5", "main:10");
    }

    @Test
    void anAbortStartsAtItsCallAndCxxNamesAreReadable() throws IOException {
        assertThat(frames("m.cpp", """
                #include <stdlib.h>
                namespace dsp { template <int N> struct Fir { __attribute__((noinline)) void run(int n) { if (n > N) abort(); } }; }
                volatile int taps = 9;
                int main() { dsp::Fir<8>().run(taps); }""")).containsExactly("dsp::Fir::run", "main");
    }

    @Test
    void aStackOverflowTakesFewLines() throws IOException {
        List<String> frames = frames("m.c", """
                volatile int sink;
                __attribute__((noinline)) void dive(void) { if (!sink) dive(); sink++; }
                int main(void) { dive(); }""", "-g", "--init-sp", "40000");
        assertThat(frames).hasSize(4).endsWith("main:3");
        assertThat(frames.get(1)).isEqualTo("dive:2");
        assertThat(frames.get(2)).matches("\\.\\.\\. the same call, \\d{4} deep");
    }
}
