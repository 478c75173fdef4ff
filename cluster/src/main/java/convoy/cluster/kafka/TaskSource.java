package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.ShareConsumer;

/**
 * A worker's seat in its pool's share group, for one thread.
 *
 * <p>A task is acknowledged when it is taken, not when it is done. From then on the leader watches over it, so Kafka's
 * record lock and delivery limit never decide a task, and one seat serves all of a worker's slots.
 */
public final class TaskSource implements AutoCloseable {
    private static final int MIN_POLL_MILLIS = 4;
    private static final int MAX_POLL_MILLIS = 50;

    private final Clients clients;
    private final ShareConsumer<String, byte[]> consumer;
    private final int generation;
    private int pollMillis = MIN_POLL_MILLIS;
    private Object fetches = 0.0;
    private Duration unanswered = Duration.ZERO;

    TaskSource(Clients clients, String topic, String group, int batch) {
        this.clients = clients;
        generation = clients.generation();
        consumer = clients.shareConsumer(Map.of(
                "group.id",
                group,
                "share.acknowledgement.mode",
                "explicit",
                "share.acquire.mode",
                "record_limit",
                "max.poll.records",
                batch,
                // A worker with every slot busy does not poll, and must keep its seat all the same.
                "max.poll.interval.ms",
                Integer.MAX_VALUE));
        consumer.subscribe(List.of(topic));
    }

    /** Offers the next batch of tasks, if one comes in time. A task that is declined goes back to the group. */
    public void offerNext(Duration wait, Predicate<LogEntry> take) {
        if (generation != clients.generation()) {
            throw ClusterException.passing("Kafka has dropped a broker, which may be the one that serves us", null);
        }
        clients.run("take a task", () -> {
            for (ConsumerRecord<String, byte[]> record : poll(wait)) {
                consumer.acknowledge(
                        record, take.test(LogEntry.of(record)) ? AcknowledgeType.ACCEPT : AcknowledgeType.RELEASE);
            }
            consumer.commitAsync();
        });
        Object before = fetches;
        fetches = countFetches();
        unanswered = fetches.equals(before) ? unanswered.plus(wait) : Duration.ZERO;
    }

    /** How long this seat has waited for tasks since Kafka last answered a fetch, even with none. */
    public Duration unanswered() {
        return unanswered;
    }

    /** A member that was given no partition sees empty polls, as an idle one does. Only this metric tells them apart. */
    private Object countFetches() {
        return consumer.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("fetch-total"))
                .map(metric -> metric.getValue().metricValue())
                .findAny()
                .orElseThrow();
    }

    /**
     * Kafka's poll fetches once. If that brings only the marker of a leader's commit, it sleeps out its time while tasks
     * lie waiting. So polls are short, and shortest right after a task, when a marker is most likely next.
     */
    private ConsumerRecords<String, byte[]> poll(Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        ConsumerRecords<String, byte[]> records;
        do {
            records = consumer.poll(Duration.ofMillis(pollMillis));
            pollMillis = records.isEmpty() ? Math.min(pollMillis + 1, MAX_POLL_MILLIS) : MIN_POLL_MILLIS;
        } while (records.isEmpty() && System.nanoTime() < deadline);
        return records;
    }

    @Override
    public void close() {
        clients.run("leave the pool", () -> consumer.close(Duration.ofSeconds(2)));
    }
}
