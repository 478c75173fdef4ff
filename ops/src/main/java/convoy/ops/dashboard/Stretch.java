package convoy.ops.dashboard;

import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.TimelinePage.Outcome;
import convoy.common.cluster.message.TimelinePage.Span;
import convoy.common.cluster.message.TimelinePage.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A time in which a job did one thing. A job's stretches cover its life without gaps. */
record Stretch(Activity activity, long startMillis, long endMillis) {
    enum Activity {
        QUEUED,
        /** The coordinator's steps, reassembly among them. */
        LINKING,
        /** It had tasks, and no worker ran any of them. */
        WAITING,
        COMPILING,
        /** From the last news of a start that was broken off, to the next start. When it broke is not recorded. */
        INTERRUPTED
    }

    /** {@code pages} are the job's own, decoded. */
    static List<Stretch> of(KnownJob job, List<TimelinePage> pages, long now) {
        long end = job.status().hasEnded() ? job.status().updatedMillis() : now;
        NavigableMap<Integer, List<TimelinePage>> starts =
                pages.stream().collect(Collectors.groupingBy(TimelinePage::start, TreeMap::new, Collectors.toList()));
        Account account = new Account();
        // The time of submission is by the client's clock, which may be ahead.
        long firstStart = pages.isEmpty() ? end : pages.get(0).startedMillis();
        account.begin(Math.min(job.status().request().submittedMillis(), firstStart), Activity.QUEUED);
        starts.forEach((number, own) -> {
            List<TimelinePage> later = starts.tailMap(number, false).values().stream()
                    .flatMap(List::stream)
                    .toList();
            account.addStart(
                    own,
                    later.isEmpty() ? end : later.get(0).startedMillis(),
                    !later.isEmpty() || job.isQueued(),
                    spansOf(later).stream().map(Span::worker).collect(Collectors.toSet()));
        });
        return account.until(end);
    }

    private static List<Span> spansOf(List<TimelinePage> pages) {
        return pages.stream().flatMap(page -> page.spans().stream()).toList();
    }

    /** Lays the times in which workers ran over what the job did otherwise. */
    private static final class Account {
        private final NavigableMap<Long, Activity> otherwise = new TreeMap<>();
        private final Map<Long, Integer> changeInAttempts = new TreeMap<>();

        void begin(long millis, Activity activity) {
            otherwise.put(otherwise.isEmpty() ? millis : Math.max(millis, otherwise.lastKey()), activity);
        }

        /** {@code survivors} are the workers that a later start heard from, which therefore went on meanwhile. */
        void addStart(List<TimelinePage> pages, long end, boolean brokenOff, Set<String> survivors) {
            long started = pages.get(0).startedMillis();
            begin(started, Activity.LINKING);
            for (TimelinePage page : pages) {
                for (Turn turn : page.turns()) {
                    begin(turn.millis(), turn.workers() ? Activity.WAITING : Activity.LINKING);
                }
            }
            List<Span> spans = spansOf(pages);
            long lastNews = spans.stream()
                    .flatMapToLong(span -> LongStream.of(span.startMillis(), isOpen(span) ? 0 : span.endMillis()))
                    .reduce(otherwise.lastKey(), Math::max);
            boolean onlyWaited = otherwise.lastEntry().getValue() == Activity.WAITING
                    && spans.stream().noneMatch(Account::isOpen);
            if (brokenOff && !onlyWaited) {
                begin(lastNews, Activity.INTERRUPTED);
            }
            for (Span span : spans) {
                long openUntil = !brokenOff || survivors.contains(span.worker()) ? end : lastNews;
                // An attempt that is shared or inherited may have begun before this start.
                long from = Math.max(started, span.startMillis());
                long to = isOpen(span) ? openUntil : span.endMillis();
                if (span.outcome() != Outcome.UNTAKEN && from < to) {
                    changeInAttempts.merge(from, 1, Integer::sum);
                    changeInAttempts.merge(to, -1, Integer::sum);
                }
            }
        }

        private static boolean isOpen(Span span) {
            return span.outcome() == Outcome.RUNNING;
        }

        List<Stretch> until(long end) {
            NavigableSet<Long> moments = new TreeSet<>(otherwise.keySet());
            moments.addAll(changeInAttempts.keySet());
            List<Stretch> stretches = new ArrayList<>();
            Activity beneath = Activity.QUEUED;
            int attempts = 0;
            for (long moment : moments.headSet(end)) {
                beneath = otherwise.getOrDefault(moment, beneath);
                attempts += changeInAttempts.getOrDefault(moment, 0);
                Activity activity = attempts > 0 ? Activity.COMPILING : beneath;
                int last = stretches.size() - 1;
                if (last < 0 || stretches.get(last).activity() != activity) {
                    if (last >= 0) {
                        Stretch before = stretches.get(last);
                        stretches.set(last, new Stretch(before.activity(), before.startMillis(), moment));
                    }
                    stretches.add(new Stretch(activity, moment, end));
                }
            }
            return stretches;
        }
    }
}
