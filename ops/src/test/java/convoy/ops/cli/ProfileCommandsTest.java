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

/** {@code sim --profile-out}, {@code cc --profile-use} and {@code cc --pgo}. */
class ProfileCommandsTest {
    /** The guess is that equal values are rare, and that a loop repeats. */
    static final String PROGRAM = """
            #include <stdio.h>
            volatile int sink, zero, rounds = 200;
            __attribute__((noinline)) void report(void) { sink = 1; }
            int main(void) {
                for (int i = 0; i < rounds; i++) {
                    switch (zero) {
                    case 0: sink = i; break;
                    case 1: report(); break;
                    case 2: sink += 2; break;
                    case 3: sink ^= 3; break;
                    }
                }
                putchar('k');
            #ifdef ENDLESS
                for (;;) sink++;
            #endif
                return 0;
            }
            """;

    @TempDir
    Path directory = Path.of("");

    private Path program() {
        return directory.resolve("m.tpef");
    }

    private Path profile() {
        return directory.resolve("my profile");
    }

    private Invocation cc(Object... options) throws IOException {
        return Invocation.cc(Files.writeString(directory.resolve("m.c"), PROGRAM), "-o", program(), List.of(options));
    }

    private Invocation sim(Object... options) {
        return Invocation.of("sim", "-a", Invocation.DSP, program(), List.of(options));
    }

    private long cycles(Object... options) {
        Invocation run = sim("--stats", List.of(options)).succeeded();
        assertThat(run.output()).isEqualTo("k");
        return Long.parseLong(run.errors().lines().findFirst().orElseThrow().replace("cycles: ", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3"})
    void anOrdinaryBuildGivesAProfileThatMakesItFaster(String level) throws IOException {
        cc(level).succeeded();
        long before = cycles();
        assertThat(cycles("--profile-out", profile())).isEqualTo(before);

        assertThat(cc(level, "--profile-use", profile()).succeeded().errors()).isEmpty();

        assertThat(cycles()).isLessThan(before);
    }

    @Test
    void pgoDoesBothAndPrintsNothing() throws IOException {
        cc().succeeded();
        long before = cycles();

        assertThat(cc("--pgo")).isEqualTo(new Invocation(0, "", ""));

        assertThat(cycles()).isLessThan(before);
    }

    @Test
    void aDamagedProfileDrawsAWarningAndIsIgnored() throws IOException {
        cc().succeeded();
        byte[] plain = Files.readAllBytes(program());
        cycles("--profile-out", profile());
        Files.writeString(profile(), Files.readString(profile()).replace(" 200", " 900"));

        assertThat(cc("--profile-use", profile()).succeeded().errors())
                .contains("warning", "my profile is ignored", "damaged");

        assertThat(program()).hasBinaryContent(plain);
    }

    @Test
    void aProgramThatNeverEndsIsProfiledUpToTheLimit() throws IOException {
        assertThat(cc("-DENDLESS", "--pgo", "--pgo-cycles", 20_000).succeeded().errors())
                .contains("warning", "20000 cycles");

        assertThat(sim("--max-cycles", 20_000, "--profile-out", profile()).status())
                .isOne();
        assertThat(profile()).content().contains("cycles 20000", " 200");
    }

    @Test
    void wrongUsesAreRefused() throws IOException {
        assertThat(cc("--profile-use", profile()).errors()).contains("my profile: cannot read");
        assertThat(cc("--pgo", "--profile-use", profile()).errors()).contains("does not go with");
        assertThat(cc("--pgo", "-c").errors()).contains("--pgo needs a whole program");
        cc().succeeded();
        assertThat(sim("--profile-out", program()).status()).isEqualTo(2);
    }
}
