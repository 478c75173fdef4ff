package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated code nests more deeply than Clang's usual stack allows. */
class DeepNestingTest {
    @TempDir
    Path directory;

    private Invocation run(String body) throws IOException {
        Path source = Files.writeString(
                directory.resolve("deep.c"), "int main(void) { int x = 5999;\n" + body + "\nreturn 1; }");
        return cc("--run", "--exit-status", "-Werror", source);
    }

    @Test
    void longChainsCompile() throws IOException {
        String arms = IntStream.range(0, 6000)
                .mapToObj(i -> "if (x == " + i + ") return " + (i % 100) + ";\n")
                .collect(Collectors.joining("else "));

        assertThat(run(arms).status()).isEqualTo(99);
        assertThat(run("return (x" + " + x".repeat(59_999) + ") / x / 1000;").status())
                .isEqualTo(60);
    }

    @Test
    void whatIsTooDeepIsCalledSo() throws IOException {
        assertThat(run("return " + "(".repeat(6000) + "x" + ")".repeat(6000) + ";")
                        .errors())
                .contains("deep.c:2", "nesting");
        assertThat(run("return " + "!".repeat(3_000_000) + "x;").errors()).contains("deep.c", "nest");
    }
}
