package convoy.ops.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Java process on this class path that can be killed, paused and started again. Its output goes to a log file. */
public final class Node implements AutoCloseable {
    private final String name;
    private final Path log;
    private final ProcessBuilder builder;
    private volatile Process process;
    private int earlierLines;

    Node(String name, Path log, ProcessBuilder builder) {
        this.name = name;
        this.log = log;
        this.builder = builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        start();
    }

    public void start() {
        earlierLines = 0;
        earlierLines = lines().size();
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Node awaitReady() throws InterruptedException {
        return awaitLine("^ready");
    }

    public Node awaitLine(String pattern) throws InterruptedException {
        Lab.await(name + " to print " + pattern, () -> {
            boolean alive = process.isAlive();
            if (hasPrinted(pattern)) {
                return true;
            }
            Lab.require(alive, name + " ended: " + String.join("\n", lines()));
            return false;
        });
        return this;
    }

    public boolean hasPrinted(String pattern) {
        return lines().stream().anyMatch(Pattern.compile(pattern).asPredicate());
    }

    /** What it has printed since it was last started. */
    public List<String> lines() {
        try {
            return Files.exists(log)
                    ? Files.readString(log, StandardCharsets.ISO_8859_1)
                            .lines()
                            .skip(earlierLines)
                            .toList()
                    : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Its own and that of its living children. */
    public double cpuSeconds() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                        .flatMap(each -> each.info().totalCpuDuration().stream())
                        .mapToLong(Duration::toMillis)
                        .sum()
                / 1e3;
    }

    /** Takes a name such as {@code STOP}. */
    public void signal(String signal) throws InterruptedException {
        Lab.require(process.isAlive(), name + " ended by itself; see " + log);
        Lab.run("sh", "-c", "kill -" + signal + " " + pid());
    }

    public int awaitExit() throws InterruptedException {
        Lab.await(name + " to end", () -> !process.isAlive());
        return process.exitValue();
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    @Override
    public String toString() {
        return name;
    }
}
