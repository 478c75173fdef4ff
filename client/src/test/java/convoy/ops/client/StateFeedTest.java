package convoy.ops.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.common.cluster.ClusterException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StateFeedTest {
    private static final Log STATE = new Log("state", 0);

    /** The keys of the records, by offset. */
    private final List<String> log = new CopyOnWriteArrayList<>();

    private final List<OneByOne> cursors = new CopyOnWriteArrayList<>();
    private final StateFeed feed = new StateFeed(OneByOne::new);
    private Runnable duringPoll = () -> {};

    private final class OneByOne implements StateFeed.Cursor {
        int next = -1;
        boolean closed;

        OneByOne() {
            cursors.add(this);
        }

        @Override
        public void seek(long offset) {
            next = (int) offset;
        }

        @Override
        public List<LogEntry> poll() {
            Runnable once = duringPoll;
            duringPoll = () -> {};
            once.run();
            return next < log.size() ? List.of(new LogEntry(STATE, next, log.get(next++), new byte[1])) : List.of();
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    private List<Long> drain(StateFeed.Subscription subscription) throws InterruptedException {
        List<Long> offsets = new ArrayList<>();
        for (int poll = 0; poll <= log.size(); poll++) {
            subscription.poll().forEach(entry -> offsets.add(entry.offset()));
        }
        return offsets;
    }

    @Test
    void waitersShareOneReader() throws InterruptedException {
        log.addAll(List.of("a", "a", "b", "c", "a", "b"));
        StateFeed.Subscription a = feed.subscribe("a", 1);
        StateFeed.Subscription b = feed.subscribe("b", 1);

        assertThat(drain(a)).containsExactly(1L, 4L);
        assertThat(drain(b)).containsExactly(2L, 5L);
        assertThat(cursors).hasSize(1);
    }

    @Test
    void aLateWaiterMissesNothing() throws InterruptedException {
        log.addAll(List.of("b", "a", "b", "b"));
        StateFeed.Subscription a = feed.subscribe("a", 2);
        List<StateFeed.Subscription> late = new ArrayList<>();
        duringPoll = () -> late.add(feed.subscribe("b", 0));

        assertThat(a.poll()).isEmpty();
        assertThat(drain(late.get(0))).containsExactly(0L, 2L, 3L);
        assertThat(drain(feed.subscribe("b", 3))).containsExactly(3L);
        assertThat(drain(late.get(0))).as("a second time").isEmpty();
        assertThat(drain(a)).as("from before its offset").isEmpty();
    }

    @Test
    void aTopicThatIsMadeAgainIsReadFromItsStart() throws InterruptedException {
        log.addAll(List.of("b", "b"));
        StateFeed.Subscription a = feed.subscribe("a", 2);
        assertThat(a.poll()).isEmpty();

        log.clear();
        log.add("a");
        cursors.get(0).seek(0);

        assertThat(drain(a)).containsExactly(0L);
    }

    @Test
    void whatWasWrittenWhileNobodyWaitedIsNotRead() throws InterruptedException {
        log.addAll(List.of("a", "a", "a"));
        feed.subscribe("b", 0).close();

        assertThat(feed.subscribe("a", 2).poll()).extracting(LogEntry::offset).containsExactly(2L);
    }

    @Test
    void aWaiterThatFailsLeavesTheOthersTheirRecords() throws InterruptedException {
        log.addAll(List.of("b", "b"));
        StateFeed.Subscription a = feed.subscribe("a", 0);
        StateFeed.Subscription b = feed.subscribe("b", 0);
        assertThat(a.poll()).isEmpty();
        duringPoll = () -> {
            throw new ClusterException("interrupted");
        };

        assertThatThrownBy(a::poll).hasMessage("interrupted");
        assertThat(drain(b)).containsExactly(0L, 1L);
        assertThat(cursors).extracting(cursor -> cursor.closed).containsExactly(true, false);
    }

    @Test
    void closingDuringAPollClosesTheReaderAndEndsTheWait() throws InterruptedException {
        StateFeed.Subscription a = feed.subscribe("a", 0);
        duringPoll = feed::close;

        assertThat(a.poll()).isEmpty();
        assertThat(cursors).extracting(cursor -> cursor.closed).containsExactly(true);
        assertThatThrownBy(a::poll).hasMessageContaining("closed");
    }

    @Test
    void eachOfManyThreadsGetsItsRecord() throws Exception {
        List<Callable<String>> waiters = IntStream.range(0, 200)
                .<Callable<String>>mapToObj(number -> () -> {
                    long from = log.size();
                    log.add("job" + number);
                    try (StateFeed.Subscription own = feed.subscribe("job" + number, from)) {
                        List<LogEntry> entries = List.of();
                        while (entries.isEmpty()) {
                            entries = own.poll();
                        }
                        return entries.get(0).key();
                    }
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Future<String>> results = threads.invokeAll(waiters);
        threads.shutdown();

        for (int number = 0; number < results.size(); number++) {
            assertThat(results.get(number).get()).isEqualTo("job" + number);
        }
        assertThat(cursors).hasSize(1);
    }
}
