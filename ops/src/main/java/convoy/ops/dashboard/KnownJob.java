package convoy.ops.dashboard;

import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import java.util.List;
import java.util.stream.Stream;

/** A job's status and timeline at one moment. Pages stay encoded, since few are ever looked at. */
record KnownJob(JobStatus status, List<Page> pages) {
    /** {@code running} holds the attempts that had not ended when it was written. */
    record Page(byte[] encoded, int start, Tally tally, List<TimelinePage.Span> running) {
        static Page of(byte[] encoded) {
            TimelinePage page = Messages.decode(encoded, TimelinePage.class);
            return new Page(
                    encoded,
                    page.start(),
                    Tally.of(page),
                    page.spans().stream()
                            .filter(span -> span.outcome() == TimelinePage.Outcome.RUNNING)
                            .toList());
        }

        TimelinePage decode() {
            return Messages.decode(encoded, TimelinePage.class);
        }
    }

    Tally tally() {
        return pages.stream().map(Page::tally).reduce(Tally.NONE, Tally::plus);
    }

    /** Whether the page's unfinished attempts are still being waited for. */
    boolean isCurrent(Page page) {
        return status.phase() == JobStatus.Phase.RUNNING && page.start() >= status.starts();
    }

    Stream<TimelinePage.Span> running() {
        return pages.stream().filter(this::isCurrent).flatMap(page -> page.running().stream());
    }
}
