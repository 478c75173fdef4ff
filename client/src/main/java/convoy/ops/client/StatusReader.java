package convoy.ops.client;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.cluster.kafka.LogReader;
import convoy.cluster.kafka.Topic;
import convoy.common.ConvoyException;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.codec.CodecException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds out where jobs stand. The state topic knows those that a leader has seen, and the jobs topic the rest. The
 * jobs topic is read first: a request is trimmed only after its job's end is in the state, so no job can slip through.
 */
final class StatusReader implements AutoCloseable {
    private static final String UNSEEN = "no coordinator has seen the job yet";
    private static final String UNSEEN_CANCELLED = "it will be cancelled as soon as a coordinator sees it";
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration FIRST_CHECK = Duration.ofSeconds(1);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(4);

    /** A job that no coordinator has seen for longer than a change of leader takes has none. */
    private static final Duration NEGLECT = Duration.ofSeconds(15);

    /** A job's latest record, or why this release cannot read it. An earlier record must not pass for the latest. */
    private record Reading(@Nullable JobStatus status, String job, String reason) {
        static Reading of(JobStatus status) {
            return new Reading(status, "", "");
        }

        Problem problem() {
            return Problem.risk(
                    "job " + job + " was written by a later release (" + reason + ")",
                    "upgrade this client; the job is kept");
        }

        JobStatus orThrow() {
            if (status == null) {
                throw new ConvoyException(problem().toString());
            }
            return status;
        }
    }

    private final Kafka kafka;
    private final Map<Log, StateFeed> feeds = new ConcurrentHashMap<>();

    StatusReader(Kafka kafka) {
        this.kafka = kafka;
    }

    private static ConvoyException unknown(JobId id) {
        return new ConvoyException("this cluster has no job " + id + "; it may have expired");
    }

    /** Throws if there is no such job. */
    JobStatus get(JobId id) {
        return find(id).or(() -> {
                    kafka.leaveDroppedBrokers();
                    return find(id);
                })
                .orElseThrow(() -> unknown(id));
    }

    Optional<JobStatus> find(JobId id) {
        if (!kafka.hasShard(id.shard())) {
            return Optional.empty();
        }
        Predicate<String> wanted = id.toString()::equals;
        Map<String, Reading> found = readStates(id.shard(), id.stateOffset(), wanted);
        if (found.isEmpty()) {
            found = readRequests(id.shard(), wanted);
            found.putAll(readStates(id.shard(), id.stateOffset(), wanted));
        }
        return found.values().stream().findAny().map(Reading::orThrow);
    }

    static Optional<Problem> neglect(List<JobStatus> jobs) {
        long longAgo = System.currentTimeMillis() - NEGLECT.toMillis();
        return jobs.stream()
                .filter(job -> job.note().equals(UNSEEN) && job.request().submittedMillis() < longAgo)
                .findFirst()
                .map(job -> Problem.stopping(
                        "no coordinator takes the jobs of shard " + job.id().shard(),
                        "start 'convoy coordinator' with this namespace, or run 'convoy cluster doctor'"));
    }

    List<JobStatus> list(int shard, Consumer<Problem> unreadable) {
        Map<String, Reading> found = readRequests(shard, key -> true);
        found.putAll(readStates(shard, 0, key -> JobId.tryParse(key).isPresent()));
        found.values().stream()
                .filter(job -> job.status() == null)
                .map(Reading::problem)
                .forEach(unreadable);
        return found.values().stream()
                .filter(job -> job.status() != null)
                .map(Reading::orThrow)
                .toList();
    }

    JobStatus awaitEnd(JobId id, Consumer<JobStatus> observer) throws InterruptedException {
        if (!Outage.rideOut(id, () -> kafka.hasShard(id.shard()))) {
            throw unknown(id);
        }
        Log state = kafka.log(Topic.STATE, id.shard());
        String key = id.toString();
        // Of the past, only the last record counts: earlier ones may be those of an expired job with the same id.
        Map<String, Reading> past = new HashMap<>();
        long reached = Outage.rideOut(id, () -> {
            past.clear();
            return kafka.read(reader -> reader.scan(state, id.stateOffset(), reader.visibleEnd(state), entry -> {
                if (entry.key().equals(key)) {
                    apply(entry, past);
                }
            }));
        });
        JobStatus present =
                Optional.ofNullable(past.get(key)).map(Reading::orThrow).orElse(null);
        if (present != null) {
            observer.accept(present);
            if (present.hasEnded()) {
                return present;
            }
        }
        try (StateFeed.Subscription news = feed(state).subscribe(key, reached)) {
            return follow(id, news, present != null, observer);
        }
    }

