package convoy.benchmarks.cluster;

import convoy.cluster.ServiceThreads;
import convoy.ops.testing.Lab;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs a main class in network, mount and process namespaces of its own. Its links and mounts are not the machine's, and
 * when it ends, in whatever way, the kernel ends its processes and removes the rest.
 */
final class Enclosure {
    private static final String OUTSIDE = "convoy.enclosure.outside";
    private static final List<String> UNSHARE =
            List.of("unshare", "--net", "--mount", "--propagation=private", "--pid", "--kill-child", "--mount-proc");

    private Enclosure() {}

    /** Why this machine or user cannot have an enclosure with hosts in it, if so. */
    static Optional<String> obstacle() throws InterruptedException {
        List<String> trial = new ArrayList<>(UNSHARE);
        trial.addAll(List.of("sh", "-ec", "ip link add name one type veth peer name two; ip rule list; python3 -V"));
        try {
            Lab.run(trial.toArray(String[]::new));
            return Optional.empty();
        } catch (AssertionError | UncheckedIOException e) {
            return Optional.of("it needs Linux, root, unshare, iproute2 and python3; "
                    + String.valueOf(e.getMessage()).strip());
        }
    }

    /** Returns the exit status. The class must call {@link #endWithParent}. */
    static int run(Class<?> main, List<String> arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(UNSHARE);
        line.add(Lab.tool("java"));
        line.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        line.addAll(List.of(
                // Its file would be named after a process id that means another process outside.
                "-XX:-UsePerfData",
                "-D" + OUTSIDE + "=" + namespace("net") + namespace("mnt"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        line.addAll(arguments);
        return new ProcessBuilder(line)
                .inheritIO()
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .start()
                .waitFor();
    }

    static boolean isInside() {
        String outside = System.getProperty(OUTSIDE);
        return outside != null
                && ProcessHandle.current().pid() == 1
                && !outside.contains(namespace("net"))
                && !outside.contains(namespace("mnt"));
    }

    static void requireInside() {
        Lab.require(isInside(), "this would change the machine's own network or mounts");
    }

    /** Standard input is a pipe from the parent, which closes even if the parent is killed. */
    static void endWithParent() {
        ServiceThreads.start("parent-watch", () -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
    }

    private static String namespace(String kind) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
