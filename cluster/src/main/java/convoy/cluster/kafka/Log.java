package convoy.cluster.kafka;

import org.apache.kafka.common.TopicPartition;

/** One partition of a topic. */
public record Log(String topic, int partition) {
    /** For writing only: the record's key chooses the partition. */
    static final int BY_KEY = -1;

    TopicPartition asKafka() {
        return new TopicPartition(topic, partition);
    }

    @Override
    public String toString() {
        return partition == BY_KEY ? topic : topic + "-" + partition;
    }
}
