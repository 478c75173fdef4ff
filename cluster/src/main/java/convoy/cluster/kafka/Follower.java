package convoy.cluster.kafka;

import convoy.cluster.ServiceThreads;
import convoy.common.cluster.ClusterException;
import convoy.common.codec.CodecException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads logs from their start on a thread of its own, through Kafka's outages, until it is closed. A record that cannot
 * be decoded is skipped.
 */
public final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    private final Kafka kafka;
    private final LogReader.Mode mode;
    private final Consumer<LogEntry> each;
    private final Consumer<LogReader> afterPoll;
    private final Map<Log, Long> followedTo = new ConcurrentHashMap<>();
    private final Thread thread;

    private Follower(
            Kafka kafka, List<Log> logs, LogReader.Mode mode, Consumer<LogEntry> each, Consumer<LogReader> afterPoll) {
        this.kafka = kafka;
        this.mode = mode;
        this.each = each;
        this.afterPoll = afterPoll;
        logs.forEach(log -> followedTo.put(log, 0L));
        thread = ServiceThreads.start("follow-" + logs.get(0), this::follow);
    }

    /** Hands over records at once, whether or not their transaction will commit. */
    public static Follower eager(Kafka kafka, Log log, Consumer<LogEntry> each) {
        return new Follower(kafka, List.of(log), LogReader.Mode.EAGER, each, reader -> {});
    }

    /** Like {@link #eager}, for a topic that {@code restore} creates again whenever it has been deleted. */
    public static Follower restoring(Kafka kafka, Log log, Consumer<LogEntry> each, Runnable restore) {
        return new Follower(kafka, List.of(log), LogReader.Mode.EAGER, each, reader -> {
            if (reader.isMissing(log)) {
                LOG.warn("the topic {} is missing; creating it again", log.topic());
                restore.run();
                reader.follow(Map.of(log, 0L));
            }
        });
    }

    public static Follower committed(Kafka kafka, List<Log> logs, Consumer<LogEntry> each) {
        return new Follower(kafka, logs, LogReader.Mode.COMMITTED, each, reader -> {});
    }

    /** Waits, for a while at most, until everything written so far has been handed over. Returns whether it has. */
    public boolean catchUp() throws InterruptedException {
        long deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
        boolean whole = true;
        for (Log log : followedTo.keySet()) {
            long end = kafka.end(log);
            while (followedTo.getOrDefault(log, end) < end && System.nanoTime() < deadline) {
                Thread.sleep(10);
            }
            whole &= followedTo.getOrDefault(log, end) >= end;
        }
        return whole;
    }

    private void follow() throws InterruptedException {
        while (true) {
            try (LogReader reader = kafka.reader(mode)) {
                reader.follow(followedTo);
                while (true) {
                    reader.poll(Duration.ofMillis(250)).forEach(this::handOver);
                    afterPoll.accept(reader);
                    followedTo.replaceAll((log, offset) -> reader.position(log));
                }
            } catch (ClusterException e) {
                Thread.sleep(1000);
                LOG.warn("cannot follow a topic: {}", e.getMessage());
            }
        }
    }

    private void handOver(LogEntry entry) {
        try {
            each.accept(entry);
        } catch (CodecException e) {
            LOG.warn("skipped {}@{}: {}", entry.log(), entry.offset(), e.getMessage());
        }
    }

    @Override
    public void close() {
        ServiceThreads.stop(thread);
    }
}
