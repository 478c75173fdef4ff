package convoy.coordinator.service;

import convoy.common.ContentKey;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.Report;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.TimelinePage.Outcome;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.store.BlobRef;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which task goes to which pool when, and what follows when one fails. It does no I/O and belongs to the
 * leader's thread.
 */
final class Dispatcher {
    /** A bad task and bad luck have separate budgets, so that neither uses up the other's. */
    static final int MAX_CRASHES = 3;

    static final int MAX_LOSSES = 5;

    /** How long a result is remembered here, to bridge the time until the cache's index shows it. */
    static final Duration MEMORY = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int STRAGGLER_FACTOR = 3;
    private static final int MAX_DOUBLINGS = 5;

    /** A running task is let be for this long after its job is gone: its object is of use, and its child is warm. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** A task that has lain untaken this long may move to another lane. Workers tell of their hunger as often. */
    private static final Duration STRANDED = Duration.ofMillis(500);

    /** What a dispatcher asks of its leader. */
    interface Surroundings {
        void publish(Assignment assignment);

        void withdraw(Attempt attempt);

        boolean isLive(JobId job);

        /** Tells how an attempt stands that a job waits for, also if nothing has changed. */
        void record(JobId job, Attempt attempt, TimelinePage.Span span);
    }

    private record Recent(BlobRef parcel, long at) {}

    private final Deadlines deadlines;
    private final LongSupplier clock;
    private final Surroundings leader;
    private final MeterRegistry meters;
    private final Map<ContentKey, Demand> demands = new LinkedHashMap<>();
    private final Map<ContentKey, Recent> recent = new HashMap<>();
    private final Map<Share, Long> lastServed = new HashMap<>();
    private final SplittableRandom attemptIds =
            new SplittableRandom(UUID.randomUUID().getLeastSignificantBits());
    private long served;
    private boolean unheeded;
    private double millisPerByte;

    /** The clock tells the time in milliseconds. */
    Dispatcher(Deadlines deadlines, LongSupplier clock, Surroundings leader, MeterRegistry meters) {
        this.deadlines = deadlines;
        this.clock = clock;
        this.leader = leader;
        this.meters = meters;
    }

    void add(Claim claim) {
        Recent known = claim.afresh() ? null : recent.get(claim.key());
        if (known != null) {
            claim.outcome().complete(new Claim.Delivered(known.parcel(), null, true));
        } else {
            Demand demand = demands.computeIfAbsent(claim.key(), key -> new Demand());
            demand.claims.add(claim);
            demand.settled = false;
        }
    }

    /** Whether a task went untaken while none of ours was running, and no worker has been heard of since. */
    boolean isUnheeded() {
        return unheeded;
    }

    void hear(Report report) {
        unheeded = false;
        Attempt attempt = report.attempt();
        Demand demand = demands.computeIfAbsent(attempt.key(), key -> new Demand());
        Optional<Flight> flight = demand.flight(attempt);
        if (report instanceof Report.Running running) {
            if (demand.moved.contains(attempt.id())) {
                return;
            }
            // An unknown attempt is an earlier leader's, or one given up too soon. Either way it is worth waiting for.
            noteLife(demand, flight.orElseGet(() -> addFlight(demand, attempt)), running.worker());
            return;
        }
        flight.ifPresent(demand.flights::remove);
        if (report instanceof Report.Finished finished) {
            flight.ifPresent(ended -> {
                learnPace(demand, ended);
                record(demand, ended, Outcome.FINISHED, "");
            });
            demand.flights.stream()
                    .filter(Flight::isTaken)
                    .forEach(beaten -> record(demand, beaten, Outcome.WITHDRAWN, "another attempt finished first"));
            deliver(demand, finished);
        } else if (flight.isPresent() && report instanceof Report.Crashed crashed) {
            crash(demand, flight.get(), crashed.reason());
        } else if (flight.isPresent() && report instanceof Report.Abandoned abandoned) {
            lose(demand, flight.get(), abandoned.reason());
        }
    }

    /** Enforces the deadlines, and publishes as much as the pools' windows allow. */
    void advance(Fleet fleet) {
        long now = clock.getAsLong();
        recent.values().removeIf(result -> now - result.at() > MEMORY.toMillis());
        demands.values()
                .forEach(demand ->
                        demand.claims.removeIf(claim -> claim.outcome().isDone()));
        Load before = new Load(demands.values());
        for (Demand demand : demands.values()) {
            List.copyOf(demand.flights).forEach(flight -> watch(demand, flight, fleet, before, now));
        }
        demands.values().removeIf(demand -> demand.claims.isEmpty() && demand.flights.isEmpty());
        if (demands.isEmpty()) {
            lastServed.clear();
            unheeded = false;
        }
        Load load = new Load(demands.values());
        List<Pool> lanes = byPreference(fleet, load);
        // Idle slots first, whatever their pool; only then may tasks queue up behind busy ones.
        for (Pool lane : lanes) {
            int slots = fleet.slots(lane);
            fill(lane, Math.min(slots - load.running(lane), fleet.window(slots)), fleet, load);
        }
        lanes.forEach(lane -> fill(lane, fleet.window(fleet.slots(lane)), fleet, load));
        lanes.stream().filter(fleet.hungry()::contains).forEach(lane -> moveStranded(lane, fleet, load, now));
        hedge(fleet, load, now);
    }

