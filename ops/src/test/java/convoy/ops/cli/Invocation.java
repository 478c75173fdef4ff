package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One run of the {@code convoy} command in this process. */
record Invocation(int status, String output, String errors) {
    static final Path ROOT = Path.of(System.getProperty("convoy.root")).toAbsolutePath();
    static final Path DSP = ROOT.resolve("examples/machines/dsp.adf");

    /** Shared by the tests that need no cold cache. */
    static final Path CACHE = ROOT.resolve("ops/target/test-cache");

    /** Collections among the arguments are spliced in. */
    static Invocation of(Object... arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(errors, true, StandardCharsets.UTF_8));
        try {
            int status = Main.run(words(arguments).toArray(String[]::new));
            return new Invocation(
                    status, output.toString(StandardCharsets.UTF_8), errors.toString(StandardCharsets.UTF_8));
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
    }

    /** For the example DSP with the shared cache, unless the arguments say otherwise. */
    static Invocation cc(Object... arguments) {
        return of("cc", "-a", DSP, "--cache-dir", CACHE, List.of(arguments));
    }

    private static List<String> words(Object... arguments) {
        List<String> words = new ArrayList<>();
        for (Object argument : arguments) {
            words.addAll(argument instanceof Collection<?> many ? words(many.toArray()) : List.of(argument.toString()));
        }
        return words;
    }

    /** The command that starts Convoy in a process of its own. */
    static List<String> command() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }

    /** An {@code XDG_CACHE_HOME} that makes the shared cache the default one. */
    static Path cacheHome() throws IOException {
        Path home = Files.createDirectories(CACHE.resolveSibling("test-home"));
        try {
            Files.createSymbolicLink(home.resolve("convoy"), Files.createDirectories(CACHE));
        } catch (FileAlreadyExistsException expected) {
            // An earlier test has made it.
        }
        return home;
    }

    /** Writes a script named {@code convoy} that stands in for the launcher, with a cache that all tests share. */
    static Path writeLauncher(Path directory) throws IOException {
        Path launcher = directory.resolve("convoy");
        List<String> words = command();
        Files.writeString(
                launcher,
                "#!/bin/sh\nexport XDG_CACHE_HOME='" + cacheHome() + "'\nexec '" + words.get(0)
                        + "' $CONVOY_JAVA_OPTS '" + String.join("' '", words.subList(1, words.size())) + "' \"$@\"\n");
        return Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    }

    /** Runs any program, with both its streams as the output. */
    static Invocation ofProcess(Path directory, Object... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(words(command))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Invocation(process.waitFor(), output, output);
    }

    Invocation succeeded() {
        assertThat(status).as(errors).isZero();
        return this;
    }
}
