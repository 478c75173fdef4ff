package convoy.cluster.child;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How to start a child: a class on this process's own class path whose {@code main} calls {@link Child}. Nothing in a
 * job has a say in it.
 */
public record ChildCommand(Class<?> mainClass, int heapMiB, List<String> arguments) {
    /** Leaves out Java's optimizing compiler. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    List<String> line(List<String> javaOptions) {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMiB + "m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                // Standard output is the pipe, and a crash should leave no files behind.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:-UsePerfData",
                // Where LLVM is unpacked.
                "-Duser.home=" + System.getProperty("user.home")));
        // The classes that the launcher has recorded fit the child too.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:SharedArchiveFile="))
                .forEach(line::add);
        line.addAll(javaOptions);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
        line.addAll(arguments);
        return line;
    }
}
