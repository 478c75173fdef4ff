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

    /**
     * Joins two starts of one job. Each looks the same tasks up, as far as it gets, and the later finds in the cache
     * what the earlier compiled. So a task counts once, and as a miss if either start missed it.
     */
    Tally withOtherStart(Tally other) {
        long tasks = Math.max(hits + misses, other.hits + other.misses);
        long missed = Math.max(misses, other.misses);
        Tally sum = plus(other);
        return new Tally(tasks - missed, missed, sum.crashed, sum.lost, sum.untaken, sum.hedged);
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
