package convoy.ops.cli.cluster;

import convoy.cluster.ServiceThreads;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.ops.client.ConvoyClient;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Shows one job's progress and warnings while waiting for it. */
final class JobWatcher {
    /** A reason to wait is worth a line of its own once it has lasted this long. */
    private static final Duration NOTICE = Duration.ofSeconds(5);

    private final Progress progress;
    private final Consumer<Diagnostic> warnings;
    private final Consumer<String> reasons;
    private final Set<Diagnostic> shown = ConcurrentHashMap.newKeySet();
    private volatile String reasonToWait = "";

    /** {@code reasons} hears once of each lasting reason why the job waits. */
    JobWatcher(Progress progress, Consumer<Diagnostic> warnings, Consumer<String> reasons) {
        this.reasons = reasons;
        this.progress = progress;
        this.warnings = warnings;
    }

    /** Tells of a reason to wait as of a warning. */
    static JobWatcher of(JobId id, Progress progress, Consumer<Diagnostic> warnings) {
        return new JobWatcher(
                progress,
                warnings,
                reason -> warnings.accept(
                        new Diagnostic(Diagnostic.Severity.NOTE, "job " + id + " is waiting: " + reason)));
    }

    JobResult await(ConvoyClient client, JobId id) throws InterruptedException {
        progress.report("queued", 0, 0);
        Thread notices = ServiceThreads.start("notices", this::explainLongWaits);
        try {
            JobResult result = client.await(id, this::show);
            List<Diagnostic> rest = result.diagnostics().stream()
                    .filter(diagnostic -> !shown.contains(diagnostic))
                    .toList();
            return result.withDiagnostics(rest);
        } finally {
            notices.interrupt();
        }
    }

    private void show(JobStatus status) {
        reasonToWait = status.hasEnded() ? "" : status.note();
        String step = status.step().isEmpty() ? status.phase().name().toLowerCase(Locale.ROOT) : status.step();
        progress.report(step, status.done(), status.total());
        status.warnings().forEach(this::showOnce);
    }

    private void explainLongWaits() throws InterruptedException {
        Set<String> told = new HashSet<>();
        while (true) {
            Thread.sleep(NOTICE.toMillis());
            String reason = reasonToWait;
            if (!reason.isEmpty() && told.add(reason)) {
                reasons.accept(reason);
            }
        }
    }

    private void showOnce(Diagnostic diagnostic) {
        if (shown.add(diagnostic)) {
            warnings.accept(diagnostic);
        }
    }
}
