package convoy.ops.cli.explore;

import java.util.function.LongSupplier;

/** The state of a sweep in a line, with the time left. Thread-safe. */
final class ProgressBar {
    private static final int WIDTH = 24;

    private final int total;
    private final LongSupplier nanoseconds;
    private final long started;
    private int done;
    private int measured;
    private int failed;

    ProgressBar(int total, LongSupplier nanoseconds) {
        this.total = total;
        this.nanoseconds = nanoseconds;
        this.started = nanoseconds.getAsLong();
    }

    /** A row that came from the cache says nothing of how long the rest will take. */
    synchronized void advance(boolean ran, boolean remembered) {
        done++;
        measured += remembered ? 0 : 1;
        failed += ran ? 0 : 1;
    }

    synchronized int remembered() {
        return done - measured;
    }

    synchronized String line() {
        int filled = (int) ((long) WIDTH * done / total);
        String line = "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + done + "/" + total;
        if (failed > 0) {
            line += ", " + failed + " failed";
        }
        if (measured > 0 && done < total) {
            double secondsEach = (nanoseconds.getAsLong() - started) / 1e9 / measured;
            line += ", " + duration((long) Math.ceil(secondsEach * (total - done))) + " left";
        }
        return line;
    }

    private static String duration(long seconds) {
        if (seconds < 100) {
            return seconds + " s";
        }
        long minutes = Math.round(seconds / 60.0);
        return minutes < 100 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
