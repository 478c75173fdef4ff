package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.ops.cli.console.Console;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Shows a long command's state: in place on a terminal, and as a line now and then in a log. Thread-safe. */
final class StatusLine implements AutoCloseable {
    private static final long FIRST_LOG_SECONDS = 2;
    private static final long LOG_INTERVAL_SECONDS = 10;

    private final Console console;
    private final ScheduledExecutorService logger = Executors.newSingleThreadScheduledExecutor();
    private String state = "";

    StatusLine(Console console) {
        this.console = console;
        // By the clock and not by the work, so that one long run is no silence.
        if (!Boolean.getBoolean("convoy.terminal")) {
            var unused =
                    logger.scheduleWithFixedDelay(this::log, FIRST_LOG_SECONDS, LOG_INTERVAL_SECONDS, TimeUnit.SECONDS);
        }
    }

    synchronized void show(String state) {
        if (!logger.isShutdown()) {
            this.state = state;
            console.report(state, 0, 0);
        }
    }

    private synchronized void log() {
        if (!state.isEmpty()) {
            console.print(new Diagnostic(Diagnostic.Severity.NOTE, state));
        }
    }

    @Override
    public synchronized void close() {
        show("");
        logger.shutdownNow();
    }
}
