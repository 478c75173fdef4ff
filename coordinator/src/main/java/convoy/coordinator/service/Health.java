package convoy.coordinator.service;

import convoy.cluster.ServiceThreads;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.zookeeper.Staffing;
import convoy.common.cluster.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps a coordinator's jobs from running. It inspects Kafka on a thread of its own, so no leader waits for that. */
final class Health implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    /** A leader cannot see the tasks of other shards, which may be all that is in the way. */
    private static final Problem PASSED_OVER = Problem.risk(
            "no worker has taken a task of this shard for a while",
            "add workers if all are busy, or run 'convoy cluster doctor'");

    private final Map<Integer, Problem> ofShards = new ConcurrentSkipListMap<>();
    private volatile List<Problem> ofKafka = List.of();
    private final Thread inspector;

    Health(Kafka kafka) {
        inspector = ServiceThreads.start("health", () -> inspect(kafka));
    }

    private void inspect(Kafka kafka) throws InterruptedException {
        while (true) {
            // Not at once: brokers learn of new topics one after another.
            Thread.sleep(INTERVAL.toMillis());
            List<Problem> found = kafka.problems();
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            found.stream().filter(problem -> !ofKafka.contains(problem)).forEach(problem -> LOG.warn("{}", problem));
            ofKafka = found;
        }
    }

    List<Problem> problems() {
        return Stream.concat(ofKafka.stream(), ofShards.values().stream())
                .distinct()
                .toList();
    }

    /** The best explanation for tasks that lie untaken while workers seem free. */
    Problem whyUntaken(int shards) {
        return ofKafka.stream()
                .filter(Problem::stopsWork)
                .findFirst()
                .orElse(shards == 1 ? Staffing.IDLE_WORKERS : PASSED_OVER);
    }

    void report(int shard, Optional<Problem> problem) {
        problem.ifPresentOrElse(present -> ofShards.put(shard, present), () -> ofShards.remove(shard));
    }

    @Override
    public void close() {
        ServiceThreads.stop(inspector);
    }
}
