package convoy.benchmarks.compiler;

import convoy.common.store.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Builds and runs a C file on the host, and remembers the result for that source and command. */
final class NativeBuild {
    private static final Duration COMPILE_LIMIT = Duration.ofMinutes(2);
    private static final String PASSED = "passed\n";

    private NativeBuild() {}

    /** What the program prints, or nothing if it does not compile, fails or runs for too long. */
    static Optional<String> output(Path work, Path source, List<String> compiler, Duration limit)
            throws IOException, InterruptedException {
        byte[] identity =
                (compiler + Files.readString(source, StandardCharsets.ISO_8859_1)).getBytes(StandardCharsets.UTF_8);
        Path remembered =
                Files.createDirectories(work.resolve("native")).resolve(UUID.nameUUIDFromBytes(identity) + ".txt");
        if (!Files.exists(remembered)) {
            Optional<String> output = buildAndRun(work, source, compiler, limit);
            AtomicFile.write(
                    remembered,
                    output.map(text -> PASSED + text).orElse("failed\n").getBytes(StandardCharsets.UTF_8));
        }
        String text = Files.readString(remembered);
        return text.startsWith(PASSED) ? Optional.of(text.substring(PASSED.length())) : Optional.empty();
    }

    /** Whether the compiler can build and run a program that includes this header. */
    static boolean works(Path work, List<String> compiler, String header) throws IOException, InterruptedException {
        Path source = Files.createTempFile(work, "probe", ".c");
        try {
            Files.writeString(source, "#include <" + header + ">\nint main(void) { return 0; }\n");
            return buildAndRun(work, source, compiler, COMPILE_LIMIT).isPresent();
        } finally {
            Files.delete(source);
        }
    }

    private static Optional<String> buildAndRun(Path work, Path source, List<String> compiler, Duration limit)
            throws IOException, InterruptedException {
        Path program = Files.createTempFile(work, "program", "");
        List<String> build = new ArrayList<>(compiler);
        build.addAll(List.of(source.toString(), "-lm", "-o", program.toString()));
        Optional<String> output = HostProcess.output(work, COMPILE_LIMIT, build).isEmpty()
                ? Optional.empty()
                : HostProcess.output(work, limit, List.of(program.toString()));
        Files.deleteIfExists(program);
        return output;
    }
}
