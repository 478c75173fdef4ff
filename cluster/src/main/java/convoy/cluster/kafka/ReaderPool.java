package convoy.cluster.kafka;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a few idle readers, because a new one spends longer on connecting than on reading. */
final class ReaderPool implements AutoCloseable {
    private static final int MAX_IDLE = 8;

    private final Supplier<LogReader> factory;
    private final Deque<LogReader> idle = new ArrayDeque<>();
    private boolean closed;

    ReaderPool(Supplier<LogReader> factory) {
        this.factory = factory;
    }

    <T> T lend(Function<LogReader, T> use) {
        LogReader kept = take();
        LogReader reader = kept != null ? kept : factory.get();
        boolean returned = false;
        try {
            T result = use.apply(reader);
            returned = keep(reader);
            return result;
        } finally {
            if (!returned) {
                reader.close();
            }
        }
    }

    private synchronized @Nullable LogReader take() {
        return idle.pollFirst();
    }

    private synchronized boolean keep(LogReader reader) {
        return !closed && idle.size() < MAX_IDLE && idle.offerFirst(reader);
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(LogReader::close);
        idle.clear();
    }
}
