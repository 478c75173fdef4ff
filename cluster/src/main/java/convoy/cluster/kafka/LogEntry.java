package convoy.cluster.kafka;

import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A record as read from a log. An empty value is the mark that deletes its key. */
public record LogEntry(Log log, long offset, String key, byte[] value) {
    static LogEntry of(ConsumerRecord<String, byte[]> record) {
        return new LogEntry(
                new Log(record.topic(), record.partition()),
                record.offset(),
                Objects.requireNonNullElse(record.key(), ""),
                Objects.requireNonNullElse(record.value(), new byte[0]));
    }

    public boolean isDeletion() {
        return value.length == 0;
    }
}
