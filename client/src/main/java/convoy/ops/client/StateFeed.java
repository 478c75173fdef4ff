package convoy.ops.client;

import convoy.cluster.kafka.LogEntry;
import convoy.common.cluster.ClusterException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard's state once for all who wait for a job there. With a reader each, the load on Kafka would grow with
 * the square of their number. It has no thread: the waiters take turns at reading, so an idle client costs nothing.
 */
final class StateFeed implements AutoCloseable {
    /** A place in the state, for one thread at a time. */
    interface Cursor extends AutoCloseable {
        void seek(long offset);

        /** Waits for a moment at most. */
        List<LogEntry> poll();

        @Override
        void close();
    }

    private final Supplier<Cursor> connect;
    private final List<Subscription> subscriptions = new ArrayList<>();

    /** Null while it is lent to the waiter whose turn it is, and until one needs it. */
    private @Nullable Cursor idle;

    private boolean reading;
    private long turns;
    private boolean closed;

    /** Where the records begin that have not been handed out, and whether the cursor has yet to go there. */
    private long position;

    private boolean mustSeek;

    StateFeed(Supplier<Cursor> connect) {
        this.connect = connect;
    }

    /** The records with this key from an offset on. */
    synchronized Subscription subscribe(String key, long from) {
        if (subscriptions.isEmpty() || from < position) {
            position = from;
            mustSeek = true;
        }
        Subscription subscription = new Subscription(key, from);
        subscriptions.add(subscription);
        return subscription;
    }

    /** One waiter's records. Each comes once, even if the feed goes back for another waiter. */
    final class Subscription implements AutoCloseable {
        private final String key;
        private final List<LogEntry> arrived = new ArrayList<>();
        private long next;

        private Subscription(String key, long from) {
            this.key = key;
            next = from;
        }

        private void offer(LogEntry entry) {
            if (entry.offset() >= next && entry.key().equals(key)) {
                arrived.add(entry);
                next = entry.offset() + 1;
            }
        }

        /** Returns after a moment, with or without records. */
        List<LogEntry> poll() throws InterruptedException {
            if (awaitTurn()) {
                read();
            }
            synchronized (StateFeed.this) {
                List<LogEntry> entries = List.copyOf(arrived);
                arrived.clear();
                return entries;
            }
        }

        private boolean awaitTurn() throws InterruptedException {
            synchronized (StateFeed.this) {
                for (long turn = turns; reading && turn == turns && arrived.isEmpty(); ) {
                    StateFeed.this.wait();
                }
                if (closed) {
                    throw new ClusterException("the client has been closed");
                }
                boolean mine = !reading && arrived.isEmpty();
                reading |= mine;
                return mine;
            }
        }

        @Override
        public void close() {
            synchronized (StateFeed.this) {
                subscriptions.remove(this);
            }
        }
    }

    private void read() {
        Cursor cursor;
        long seekTo;
        synchronized (this) {
            cursor = idle;
            seekTo = mustSeek || cursor == null ? position : -1;
            idle = null;
            mustSeek = false;
        }
        try {
            cursor = cursor != null ? cursor : connect.get();
            if (seekTo >= 0) {
                cursor.seek(seekTo);
            }
            if (handOut(cursor.poll(), cursor)) {
                cursor = null;
            }
        } finally {
            endTurn();
            // After a failure, the next waiter starts afresh from the position.
            if (cursor != null) {
                cursor.close();
            }
        }
    }

    /** Returns whether it keeps the cursor. */
    private synchronized boolean handOut(List<LogEntry> entries, Cursor cursor) {
        // A waiter who has joined meanwhile may need earlier records first.
        for (LogEntry entry : mustSeek ? List.<LogEntry>of() : entries) {
            if (entry.offset() < position) {
                // The topic has been deleted and made again.
                subscriptions.forEach(each -> each.next = 0);
            }
            position = entry.offset() + 1;
            subscriptions.forEach(each -> each.offer(entry));
        }
        idle = closed ? null : cursor;
        return !closed;
    }

    private synchronized void endTurn() {
        reading = false;
        turns++;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (idle != null) {
            idle.close();
            idle = null;
        }
    }
}
