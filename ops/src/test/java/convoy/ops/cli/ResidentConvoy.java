package convoy.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * One process that runs the {@code convoy} commands of many scripts, since starting Java costs more than most commands
 * do. Java cannot change its working directory, so a command from elsewhere gets a process of its own, as a server does.
 */
final class ResidentConvoy implements AutoCloseable {
    /** A call is a directory, whose name goes down a named pipe. The status comes back through another. */
    private static final String LAUNCHER = """
            #!/usr/bin/env bash
            control=${BASH_SOURCE[0]%/*}/..
            [[ . -ef $control/work && $1 != cluster ]] || exec "$control/convoy" "$@"
            call=$(mktemp -d "$control/call.XXXXXX")
            printf '%s\\0' "$@" >"$call/arguments"
            mkfifo "$call/status"
            exec 3<>"$call/status"
            echo "$call" 1<>"$control/calls"
            until read -r -t 1 -u 3 status; do
                kill -0 PID || { cat "$control/resident.log"; exit 1; }
            done
            cat "$call/output"
            cat "$call/errors" >&2
            exit "$status"
            """;

    private final Lab lab;

    /** {@code control} is an empty directory. */
    ResidentConvoy(Path control) throws IOException, InterruptedException {
        lab = new Lab(control);
        Files.createDirectory(directory());
        Invocation.writeLauncher(control);
        Node resident = lab.through(
                        "sh",
                        "-c",
                        "cd \"$0/work\" && mkfifo ../calls && exec env \"$@\" <>../calls",
                        control.toString(),
                        "XDG_CACHE_HOME=" + Invocation.cacheHome())
                .java("resident", ResidentConvoy.class)
                .awaitReady();
        Files.createDirectory(launcher().getParent());
        Files.writeString(launcher(), LAUNCHER.replace("PID", Long.toString(resident.pid())));
        Files.setPosixFilePermissions(launcher(), PosixFilePermissions.fromString("rwx------"));
    }

    /** Where scripts should run. It may be emptied, but not replaced. */
    Path directory() {
        return lab.path("work");
    }

    /** A script named {@code convoy}. */
    Path launcher() {
        return lab.path("bin/convoy");
    }

    @Override
    public void close() {
        lab.close();
    }

    public static void main(String[] unused) throws IOException {
        BufferedReader calls = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.setIn(InputStream.nullInputStream());
        System.out.println("ready");
        try {
            for (String call = calls.readLine(); call != null; call = calls.readLine()) {
                serve(Path.of(call));
            }
        } catch (IOException | RuntimeException | Error e) {
            // A command's threads might otherwise keep the process alive, and its caller waiting.
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static void serve(Path call) throws IOException {
        List<String> words = List.of(Files.readString(call.resolve("arguments")).split("\0", -1));
        Invocation run = Invocation.of(words.subList(0, words.size() - 1));
        Files.writeString(call.resolve("output"), run.output());
        Files.writeString(call.resolve("errors"), run.errors());
        Files.writeString(call.resolve("status"), run.status() + "\n");
    }
}
