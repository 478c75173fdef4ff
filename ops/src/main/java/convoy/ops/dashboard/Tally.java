package convoy.ops.dashboard;

import convoy.common.cluster.message.TimelinePage;

/** What a page of a timeline adds to the dashboard's figures, or several pages do. */
record Tally(long hits, long misses, long crashed, long lost, long untaken, long hedged) {
    static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0);

    static Tally of(TimelinePage page) {
        return new Tally(
                page.hits(),
                page.misses(),
                count(page, TimelinePage.Outcome.CRASHED),
                count(page, TimelinePage.Outcome.LOST),
                count(page, TimelinePage.Outcome.UNTAKEN),
                page.spans().stream().filter(TimelinePage.Span::hedge).count());
    }

    private static long count(TimelinePage page, TimelinePage.Outcome outcome) {
        return page.spans().stream().filter(span -> span.outcome() == outcome).count();
    }

    Tally plus(Tally other) {
        return new Tally(
                hits + other.hits,
                misses + other.misses,
                crashed + other.crashed,
                lost + other.lost,
                untaken + other.untaken,
                hedged + other.hedged);
    }
}
