package convoy.worker.service;

import convoy.cluster.kafka.Kafka;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.Pool;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out why a worker cannot get tasks, and restores its queue if that was deleted. Only a starving worker inspects
 * Kafka, so a healthy fleet adds no load. The thread that takes tasks tells it the news, and any thread may ask.
 */
final class Starvation {
    private static final Logger LOG = LoggerFactory.getLogger(Starvation.class);

    /** An idle member's fetch is answered twice a second. */
    static final Duration SUSPICIOUS = Duration.ofSeconds(2);

    /** With Kafka's default heartbeat of 5 s, a new member needs several of them to get its partitions. */
    private static final Duration CERTAIN = Duration.ofSeconds(30);

    private static final Duration INSPECTION_INTERVAL = Duration.ofSeconds(5);
    private static final String REMEDY = "run 'convoy cluster doctor' as Kafka's administrator";
    private static final Problem UNSERVED =
            Problem.stopping("Kafka's share group does not serve this worker, so it gets no task", REMEDY);

    private final Kafka kafka;
    private final Pool pool;
    private volatile List<Problem> problems = List.of();
    private long nextInspection = System.nanoTime();

    Starvation(Kafka kafka, Pool pool) {
        this.pool = pool;
        this.kafka = kafka;
    }

    List<Problem> problems() {
        return problems;
    }

    /** {@code unanswered} is how long the worker has asked for tasks without hearing even that there are none. */
    void polled(Duration unanswered) {
        if (unanswered.isZero()) {
            announce(List.of());
        } else if (unanswered.compareTo(SUSPICIOUS) > 0) {
            inspect(Optional.of(UNSERVED).filter(problem -> unanswered.compareTo(CERTAIN) > 0));
        }
    }

    void failed(ClusterException failure) {
        inspect(Optional.of(Problem.stopping(String.valueOf(failure.getMessage()), REMEDY)));
    }

    private void inspect(Optional<Problem> symptom) {
        if (System.nanoTime() - nextInspection >= 0) {
            List<Problem> causes;
            try {
                kafka.restorePool(pool);
                causes = kafka.problems().stream().filter(Problem::stopsWork).toList();
            } catch (ClusterException e) {
                causes = List.of(Kafka.outage(e));
            }
            announce(causes.isEmpty() ? symptom.stream().toList() : causes);
            nextInspection = System.nanoTime() + INSPECTION_INTERVAL.toNanos();
        }
    }

    private void announce(List<Problem> found) {
        found.stream().filter(problem -> !problems.contains(problem)).forEach(problem -> LOG.warn("{}", problem));
        problems = found;
    }
}