    /** The leader was deaf for a while, which says nothing about the workers. */
    void excuseSilence() {
        long now = clock.getAsLong();
        demands.values().forEach(demand -> demand.flights.forEach(flight -> flight.heardAt = now));
    }

    /** The number of unpublished tasks of each share that has any. */
    Map<Share, Integer> backlog() {
        Map<Share, Integer> backlog = new HashMap<>();
        waiting().forEach(demand -> backlog.merge(Share.of(demand.best().job()), 1, Integer::sum));
        return backlog;
    }

    private Stream<Demand> waiting() {
        return demands.values().stream().filter(Demand::isWaiting);
    }

    private void noteLife(Demand demand, Flight flight, String worker) {
        flight.heardAt = clock.getAsLong();
        if (!flight.isTaken()) {
            flight.since = flight.heardAt;
        }
        flight.worker = worker;
        record(demand, flight, Outcome.RUNNING, "");
    }

    private void learnPace(Demand demand, Flight ended) {
        if (!demand.claims.isEmpty()) {
            double pace = (double) (clock.getAsLong() - ended.since)
                    / Math.max(1, demand.best().size());
            millisPerByte = millisPerByte == 0 ? pace : 0.9 * millisPerByte + 0.1 * pace;
        }
    }

    private void deliver(Demand demand, Report.Finished finished) {
        recent.put(finished.attempt().key(), new Recent(finished.parcel(), clock.getAsLong()));
        boolean shared = false;
        for (Claim claim : demand.claims) {
            shared |= claim.outcome().complete(new Claim.Delivered(finished.parcel(), finished.enclosed(), shared));
        }
        demand.claims.clear();
        demand.settled = true;
    }

    private void crash(Demand demand, Flight flight, String reason) {
        Attempt attempt = flight.attempt;
        record(demand, flight, Outcome.CRASHED, reason);
        note("crashed", attempt, reason);
        demand.minMemoryMiB = Math.max(demand.minMemoryMiB, attempt.pool().memoryMiB() + 1);
        if (++demand.crashes >= MAX_CRASHES) {
            demand.giveUp("gave up after " + MAX_CRASHES + " attempts: " + reason);
        }
    }

    private void lose(Demand demand, Flight flight, String reason) {
        if (demand.claims.isEmpty()) {
            return;
        }
        record(demand, flight, Outcome.LOST, reason);
        note("lost", flight.attempt, reason);
        if (++demand.losses >= MAX_LOSSES) {
            demand.giveUp("gave up after " + MAX_LOSSES + " workers were lost while compiling it; last, " + reason);
        }
    }

    private void watch(Demand demand, Flight flight, Fleet fleet, Load load, long now) {
        Pool pool = flight.attempt.pool();
        // A job that is live but has no claim may be linking still, after a change of leader.
        if (!demand.claims.isEmpty() || (!demand.settled && leader.isLive(flight.attempt.job()))) {
            flight.wantedAt = now;
        } else if (!flight.isTaken() || now - flight.wantedAt > GRACE.toMillis()) {
            demand.flights.remove(flight);
            leader.withdraw(flight.attempt);
            return;
        }
        if (flight.isTaken()) {
            if (now - flight.heardAt > deadlines.silence().toMillis()) {
                demand.flights.remove(flight);
                lose(demand, flight, "worker " + flight.worker + " fell silent");
            }
        } else if (fleet.slots(pool) == 0 && !fleet.pools().isEmpty()) {
            demand.flights.remove(flight);
        } else if (load.running(pool) >= fleet.slots(pool)) {
            // No slot is free, so the task is not overdue.
            flight.heardAt = now;
        } else if (now - flight.heardAt
                > deadlines.pickUp().toMillis() << Math.min(demand.missedPickUps, MAX_DOUBLINGS)) {
            // Other shards may be what keeps the pool busy, so the wait doubles and no budget is charged.
            demand.flights.remove(flight);
            demand.missedPickUps++;
            unheeded |= fleet.pools().keySet().stream().allMatch(any -> load.running(any) == 0);
            record(demand, flight, Outcome.UNTAKEN, "no worker took it");
            note("untaken", flight.attempt, "no worker took it");
        }
    }

