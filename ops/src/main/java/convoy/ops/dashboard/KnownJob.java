package convoy.ops.dashboard;

import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's status and timeline at one moment. Pages stay encoded, since few are ever looked at. */
record KnownJob(JobStatus status, List<Page> pages) {
    /** {@code running} holds the attempts that had not ended when it was written. */
    record Page(
            byte[] encoded,
            int start,
            Tally tally,
            List<TimelinePage.Span> running,
            TimelinePage.@Nullable Turn lastTurn) {
        static Page of(byte[] encoded) {
            TimelinePage page = Messages.decode(encoded, TimelinePage.class);
            return new Page(
                    encoded,
                    page.start(),
                    Tally.of(page),
                    page.spans().stream()
                            .filter(span -> span.outcome() == TimelinePage.Outcome.RUNNING)
                            .toList(),
                    page.turns().isEmpty()
                            ? null
                            : page.turns().get(page.turns().size() - 1));
        }

        TimelinePage decode() {
            return Messages.decode(encoded, TimelinePage.class);
        }
    }

    Tally tally() {
        return pages.stream().collect(Collectors.toMap(Page::start, Page::tally, Tally::plus)).values().stream()
                .reduce(Tally.NONE, Tally::withOtherStart);
    }

    JobState state() {
        return switch (status.phase()) {
            case QUEUED -> JobState.WAITING;
            case RUNNING -> needsWorkers() && running().findAny().isEmpty() ? JobState.WAITING : JobState.RUNNING;
            case SUCCEEDED -> JobState.SUCCEEDED;
            case FAILED -> JobState.FAILED;
            case CANCELLED -> JobState.CANCELLED;
        };
    }

    boolean isQueued() {
        return status.phase() == JobStatus.Phase.QUEUED;
    }

    private boolean needsWorkers() {
        boolean needs = false;
        for (Page page : pages) {
            if (isCurrent(page) && page.lastTurn() != null) {
                needs = page.lastTurn().workers();
            }
        }
        return needs;
    }

    /** Whether the page's unfinished attempts are still being waited for. */
    boolean isCurrent(Page page) {
        return status.phase() == JobStatus.Phase.RUNNING && page.start() >= status.starts();
    }

    Stream<TimelinePage.Span> running() {
        return pages.stream().filter(this::isCurrent).flatMap(page -> page.running().stream());
    }
}
