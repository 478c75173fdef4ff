package convoy.coordinator.service;

import convoy.cluster.ServiceThreads;
import convoy.cluster.child.JobStep;
import convoy.cluster.kafka.CacheIndex;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Topic;
import convoy.cluster.zookeeper.Candidacy;
import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Roster;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Problem;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands for every shard, and leads its fair part of them. */
public final class CoordinatorService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorService.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration BALANCE_INTERVAL = Duration.ofSeconds(5);

    private final Registry registry;
    private final Facilities facilities;
    private final Health health;
    private final Set<Integer> led = ConcurrentHashMap.newKeySet();
    private final List<Thread> seats = new CopyOnWriteArrayList<>();
    private final Thread growthWatcher;
    private final Thread probe;
    private volatile boolean reachesKafka = true;

    /** The caller keeps ownership of the connections and of the step. */
    public CoordinatorService(
            Kafka kafka, Registry registry, JobStep step, CoordinatorSettings settings, MeterRegistry meters)
            throws InterruptedException {
        this.registry = registry;
        Roster roster = registry.watchWorkers();
        facilities = new Facilities(kafka, new CacheIndex(kafka), roster, step, settings, meters);
        health = new Health(kafka);
        Gauge.builder("convoy.shards.led", led::size).register(meters);
        Gauge.builder("convoy.fleet.slots", () -> facilities.fleet().slots()).register(meters);
        probe = ServiceThreads.start("kafka-probe", () -> probe(kafka));
        addSeats(kafka.shards());
        growthWatcher = ServiceThreads.start("shard-watcher", this::watchGrowth);
    }

    private void addSeats(int shards) {
        while (seats.size() < shards) {
            int shard = seats.size();
            seats.add(ServiceThreads.start("shard-" + shard, () -> standFor(shard)));
        }
    }

    private void watchGrowth() throws InterruptedException {
        while (true) {
            Thread.sleep(PAUSE.toMillis());
            try {
                addSeats(facilities.kafka().refreshShards());
            } catch (ClusterException e) {
                LOG.debug("cannot count the shards now: {}", e.getMessage());
            }
        }
    }

    /** The shards whose jobs this process is running now. */
    public Set<Integer> shardsLed() {
        return Set.copyOf(led);
    }

    /** What is wrong with Kafka, and what holds up the shards that this process leads or fails to. */
    public List<Problem> problems() {
        return health.problems();
    }

    /** A leader with nothing to write would not notice by itself that no job can reach it. */
    private void probe(Kafka kafka) throws InterruptedException {
        while (true) {
            Thread.sleep(PAUSE.toMillis());
            try {
                kafka.ping();
                reachesKafka = true;
            } catch (ClusterException e) {
                reachesKafka = false;
            }
        }
    }

    /** The others leave a share of the shards to each coordinator in line, so only one that can lead may stand there. */
    private void awaitTopics(int shard) throws InterruptedException {
        Kafka kafka = facilities.kafka();
        while (true) {
            try {
                for (Topic topic : List.of(Topic.JOBS, Topic.JOB_BLOBS, Topic.RESULTS, Topic.STATE)) {
                    kafka.end(kafka.log(topic, shard));
                }
                return;
            } catch (ClusterException e) {
                Thread.sleep(PAUSE.toMillis());
                LOG.warn("not standing for shard {}: {}", shard, e.getMessage());
                cannotLead(shard, ": " + e.getMessage());
            }
        }
    }

    private void standFor(int shard) throws InterruptedException {
        while (true) {
            awaitTopics(shard);
            try (Candidacy candidacy =
                    registry.standFor(shard, facilities.settings().build())) {
                while (reachesKafka && !candidacy.awaitLeadership(PAUSE)) {
                    health.report(shard, Optional.empty());
                    LOG.trace("standing by for shard {}", shard);
                }
                if (reachesKafka && !hasTooMany(candidacy, led.size() + 1)) {
                    lead(shard, candidacy);
                }
                health.report(shard, Optional.empty());
            } catch (RuntimeException e) {
                if (Thread.interrupted()) {
                    return;
                } else if (e instanceof ClusterException) {
                    LOG.warn("gave up shard {}: {}", shard, e.getMessage());
                } else {
                    LOG.error("gave up shard {}", shard, e);
                }
                cannotLead(shard, e instanceof ClusterException ? ": " + e.getMessage() : "");
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void cannotLead(int shard, String why) {
        health.report(
                shard,
                Optional.of(Problem.stopping(
                        "the coordinator cannot lead shard " + shard + why,
                        "read its log, or run 'convoy cluster doctor'")));
    }

    private void lead(int shard, Candidacy candidacy) throws InterruptedException {
        try (Leader leader = new Leader(shard, facilities, health)) {
            leader.recover();
            led.add(shard);
            LOG.info("leading shard {}", shard);
            while (leader.runFor(BALANCE_INTERVAL, () -> reachesKafka && candidacy.isLeader())
                    && !handOver(shard, candidacy)) {
                LOG.trace("still leading shard {}", shard);
            }
            LOG.info("no longer leading shard {}", shard);
        } finally {
            led.remove(shard);
        }
    }

    /** One shard at a time, or every seat would see the same excess and all would leave. */
    private synchronized boolean handOver(int shard, Candidacy candidacy) {
        return hasTooMany(candidacy, led.size()) && led.remove(shard);
    }

    private boolean hasTooMany(Candidacy candidacy, int count) {
        return count > 1
                && (count - 1) * candidacy.candidates().orElse(1)
                        >= facilities.kafka().shards();
    }

    /** Unfinished jobs stay in Kafka for the next leader. */
    @Override
    public void close() {
        probe.interrupt();
        ServiceThreads.stop(growthWatcher);
        seats.forEach(Thread::interrupt);
        seats.forEach(seat -> ServiceThreads.await(seat, Duration.ofSeconds(10)));
        health.close();
        facilities.cache().close();
        facilities.roster().close();
    }
}