    /** The least memory first. Among a pool's lanes, hungry ones go first, and then those with the most room. */
    private static List<Pool> byPreference(Fleet fleet, Load load) {
        return fleet.pools().keySet().stream()
                .sorted(Comparator.comparingInt(Pool::memoryMiB)
                        .thenComparing(lane -> !fleet.hungry().contains(lane))
                        .thenComparingInt(lane -> load.running(lane) + load.untaken(lane) - fleet.slots(lane)))
                .toList();
    }

    /** Gives a hungry lane, for which nothing unpublished is left, the tasks that wait behind busy workers elsewhere. */
    private void moveStranded(Pool hungry, Fleet fleet, Load load, long now) {
        int slots = fleet.slots(hungry);
        int room = Math.min(slots - load.running(hungry), fleet.window(slots));
        for (Demand demand : demands.values()) {
            if (load.untaken(hungry) >= room) {
                return;
            }
            if (demand.claims.isEmpty() || demand.flights.size() != 1) {
                continue;
            }
            Flight flight = demand.flights.get(0);
            Pool lane = flight.attempt.pool();
            if (!flight.isTaken()
                    && now - flight.since > STRANDED.toMillis()
                    && !fleet.hungry().contains(lane)
                    && lane.inLane(hungry.lane()).equals(hungry)) {
                demand.flights.remove(flight);
                demand.moved.add(flight.attempt.id());
                leader.withdraw(flight.attempt);
                meters.counter("convoy.tasks.moved").increment();
                publish(demand, hungry, null, load);
            }
        }
    }

    private void fill(Pool pool, int window, Fleet fleet, Load load) {
        Comparator<Claim> line = Comparator.<Claim>comparingLong(
                        claim -> -(long) claim.job().priority())
                .thenComparingInt(claim -> load.of(Share.of(claim.job())))
                .thenComparingLong(claim -> lastServed.getOrDefault(Share.of(claim.job()), 0L))
                .thenComparingLong(Claim::order)
                .thenComparingInt(claim -> -claim.size());
        while (load.untaken(pool) < window) {
            Optional<Demand> next =
                    waiting().filter(demand -> demand.fits(pool, fleet)).min(Comparator.comparing(Demand::best, line));
            if (next.isEmpty()) {
                return;
            }
            publish(next.get(), pool, null, load);
        }
    }

    private void hedge(Fleet fleet, Load load, long now) {
        for (Demand demand : demands.values()) {
            if (demand.hedged || demand.claims.isEmpty() || demand.flights.size() != 1) {
                continue;
            }
            Flight slow = demand.flights.get(0);
            double patience = Math.max(
                    (double) deadlines.hedge().toMillis(),
                    STRAGGLER_FACTOR * millisPerByte * demand.best().size());
            if (slow.isTaken() && now - slow.since > patience) {
                fleet.workers().stream()
                        .filter(worker -> !worker.id().equals(slow.worker) && load.hasIdleSlot(worker))
                        .map(WorkerInfo::pool)
                        .filter(pool -> load.untaken(pool) == 0 && demand.fits(pool, fleet))
                        .findFirst()
                        .ifPresent(pool -> {
                            demand.hedged = true;
                            note("hedged", slow.attempt, "worker " + slow.worker + " is slow");
                            publish(demand, pool, slow.worker, load);
                        });
            }
        }
    }

    private void publish(Demand demand, Pool pool, @Nullable String avoid, Load load) {
        Claim claim = demand.best();
        Attempt attempt =
                new Attempt(attemptIds.nextLong(), claim.key(), claim.job().id(), pool);
        Flight flight = addFlight(demand, attempt);
        flight.hedge = avoid != null;
        load.add(demand, flight);
        lastServed.put(Share.of(claim.job()), ++served);
        meters.counter("convoy.tasks.published").increment();
        leader.publish(new Assignment(
                attempt,
                claim.task(),
                claim.enclosed(),
                claim.inputs(),
                avoid,
                demand.crashes > 0,
                claim.intermediates().get()));
    }

    private Flight addFlight(Demand demand, Attempt attempt) {
        Flight flight = new Flight(attempt, clock.getAsLong());
        demand.flights.add(flight);
        return flight;
    }

    private void record(Demand demand, Flight flight, Outcome outcome, String note) {
        String worker = Objects.requireNonNullElse(flight.worker, "");
        long end = outcome == Outcome.RUNNING ? 0 : clock.getAsLong();
        for (Claim claim : demand.claims) {
            JobId job = claim.job().id();
            Outcome seen = outcome == Outcome.FINISHED && !job.equals(flight.attempt.job()) ? Outcome.SHARED : outcome;
            leader.record(
                    job,
                    flight.attempt,
                    new TimelinePage.Span(claim.label(), worker, flight.since, end, seen, flight.hedge, note));
        }
    }

    private void note(String cause, Attempt attempt, String reason) {
        meters.counter("convoy.tasks.retried", "cause", cause).increment();
        LOG.warn(
                "job {}: task {} {}: {}",
                attempt.job(),
                Messages.clip(attempt.key().hex(), 15),
                cause,
                reason);
    }
}
