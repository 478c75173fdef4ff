package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.llvm.LlvmTools;
import convoy.ops.openasip.Executables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Compiles for this computer, and links with its own compiler. */
final class NativeBuilds {
    static final String HOST = System.getProperty("os.arch");
    static final Path SOURCES = Invocation.ROOT.resolve("ops/src/test/resources/convoy/ops/cli");

    private NativeBuilds() {}

    static void assumeToolchain() {
        assumeTrue(System.getProperty("os.name").equals("Linux") && Executables.isOnPath("g++"), "needs g++ on Linux");
    }

    static Invocation cc(Object... arguments) {
        return Invocation.of("cc", "--target", HOST, "--cache-dir", Invocation.CACHE, List.of(arguments));
    }

    static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }

    static String linkAndRun(Path directory, Object... arguments) throws IOException, InterruptedException {
        Path program = directory.resolve("program");
        assertThat(Invocation.ofProcess(directory, "g++", List.of(arguments), "-o", program)
                        .succeeded()
                        .output())
                .isEmpty();
        return Invocation.ofProcess(directory, program).succeeded().output();
    }

    static String tool(String name, Object... arguments) throws IOException, InterruptedException {
        return Invocation.ofProcess(Invocation.ROOT, LlvmTools.path(name), List.of(arguments))
                .succeeded()
                .output();
    }
}