    private JobStatus follow(JobId id, StateFeed.Subscription news, boolean seen, Consumer<JobStatus> observer)
            throws InterruptedException {
        boolean exists = seen;
        long nextCheck = System.nanoTime() + FIRST_CHECK.toNanos();
        while (true) {
            for (LogEntry entry : news.poll()) {
                Optional<JobStatus> status = readState(entry).map(Reading::orThrow);
                status.ifPresent(observer);
                if (status.filter(JobStatus::hasEnded).isPresent()) {
                    return status.get();
                }
                exists |= status.isPresent();
            }
            if (System.nanoTime() > nextCheck) {
                if (exists) {
                    Outage.rideOut(id, () -> kafka.end(kafka.log(Topic.STATE, id.shard())));
                } else {
                    observer.accept(Outage.rideOut(id, () -> get(id)));
                    exists = true;
                }
                nextCheck = System.nanoTime() + CHECK_INTERVAL.toNanos();
            }
        }
    }

    private StateFeed feed(Log state) {
        return feeds.computeIfAbsent(state, unused -> new StateFeed(() -> new Cursor(kafka.committedReader(), state)));
    }

    private record Cursor(LogReader reader, Log log) implements StateFeed.Cursor {
        @Override
        public void seek(long offset) {
            reader.follow(Map.of(log, offset));
        }

        @Override
        public List<LogEntry> poll() {
            return reader.poll(POLL);
        }

        @Override
        public void close() {
            reader.close();
        }
    }

    @Override
    public void close() {
        feeds.values().forEach(StateFeed::close);
    }

    private Map<String, Reading> readRequests(int shard, Predicate<String> wanted) {
        Map<String, Reading> found = new LinkedHashMap<>();
        scan(kafka.log(Topic.JOBS, shard), 0, wanted, entry -> {
            try {
                if (Messages.decode(entry.value(), JobRequest.class) instanceof JobRequest.Submit submit) {
                    found.putIfAbsent(entry.key(), Reading.of(JobStatus.queued(submit, UNSEEN)));
                } else {
                    found.computeIfPresent(
                            entry.key(),
                            (key, job) -> job.status() == null
                                    ? job
                                    : Reading.of(JobStatus.queued(job.orThrow().request(), UNSEEN_CANCELLED)));
                }
            } catch (CodecException e) {
                unreadable(entry, e).ifPresent(job -> found.putIfAbsent(entry.key(), job));
            }
        });
        return found;
    }

    /** Kept apart from the requests, since a deletion here may be older than a request with the same id. */
    private Map<String, Reading> readStates(int shard, long from, Predicate<String> wanted) {
        Map<String, Reading> found = new LinkedHashMap<>();
        scan(kafka.log(Topic.STATE, shard), from, wanted, entry -> apply(entry, found));
        return found;
    }

    private static void apply(LogEntry state, Map<String, Reading> jobs) {
        if (state.isDeletion()) {
            jobs.remove(state.key());
        } else {
            readState(state).ifPresent(status -> jobs.put(state.key(), status));
        }
    }

    private void scan(Log log, long from, Predicate<String> wanted, Consumer<LogEntry> each) {
        long start = Math.max(from, kafka.start(log));
        kafka.read(reader -> reader.scan(log, start, reader.visibleEnd(log), entry -> {
            if (wanted.test(entry.key())) {
                each.accept(entry);
            }
        }));
    }

    private static Optional<Reading> readState(LogEntry entry) {
        try {
            return Optional.of(Reading.of(Messages.decode(entry.value(), JobStatus.class)));
        } catch (CodecException e) {
            return unreadable(entry, e);
        }
    }

    /** Nothing for a malformed record, since setting that aside is the leader's business. */
    private static Optional<Reading> unreadable(LogEntry entry, CodecException failure) {
        return JobId.tryParse(entry.key())
                .filter(id -> failure.isFromLaterRelease())
                .map(id -> new Reading(null, id.toString(), String.valueOf(failure.getMessage())));
    }
}
