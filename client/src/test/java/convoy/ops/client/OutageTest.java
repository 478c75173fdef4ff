package convoy.ops.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.message.JobId;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageTest {
    private static final JobId JOB = JobId.parse("0-0-0123456789abcdef");

    private int tries;

    private String failOnce(ClusterException failure) {
        if (++tries == 1) {
            throw failure;
        }
        return "answer";
    }

    @Test
    void aStepThatGotNoAnswerIsRepeated() {
        assertThat(Outage.rideOut(JOB, () -> failOnce(ClusterException.passing("No answer.", null))))
                .isEqualTo("answer");
    }

    @Test
    void aQuestionIsAskedAgainIfAnotherBrokerCanTakeOver() {
        assertThat(Outage.awaitFailover(() -> true, () -> failOnce(ClusterException.passing("No answer.", null))))
                .isEqualTo("answer");
    }

    @Test
    void aQuestionFailsAtOnceIfNoBrokerCan() {
        ClusterException failure = ClusterException.passing("No answer.", null);
        assertThatThrownBy(() -> Outage.awaitFailover(() -> false, () -> failOnce(failure)))
                .isSameAs(failure);
    }

    @Test
    void aRefusalIsFinal() {
        assertThatThrownBy(() -> Outage.rideOut(JOB, () -> failOnce(new ClusterException("refused"))))
                .hasMessage("refused");
    }

    @Test
    void aLongOutageSaysThatTheJobIsKept() {
        assertThatThrownBy(() -> Outage.rideOut(
                        Duration.ZERO, JOB, () -> failOnce(ClusterException.passing("No answer.", null))))
                .hasMessage("No answer. Job " + JOB + " is kept; wait for it again later.");
    }
}
