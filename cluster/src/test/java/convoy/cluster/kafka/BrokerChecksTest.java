package convoy.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BrokerChecksTest {
    /** Kafka 4.1 has share groups as a preview, but cannot limit a fetch to a worker's free slots. */
    @Test
    void aBrokerOfKafka41IsTooOldEvenWithShareGroups() {
        assertThat(BrokerChecks.judge(27, 1)).get().asString().contains("older than Kafka 4.2");
        assertThat(BrokerChecks.judge(29, 0)).get().asString().contains("share.version=0");
        assertThat(BrokerChecks.judge(29, 1)).isEmpty();
    }
}
