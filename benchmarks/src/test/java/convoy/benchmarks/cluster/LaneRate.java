package convoy.benchmarks.cluster;

import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.TaskSource;
import convoy.common.cluster.message.Pool;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.SimpleSteps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lane", description = "Measures how many tasks a second the queue of one lane carries.")
final class LaneRate extends Campaign {
    /** A full lane of 64-slot workers, each of which takes 8 tasks at a time, and its leaders' windows together. */
    private static final int WORKERS = 4;

    private static final int BATCH = 8;
    private static final int WINDOW = 128;

    /** What its 256 slots finish at 0.45 s a task. */
    private static final int TARGET = 570;

    @Option(names = "--tasks", description = "How many to measure, after as many to warm up (default: 5000).")
    int tasks = 5000;

    @Option(names = "--bytes", description = "The size of each, compressed (default: 16384).")
    int bytes = 16 << 10;

    @Override
    void run(Lab lab) throws Exception {
        Address cluster = Address.unused();
        Node broker = FleetGrowth.broker(lab, cluster);
        Kafka kafka = lab.own(Kafka.connect(cluster.kafka()));
        Pool lane = new Pool(SimpleSteps.BUILD, 1);
        Semaphore window = new Semaphore(WINDOW);
        AtomicBoolean done = new AtomicBoolean();
        List<Thread> takers = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            TaskSource source = kafka.join(lane, BATCH);
            takers.add(ServiceThreads.start("taker", () -> {
                try (source) {
                    while (!done.get()) {
                        source.offerNext(Duration.ofMillis(200), task -> {
                            window.release();
                            return true;
                        });
                    }
                }
            }));
        }
        publish(kafka, lane, window);
        double before = broker.cpuSeconds();
        long start = System.nanoTime();
        publish(kafka, lane, window);
        double seconds = Lab.secondsSince(start);
        double cpuSeconds = broker.cpuSeconds() - before;
        done.set(true);
        takers.forEach(taker -> ServiceThreads.await(taker, Duration.ofSeconds(5)));
        // Even if none of the broker's work on one partition could overlap, a core of its own would give this rate.
        say(
                "%.0f tasks a second, and %.0f for each second of the broker's CPU time",
                tasks / seconds, tasks / cpuSeconds);
        Lab.require(tasks / cpuSeconds >= TARGET, "the target is " + TARGET + " for each second of CPU time");
    }

    private void publish(Kafka kafka, Pool lane, Semaphore window) throws InterruptedException {
        Random random = new Random(1);
        for (int i = 0; i < tasks; i++) {
            byte[] task = new byte[bytes];
            random.nextBytes(task);
            window.acquire();
            kafka.send(kafka.tasksOf(lane), "", task);
        }
        window.acquire(WINDOW);
        window.release(WINDOW);
    }
}
