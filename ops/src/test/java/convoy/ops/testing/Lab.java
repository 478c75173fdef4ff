package convoy.ops.testing;

import convoy.cluster.Closing;
import convoy.ops.cli.Main;
import convoy.ops.client.ConvoyClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A directory and the processes that work in it. Closing it kills them, as does the end of this process. */
public final class Lab implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    public static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    public static final Path MACHINE = ROOT.resolve("examples/machines/dsp.adf");

    private final Path directory;

    private final Deque<AutoCloseable> parts;
    private final List<String> wrapper;

    private Lab(Path directory, Deque<AutoCloseable> parts, List<String> wrapper) {
        this.directory = directory;
        this.parts = parts;
        this.wrapper = wrapper;
    }

    public Lab(Path directory) {
        this(directory, new ConcurrentLinkedDeque<>(), List.of());
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> parts.stream().filter(Node.class::isInstance).forEach(node -> ((Node) node).kill())));
    }

    /** The same lab, starting its processes through a command that becomes them, such as {@code env}. */
    public Lab through(String... command) {
        return new Lab(directory, parts, List.of(command));
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    public <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Starts a main class with a heap of 1 GB, and otherwise as the launcher starts a service. */
    public Node java(String name, Class<?> main, Object... arguments) {
        return start(
                name,
                tool("java"),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-Dconvoy.root=" + ROOT.toAbsolutePath(),
                recordedClasses(),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                List.of(arguments));
    }

    /** The launcher's class-data archive, if it started this process. */
    private static List<String> recordedClasses() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:SharedArchiveFile="))
                .toList();
    }

    /** Starts any program. A list among the arguments stands for its elements. */
    public Node start(String name, Object... command) {
        List<String> line = words(List.of(wrapper, List.of(command))).toList();
        return own(new Node(name, path(name + ".log"), new ProcessBuilder(line)));
    }

    private static Stream<String> words(Object argument) {
        return argument instanceof List<?> several
                ? several.stream().flatMap(Lab::words)
                : Stream.of(argument.toString());
    }

    /** Starts the {@code convoy} command. */
    public Node convoy(String name, Object... arguments) {
        return java(name, Main.class, arguments);
    }

    /** Starts {@code convoy coordinator} or {@code convoy worker} with a cache of its own. */
    public Node service(String name, String command, Address cluster, Object... options) {
        return convoy(
                name,
                command,
                "--cluster",
                cluster.kafka(),
                "--zookeeper",
                cluster.zooKeeper(),
                "--namespace",
                cluster.kafka().namespace(),
                "--cache-dir",
                path(name + "-cache"),
                List.of(options));
    }

    /** Starts a coordinator, or with slots a worker, that runs {@link SimpleSteps}. */
    public Node simpleService(String name, Address cluster, int slots) {
        return java(
                name,
                TestNode.class,
                slots == 0 ? "coordinator" : "worker",
                cluster.kafka(),
                cluster.zooKeeper(),
                slots);
    }

    public Node clusterUp(Address cluster, Object... options) throws InterruptedException {
        return convoy("cluster", "cluster", "up", "--port", cluster.port(), "--data", path("data"), List.of(options))
                .awaitReady();
    }

    /** Kafka and ZooKeeper alone. */
    public Address servers(int shards) throws InterruptedException {
        Address cluster = Address.unused();
        clusterUp(cluster, "--coordinators", 0, "--workers", 0, "--shards", shards);
        return cluster;
    }

    public ConvoyClient client(Address cluster) {
        return own(ConvoyClient.connect(cluster.kafka()));
    }

    public static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs a short command, and returns what it printed. */
    public static String run(String... command) throws InterruptedException {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            require(process.waitFor() == 0, command[0] + " failed: " + output);
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            require(System.nanoTime() < deadline, "waited in vain for " + what);
            Thread.sleep(50);
        }
    }

    public static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    @Override
    public void close() {
        Closing.all(parts);
    }
}
