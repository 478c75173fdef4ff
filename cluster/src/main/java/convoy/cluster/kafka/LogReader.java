package convoy.cluster.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;

/** Reads logs from chosen offsets, for one thread at a time. Records that were trimmed away are skipped. */
public final class LogReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);

    /**
     * A consumer always has a fetch waiting at the broker, and can ask for nothing else there until it returns. So the
     * more a reader jumps about, the shorter its fetches wait.
     */
    enum Mode {
        EAGER("read_uncommitted", 500, 1 << 20),
        COMMITTED("read_committed", 100, 1 << 20),
        CHUNKS("read_uncommitted", 1, 1 << 15);

        final String isolation;
        final int waitMillis;
        final int fetchBytes;

        Mode(String isolation, int waitMillis, int fetchBytes) {
            this.isolation = isolation;
            this.waitMillis = waitMillis;
            this.fetchBytes = fetchBytes;
        }
    }

    private final Clients clients;
    private final Mode mode;

    /** Where another consumer would have to go on. */
    private final Map<Log, Long> next = new HashMap<>();

    private KafkaConsumer<String, byte[]> consumer;
    private int generation;

    LogReader(Clients clients, Mode mode) {
        this.clients = clients;
        this.mode = mode;
        generation = clients.generation();
        consumer = connect(clients, mode);
    }

    private static KafkaConsumer<String, byte[]> connect(Clients clients, Mode mode) {
        return clients.consumer(Map.of(
                "isolation.level", mode.isolation,
                "fetch.max.wait.ms", mode.waitMillis,
                "max.partition.fetch.bytes", mode.fetchBytes,
                "auto.offset.reset", "earliest"));
    }

    private KafkaConsumer<String, byte[]> consumer() {
        int latest = clients.generation();
        if (generation != latest) {
            KafkaConsumer<String, byte[]> fresh = connect(clients, mode);
            close();
            consumer = fresh;
            generation = latest;
            follow(Map.copyOf(next));
        }
        return consumer;
    }

    /** From now on, polls return these logs' records from these offsets. */
    public void follow(Map<Log, Long> offsets) {
        next.clear();
        next.putAll(offsets);
        consumer.assign(offsets.keySet().stream().map(Log::asKafka).toList());
        offsets.forEach((log, offset) -> consumer.seek(log.asKafka(), offset));
    }

    public List<LogEntry> poll(Duration wait) {
        return clients.call("read", () -> {
            List<LogEntry> entries = new ArrayList<>();
            for (ConsumerRecord<String, byte[]> record : consumer().poll(wait)) {
                LogEntry entry = LogEntry.of(record);
                entries.add(entry);
                next.put(entry.log(), entry.offset() + 1);
            }
            return entries;
        });
    }

    /** The consumer answers from memory while the topic is there, so this adds no load. */
    boolean isMissing(Log log) {
        return clients.call(
                "look for " + log, () -> consumer().partitionsFor(log.topic()).isEmpty());
    }

    public long position(Log log) {
        return clients.call("read " + log, () -> consumer().position(log.asKafka()));
    }

    /** Where the records end that this reader may see now. An open transaction holds that back. */
    public long visibleEnd(Log log) {
        return clients.call(
                "look at " + log,
                () -> requireNonNull(
                        consumer().endOffsets(List.of(log.asKafka())).get(log.asKafka())));
    }

    /** Hands over the records from one offset up to another, and perhaps some later ones. Returns where it stopped. */
    public long scan(Log log, long from, long until, Consumer<LogEntry> each) {
        follow(Map.of(log, from));
        long reached = from;
        long lastProgress = System.nanoTime();
        while (reached < until) {
            poll(POLL).forEach(each);
            long position = position(log);
            if (position > reached) {
                lastProgress = System.nanoTime();
                reached = position;
            } else if (System.nanoTime() - lastProgress > 2 * Clients.PATIENCE.toNanos()) {
                throw clients.explain("read " + log, new org.apache.kafka.common.errors.TimeoutException());
            }
        }
        return reached;
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        } catch (KafkaException ignored) {
            // It holds no group membership or offsets, so nothing is lost.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
