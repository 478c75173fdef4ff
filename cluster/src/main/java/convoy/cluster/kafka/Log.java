package convoy.cluster.kafka;

import org.apache.kafka.common.TopicPartition;

/** One partition of a topic. */
public record Log(String topic, int partition) {
    TopicPartition asKafka() {
        return new TopicPartition(topic, partition);
    }

    @Override
    public String toString() {
        return topic + "-" + partition;
    }
}
