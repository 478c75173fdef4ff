package convoy.ops.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program gets the parts of the library that it needs, and no larger ones. */
class LinkedCodeTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            printf("%-3ld%hhx%%%.*s", 5L, n, 1, "ab")       | 5  6%a | true
            printf(n ? "%d" : "%u", n)                      | 6      | true
            say("%d", n)                                    | 6      | true
            say("%b", n)                                    | 110    | false
            printf(n ? "%lld" : "%d", 1LL << n)             | 64     | false
            printf("%%%'d", n)                              | %6     | false
            char f[] = "%d"; f[1] -= n / 3; printf(f, n)    | 110    | false
            __auto_type volatile p = printf; p("%1$d", n)   | 6      | false
            __auto_type volatile p = say; p("%b", n)        | 110    | false
            """)
    void plainFormatsGetTheSmallPrintf(String body, String printed, boolean small) throws Exception {
        Request request = Programs.request(directory, "-O2", """
                volatile int n = 6;
                void say(const char *format, ...) { va_list all; va_start(all, format); vprintf(format, all); va_end(all); }
                int main(void) {""" + body + "; }");

        assertThat(TargetRunner.shared().run(request).output()).isEqualTo(printed);
        assertThat(Programs.procedures(request)).contains(small ? "__convoy_format__plain" : "__convoy_format");
    }

    @Test
    void floatFunctionsNeedNoDoubles() throws Exception {
        Request request = Programs.request(directory, "--abi=c99 -fno-builtin", """
                volatile float x = 0.5f; volatile float complex z = 1;
                int main(void) {
                    x = sinf(x) + powf(x, x) + sqrtf(x) + atan2f(x, x) + fmaf(x, x, x) + fmodf(x, x) + lroundf(x);
                    z = z / z;
                }""");

        assertThat(Programs.procedures(request))
                .contains("powf")
                .noneMatch(name -> name.matches("__[a-z]+df[a-z]*\\d?"));
    }

    @ParameterizedTest
    @CsvSource({"0, ''", "errno, exit status 33"})
    void squareRootsUseTheUnit(String status, String fault) throws Exception {
        Request request = Programs.request(directory, dspWith("abs", "sqrtf"), "-O2", """
                volatile float x = 9;
                int main(void) { if (sqrtf(x) != 3) return 1; x = sqrtf(-x); return %s; }""".formatted(status));

        assertThat(TargetRunner.shared().run(request).fault()).isEqualTo(fault);
        assertThat(Programs.procedures(request)).noneMatch(name -> name.contains("sqrt"));
    }

    @ParameterizedTest
    @CsvSource({"-O0", "-O3", "--partitions=3"})
    void aProgramsOwnWriteTakesAllOutput(String option) throws Exception {
        Request request = Programs.request(
                directory,
                dspWith("stdout", "sleep"),
                option,
                Files.readString(TargetRunner.TEST_PROGRAMS.resolve("own_write.c")));

        assertThat(TargetRunner.shared().run(request)).isEqualTo(new TargetRunner.Outcome("", ""));
    }

    @Test
    void aMachineWithoutStdoutPrintsThroughTheHost() throws Exception {
        Request request =
                Programs.request(directory, dspWith("stdout", "sleep"), "-O2", "int main(void) { puts(\"a\"); }");

        assertThat(TargetRunner.shared().run(request)).isEqualTo(new TargetRunner.Outcome("", "a\n"));
    }

    @ParameterizedTest
    @CsvSource({"-O0", "-O2"})
    void whatAProgramOnlyMentionsIsNotLinked(String level) throws Exception {
        Request request = Programs.request(directory, level, """
                void unused(void) { fputs("a", fopen("a", "w")); perror("a"); }
                volatile int one = 1;
                int main(int argc, char **argv) { (void)argc; assert(one); fputs("ab", stdout); return fclose(stdout); }""");

        assertThat(Programs.procedures(request)).noneMatch(name -> name.matches(".*(host|write_|__streams|__files).*"));
    }

    private Path dspWith(String operation, String replacement) throws IOException {
        String dsp = Files.readString(TargetRunner.exampleMachine("dsp"));
        return Files.writeString(
                directory.resolve("m.adf"), dsp.replace(">" + operation + "<", ">" + replacement + "<"));
    }
}
