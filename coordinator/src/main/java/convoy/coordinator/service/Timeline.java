package convoy.coordinator.service;

import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.TimelinePage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Gathers a job's attempts, turns and cache look-ups into pages, for the leader's thread. */
final class Timeline {
    private static final int SPANS_PER_PAGE = 32;

    /** Where workers outrun the linker, each task begins a turn and ends it. */
    private static final int TURNS_PER_PAGE = 2 * SPANS_PER_PAGE;

    /** Room for two attempts at each of the most partitions that a job may have. Later ones go unrecorded. */
    private static final int MAX_PAGES = 320;

    private static final int MAX_TEXT = 400;

    private static final class Page {
        final int number;
        final Map<Long, TimelinePage.Span> byAttempt = new LinkedHashMap<>();
        final List<TimelinePage.Turn> turns = new ArrayList<>();
        int hits;
        int misses;

        Page(int number) {
            this.number = number;
        }
    }

    private final int start;
    private final long startedMillis;
    private final Map<Long, Page> pageOfAttempt = new HashMap<>();
    private final Set<Page> changed = new LinkedHashSet<>();
    private Page last;
    private int unanswered;

    /** The timeline of one start of a job, whose earlier starts have used {@code earlierPages}. */
    Timeline(int start, long startedMillis, int earlierPages) {
        this.start = start;
        this.startedMillis = startedMillis;
        last = new Page(earlierPages);
        changed.add(last);
    }

    /** How many pages the job has, with those of its earlier starts. */
    int pages() {
        return last.number + 1;
    }

    void lookedUp(boolean hit) {
        if (hit) {
            last.hits++;
        } else {
            last.misses++;
        }
        changed.add(last);
    }

    /** The job wants a task done. */
    void asked(long nowMillis) {
        if (unanswered++ == 0) {
            turn(new TimelinePage.Turn(nowMillis, true));
        }
    }

    /** A task that was {@link #asked} for is done, given up or no longer wanted. */
    void answered(long nowMillis) {
        if (--unanswered == 0) {
            turn(new TimelinePage.Turn(nowMillis, false));
        }
    }

    private void turn(TimelinePage.Turn turn) {
        if (last.turns.size() < TURNS_PER_PAGE || addPage()) {
            last.turns.add(turn);
            changed.add(last);
        }
    }

    private boolean addPage() {
        boolean room = pages() < MAX_PAGES;
        if (room) {
            last = new Page(pages());
        }
        return room;
    }

    /** Returns whether that is news. */
    boolean record(long attempt, TimelinePage.Span span) {
        if (!pageOfAttempt.containsKey(attempt) && last.byAttempt.size() >= SPANS_PER_PAGE && !addPage()) {
            return false;
        }
        Page page = pageOfAttempt.computeIfAbsent(attempt, id -> last);
        TimelinePage.Span clipped = new TimelinePage.Span(
                Messages.clip(span.label(), MAX_TEXT),
                Messages.clip(span.worker(), MAX_TEXT),
                span.startMillis(),
                span.endMillis(),
                span.outcome(),
                span.hedge(),
                Messages.clip(span.note(), MAX_TEXT));
        boolean news = !clipped.equals(page.byAttempt.put(attempt, clipped));
        if (news) {
            changed.add(page);
        }
        return news;
    }

    /** The pages that have changed since the last call, by number. */
    Map<Integer, TimelinePage> takeChanges() {
        Map<Integer, TimelinePage> pages = new TreeMap<>();
        for (Page page : changed) {
            pages.put(
                    page.number,
                    new TimelinePage(
                            start,
                            startedMillis,
                            page.hits,
                            page.misses,
                            List.copyOf(page.byAttempt.values()),
                            List.copyOf(page.turns)));
        }
        changed.clear();
        return pages;
    }
}
