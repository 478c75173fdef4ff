package convoy.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class ClientsTest {
    /** No client is made, so nothing connects to it. */
    private final Clients clients = new Clients(Endpoint.of("a.invalid:9092"));

    /** Fails as Kafka's admin client does when it is closed between two steps of a question. */
    private ClusterException failureAfter(Runnable meanwhile) {
        return assertThatExceptionOfType(ClusterException.class)
                .isThrownBy(() -> clients.call("look", () -> {
                    meanwhile.run();
                    throw new ExecutionException(
                            new IllegalStateException("Cannot accept new calls when AdminClient is closing."));
                }))
                .actual();
    }

    @Test
    void aQuestionCutShortByLeavingABrokerMayBeAskedAgain() {
        ClusterException failure = failureAfter(() -> clients.reconnect("b.invalid:9092"));
        assertThat(failure.isPassing()).isTrue();
        assertThat(failure).hasMessageContaining("a broker has just been dropped");
    }

    @Test
    void aQuestionToAClientThatItsOwnerClosedMayNot() {
        clients.reconnect("b.invalid:9092");
        assertThat(failureAfter(() -> {}).isPassing()).isFalse();
    }
}
