package convoy.ops.testing;

import convoy.common.cluster.Endpoint;
import convoy.common.job.Task;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.embedded.EmbeddedBroker;
import convoy.ops.embedded.EmbeddedZooKeeper;
import convoy.ops.service.Services;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;

/** The processes that the {@code convoy} command does not offer: a lone server, or a service with simple steps. */
public final class TestNode {
    private TestNode() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.log.convoy", "info");
        switch (arguments[0]) {
            case "broker" ->
                new EmbeddedBroker(
                        Path.of(arguments[1]),
                        Integer.parseInt(arguments[2]),
                        Integer.parseInt(arguments[3]),
                        settings(arguments, 4));
            case "zookeeper" -> new EmbeddedZooKeeper(Path.of(arguments[1]), Integer.parseInt(arguments[2]));
            case "configured-zookeeper" -> {
                Properties settings = new Properties();
                settings.putAll(settings(arguments, 3));
                System.setProperty("java.security.auth.login.config", arguments[2]);
                ZooKeeperServerEmbedded.builder()
                        .baseDir(Files.createDirectories(Path.of(arguments[1])))
                        .configuration(settings)
                        .build()
                        .start();
            }
            case "coordinator" ->
                services(arguments).addCoordinator(SimpleSteps::link, CoordinatorSettings.of(SimpleSteps.BUILD));
            default ->
                services(arguments)
                        .addWorker(
                                Cache.NONE,
                                cache -> TestNode::timed,
                                WorkerSettings.of(SimpleSteps.BUILD, Integer.parseInt(arguments[3])));
        }
        System.out.println("ready");
        new CountDownLatch(1).await();
    }

    private static Map<String, String> settings(String[] arguments, int first) {
        return Arrays.stream(arguments, first, arguments.length)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    private static Services services(String[] arguments) {
        return new Services(Endpoint.of(arguments[1]), Endpoint.of(arguments[2]), new SimpleMeterRegistry());
    }

    private static TaskResult timed(Task task, BlobStore blobs) throws InterruptedException {
        System.out.println("began " + System.currentTimeMillis() + " " + task.label());
        return SimpleSteps.compile(task, blobs);
    }
}
