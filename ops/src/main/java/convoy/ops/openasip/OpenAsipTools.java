package convoy.ops.openasip;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code ttasim} and {@code generatebits}, as found on the PATH. Each works on a temporary copy of the program. */
public final class OpenAsipTools {
    private static final String SCRIPT = "run; puts stderr \"cycles: [info proc cycles]\"; quit";
    private static final Pattern CYCLES = Pattern.compile("(?m)^cycles: (\\d+)$");
    private static final String PROGRAM = "program.tpef";

    private OpenAsipTools() {}

    /** What a program printed, and how long it ran. */
    public record Run(byte[] output, long cycles) {}

    private record Ended(int status, byte[] output, String messages) {}

    /** Runs in the working directory, where {@code ttasim} looks for operations and streams. Throws on any error. */
    public static Run simulate(Path adf, byte[] tpef, Duration limit) throws InterruptedException {
        Ended ended = run(
                tpef,
                limit,
                scratch -> new ProcessBuilder(
                        "ttasim",
                        "-a",
                        adf.toString(),
                        "-p",
                        scratch.resolve(PROGRAM).toString(),
                        "-e",
                        SCRIPT));
        Matcher cycles = CYCLES.matcher(ended.messages());
        // It exits with 0 whatever happens.
        if (!cycles.find() || ended.messages().contains("error:") || ended.status() != 0) {
            throw failure("ttasim", ended);
        }
        // It also ends the program's output with a line break of its own.
        byte[] output = Arrays.copyOf(ended.output(), Math.max(0, ended.output().length - 1));
        return new Run(output, Long.parseLong(cycles.group(1)));
    }

    /** Throws unless memory images can be made of the program. */
    public static void generateBits(Path adf, byte[] tpef, Duration limit) throws InterruptedException {
        Ended ended = run(
                tpef,
                limit,
                scratch -> new ProcessBuilder(
                                "generatebits",
                                "-d",
                                "-w",
                                "4",
                                "-p",
                                PROGRAM,
                                adf.toAbsolutePath().toString())
                        .directory(scratch.toFile()));
        if (ended.status() != 0) {
            throw failure("generatebits", ended);
        }
    }

    private static ConvoyException failure(String tool, Ended ended) {
        String text = new String(ended.output(), StandardCharsets.UTF_8) + ended.messages();
        return new ConvoyException(tool + " failed:\n" + text.strip());
    }

    private static Ended run(byte[] tpef, Duration limit, java.util.function.Function<Path, ProcessBuilder> command)
            throws InterruptedException {
        try {
            Path scratch = Files.createTempDirectory("convoy");
            try {
                Files.write(scratch.resolve(PROGRAM), tpef);
                return await(command.apply(scratch), scratch, limit);
            } finally {
                org.apache.commons.io.file.PathUtils.deleteDirectory(scratch);
            }
        } catch (IOException e) {
            throw new ConvoyException(String.valueOf(e.getMessage()), e);
        }
    }

    private static Ended await(ProcessBuilder builder, Path scratch, Duration limit)
            throws IOException, InterruptedException {
        String tool = builder.command().get(0);
        if (!Executables.isOnPath(tool)) {
            throw new ConvoyException(tool + " is not on the PATH; it comes with OpenASIP");
        }
        Path output = scratch.resolve("output");
        Path messages = scratch.resolve("messages");
        Process process = builder.redirectOutput(output.toFile())
                .redirectError(messages.toFile())
                .start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
                throw new ConvoyException(tool + " did not end within " + limit.toSeconds() + " s");
            }
            String text = new String(Files.readAllBytes(messages), StandardCharsets.UTF_8);
            return new Ended(process.exitValue(), Files.readAllBytes(output), text);
        } finally {
            process.destroyForcibly();
        }
    }
}
