package convoy.benchmarks.compiler;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs programs of the host, which campaigns use as generators and references. */
final class HostProcess {
    private HostProcess() {}

    /** Runs in {@code directory}. Returns the standard output, or nothing if the program fails or takes too long. */
    static Optional<String> output(Path directory, Duration limit, List<String> command)
            throws IOException, InterruptedException {
        Path output = Files.createTempFile(directory, "output", ".txt");
        // A runaway program must not fill the disk or the memory before its time is up.
        List<String> limited = new ArrayList<>(
                List.of("sh", "-c", "ulimit -c 0; ulimit -f 200000; ulimit -v 4000000; exec \"$@\"", "sh"));
        limited.addAll(command);
        Process process = new ProcessBuilder(limited)
                .directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output.toFile())
                .redirectError(Redirect.DISCARD)
                .start();
        try {
            boolean succeeded = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) && process.exitValue() == 0;
            return succeeded ? Optional.of(Files.readString(output, StandardCharsets.ISO_8859_1)) : Optional.empty();
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }
}
