package convoy.ops.cli.cluster;

import static java.util.Objects.requireNonNull;

import convoy.cluster.Closing;
import convoy.common.BuildId;
import convoy.common.ConvoyException;
import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.JobId;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.store.DiskCache;
import convoy.coordinator.Coordinator;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Outage;
import convoy.ops.embedded.EmbeddedServers;
import convoy.ops.service.Services;
import convoy.worker.Worker;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a command's jobs on a cluster. If the process is told to stop, as by Ctrl-C, they are cancelled. Thread-safe. */
public final class ClusterSession implements AutoCloseable {
    @FunctionalInterface
    private interface Starter {
        Endpoint start(Deque<AutoCloseable> parts) throws InterruptedException;
    }

    private final Starter starter;
    private final QueueOptions queue;
    private final boolean temporary;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Set<JobId> unfinished = ConcurrentHashMap.newKeySet();
    private final Thread onSignal = new Thread(this::abort);
    private @Nullable ConvoyClient client;
    private volatile boolean answered;
    private volatile boolean aborted;

    private ClusterSession(Starter starter, QueueOptions queue, boolean temporary) {
        this.starter = starter;
        this.queue = queue;
        this.temporary = temporary;
    }

    static ClusterSession remote(Endpoint kafka, QueueOptions queue) {
        ClusterSession session = new ClusterSession(parts -> kafka, queue, false);
        session.connect(kafka);
        Runtime.getRuntime().addShutdownHook(session.onSignal);
        return session;
    }

    /** The steps run in this process, as in a local compile: there is no daemon to protect. */
    static ClusterSession embedded(Path cacheDirectory, int threads, QueueOptions queue) {
        Starter starter = parts -> {
            EmbeddedServers servers = EmbeddedServers.startTemporary();
            parts.push(servers);
            Services services = new Services(servers.kafka(), servers.zooKeeper(), new SimpleMeterRegistry());
            parts.push(services);
            String build = BuildId.current().hex();
            services.addCoordinator(new Coordinator()::run, CoordinatorSettings.of(build));
            services.addWorker(
                    new DiskCache(cacheDirectory), cache -> new Worker(cache)::run, WorkerSettings.of(build, threads));
            return servers.kafka();
        };
        ClusterSession session = new ClusterSession(starter, queue, true);
        Runtime.getRuntime().addShutdownHook(session.onSignal);
        return session;
    }

    /** For one of several jobs. The result holds all of its diagnostics, and {@code notes} hears why jobs wait. */
    public JobResult runQuietly(Job job, Progress progress, Consumer<Diagnostic> notes) throws InterruptedException {
        List<Diagnostic> all = new ArrayList<>();
        Consumer<String> reasons =
                reason -> notes.accept(new Diagnostic(Diagnostic.Severity.NOTE, "waiting for the cluster: " + reason));
        JobResult result = submitAndAwait(job, progress, id -> new JobWatcher(progress, all::add, reasons));
        all.addAll(result.diagnostics());
        return result.withDiagnostics(all);
    }

    /** Warnings that were handed over while the job ran are left out of its result. */
    public JobResult run(Job job, Progress progress, Consumer<Diagnostic> warnings) throws InterruptedException {
        return submitAndAwait(job, progress, id -> JobWatcher.of(id, progress, warnings));
    }

    private JobResult submitAndAwait(Job job, Progress progress, Function<JobId, JobWatcher> watcher)
            throws InterruptedException {
        ConvoyClient connected = client(progress);
        progress.report("submit", 0, 0);
        // A cluster that has never answered is more likely wrong than restarting.
        JobId id = (answered ? Outage.rideOut(() -> submit(connected, job)) : submit(connected, job))
                .orElseThrow(InterruptedException::new);
        JobResult result = watcher.apply(id).await(connected, id);
        unfinished.remove(id);
        return result;
    }

    private synchronized ConvoyClient client(Progress progress) throws InterruptedException {
        if (client != null) {
            return client;
        }
        progress.report("start the cluster", 0, 0);
        return connect(starter.start(parts));
    }

    private synchronized ConvoyClient connect(Endpoint kafka) {
        client = ConvoyClient.connect(kafka);
        parts.push(client);
        return client;
    }

    /** Synchronized, so that a signal cannot fall between a submission and the note of it. Empty after a signal. */
    private synchronized Optional<JobId> submit(ConvoyClient connected, Job job) {
        if (aborted) {
            return Optional.empty();
        }
        JobId id = connected.submit(job, queue.submission(job));
        unfinished.add(id);
        answered = true;
        return Optional.of(id);
    }

    private void abort() {
        // At once, or each thread that is about to submit would first wait out an outage.
        aborted = true;
        synchronized (this) {
            if (temporary) {
                Closing.all(parts);
            } else {
                cancelUnfinished();
            }
        }
    }

    private void cancelUnfinished() {
        for (JobId id : List.copyOf(unfinished)) {
            try {
                requireNonNull(client).cancel(id);
                unfinished.remove(id);
            } catch (ClusterException e) {
                // All others would fail as slowly.
                warnOfJobs(List.copyOf(unfinished), e);
                return;
            } catch (ConvoyException e) {
                warnOfJobs(List.of(id), e);
            }
        }
    }

    private static void warnOfJobs(List<JobId> ids, ConvoyException cause) {
        ids.forEach(
                id -> System.err.println("convoy: warning: job " + id + " was not cancelled: " + cause.getMessage()));
    }

    @Override
    public synchronized void close() {
        Closing.all(parts);
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException ignored) {
            // The process is ending already.
        }
    }
}
