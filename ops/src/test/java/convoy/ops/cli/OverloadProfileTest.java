package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverloadProfileTest {
    @TempDir
    Path directory;

    @Test
    void overloadsAreListedApartAlsoIfInlined() throws IOException {
        Path source = Files.writeString(directory.resolve("m.cpp"), """
                volatile int n;
                __attribute__((noinline)) void f(int x) { n = x; }
                __attribute__((noinline)) void f(char x) { n = -x; }
                inline void f(const char *x) { n = n + *x; }
                __attribute__((noinline)) void alone(int x) { n = ~x; }
                int main() { f(n); f((char)n); f("a"); alone(n); }
                """);
        Path program = directory.resolve("m.tpef");
        Path page = directory.resolve("m.html");
        Invocation.cc(source, "-g", "-o", program).succeeded();

        Invocation run = Invocation.of("sim", "-a", Invocation.DSP, program, "--profile", "--html", page);

        assertThat(run.succeeded().errors())
                .contains("%  f(int)\n", "%  f(char)\n", "to f(int) at", "to f(char) at", "f(char const*) (inlined)")
                .doesNotContain("alone(");
        assertThat(page).content().contains("f(int)", "f(char)", "f(char const*)");
    }
}
