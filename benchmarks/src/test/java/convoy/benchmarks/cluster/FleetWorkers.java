package convoy.benchmarks.cluster;

import convoy.cluster.child.TaskStep;
import convoy.common.ContentKey;
import convoy.common.cluster.Endpoint;
import convoy.common.store.Cache;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;

/** One process with as many one-slot workers as a file has bytes. Each has its own connections. */
public final class FleetWorkers {
    private FleetWorkers() {}

    /** Takes the addresses of Kafka and ZooKeeper, and the file. */
    public static void main(String[] arguments) throws Exception {
        int running = 0;
        while (true) {
            int wanted = (int) Files.size(Path.of(arguments[2]));
            if (wanted > running) {
                IntStream.range(running, wanted).parallel().forEach(worker -> start(arguments[0], arguments[1]));
                running = wanted;
                System.out.println("workers " + running);
            }
            Thread.sleep(500);
        }
    }

    private static void start(String kafka, String zooKeeper) {
        Services services = new Services(Endpoint.of(kafka), Endpoint.of(zooKeeper), new SimpleMeterRegistry());
        try {
            services.startWithin(
                    Duration.ofMinutes(5),
                    () -> services.addWorker(Cache.NONE, FleetWorkers::step, WorkerSettings.of(SimpleSteps.BUILD, 1)));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static TaskStep step(Cache cache) {
        return (task, blobs) -> {
            System.out.println("began " + task.label());
            // As a real task does with its optimized IR.
            ContentKey key = ContentKey.derivedFrom(task.input().hash(), "optimized");
            if (cache.get(key).isEmpty()) {
                cache.put(key, SimpleSteps.bytes(task.label()));
            }
            return SimpleSteps.compile(task, blobs);
        };
    }
}
