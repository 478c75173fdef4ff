package convoy.ops.cli;

import static convoy.ops.cli.Invocation.cc;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.llvm.LlvmTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sizes of C's types, and what becomes of objects that were made with other ones. */
class AbiTest {
    private static final Path STORED = Invocation.ROOT.resolve("ops/src/test/resources/convoy/ops/cli/stored");
    private static final Path SIZES = STORED.resolve("sizes.c");

    /** What release 0.1.0 made of {@link #SIZES} with no option. */
    private static final Path RELEASED_OBJECT = STORED.resolve("sizes-0.1.0.o");

    @TempDir
    Path directory;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Path object(Path source, String... options) {
        Path object = directory.resolve(source.getFileName() + ".o");
        cc(source, List.of(options), "-c", "-o", object).succeeded();
        return object;
    }

    @Test
    void typesAreStandardWithNoOption() throws IOException {
        Path source = file("t.c", """
                #include <stdio.h>
                volatile int a = 0x40000000, b = 0x20000000, v = 123456789;
                int main(void) {
                    double d = v;
                    printf("%d %d", (int)(((long long)a * b) >> 31), (int)d);
                }""");

        assertThat(cc(source, "--run").succeeded().output()).isEqualTo("268435456 123456789");
    }

    @Test
    void objectsThatAgreeLinkWithNoOption() {
        assertThat(cc(object(SIZES), "--run").succeeded().output()).isEqualTo("8 8 1.50\n");
        assertThat(cc(object(SIZES, "--abi=oacc"), "--run").succeeded().output())
                .isEqualTo("4 4 1.50\n");
    }

    @Test
    void anObjectOfTheFirstReleaseKeepsItsTypes() {
        Path merged = directory.resolve("merged.bc");
        cc(RELEASED_OBJECT, "--emit-llvm=linked", "-o", merged).succeeded();

        assertThat(cc(RELEASED_OBJECT, "--run").succeeded().output()).isEqualTo("4 4 1.50\n");
        assertThat(cc(merged, "--run").succeeded().output()).isEqualTo("4 4 1.50\n");
    }

    @Test
    void aMixtureIsAnErrorWithTheRemedy() throws IOException {
        Path other = file("other.c", "int other;");

        Invocation mixed = cc(other, RELEASED_OBJECT, "--run");

        assertThat(mixed.status()).isEqualTo(1);
        assertThat(mixed.errors())
                .contains("sizes-0.1.0.o was compiled with --abi=oacc", "or give --abi=oacc to every step");
        assertThat(cc(other, RELEASED_OBJECT, "--abi=oacc", "--run").succeeded().output())
                .isEqualTo("4 4 1.50\n");
    }

    @Test
    void anArchiveMemberThatNothingNeedsMayHaveAnyAbi() throws Exception {
        Path archive = directory.resolve("libold.a");
        Invocation.ofProcess(directory, LlvmTools.path("llvm-ar"), "rcS", archive, RELEASED_OBJECT)
                .succeeded();

        assertThat(cc(SIZES, archive, "--run").succeeded().output()).isEqualTo("8 8 1.50\n");
        assertThat(cc(file("other.c", "int other;"), archive, "--run").errors())
                .contains("was compiled with --abi=oacc");
    }

    @Test
    void anAtomicFloatIsPromotedLikeAnyOther() throws IOException {
        Path source = file("t.c", """
                #include <stdio.h>
                _Atomic float f = 1.5f;
                int main(void) { printf("%g %d", f, 7); }""");

        assertThat(cc(source, "-w", "--run").succeeded().output()).isEqualTo("1.5 7");
    }

    @Test
    void objectsMustHaveTheAbiThatIsAskedFor() {
        assertThat(cc(RELEASED_OBJECT, "--abi=c99", "--run").errors()).contains("was compiled with --abi=oacc");
        assertThat(cc(object(SIZES), "--abi=oacc", "--run").errors()).contains("was compiled with --abi=c99");
    }
}
