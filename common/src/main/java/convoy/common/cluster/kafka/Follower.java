package convoy.common.cluster.kafka;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.ServiceThreads;
import convoy.common.codec.CodecException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a log from its start on a thread of its own, through Kafka's outages, until it is closed. */
public final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    private final Kafka kafka;
    private final Log log;
    private final Consumer<LogEntry> each;
    private final Thread thread;
    private volatile long followedTo;

    /** Records are handed over whether or not their transaction will commit. One that cannot be decoded is skipped. */
    public Follower(Kafka kafka, Log log, Consumer<LogEntry> each) {
        this.kafka = kafka;
        this.log = log;
        this.each = each;
        thread = ServiceThreads.start("follow-" + log, this::follow);
    }

    /** Waits, for a while at most, until everything written so far has been handed over. */
    public void catchUp() throws InterruptedException {
        long end = kafka.end(log);
        long deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
        while (followedTo < end && System.nanoTime() < deadline) {
            Thread.sleep(10);
        }
    }

    private void follow() throws InterruptedException {
        while (true) {
            try (LogReader reader = kafka.eagerReader()) {
                reader.follow(Map.of(log, followedTo));
                while (true) {
                    reader.poll(Duration.ofMillis(250)).forEach(this::handOver);
                    followedTo = reader.position(log);
                }
            } catch (ClusterException e) {
                Thread.sleep(1000);
                LOG.warn("cannot follow {}: {}", log, e.getMessage());
            }
        }
    }

    private void handOver(LogEntry entry) {
        try {
            each.accept(entry);
        } catch (CodecException e) {
            LOG.warn("skipped {}@{}: {}", log, entry.offset(), e.getMessage());
        }
    }

    @Override
    public void close() {
        ServiceThreads.stop(thread);
    }
}
