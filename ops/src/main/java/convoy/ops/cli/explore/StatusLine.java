package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.ops.cli.console.Console;
import java.util.concurrent.TimeUnit;

/** Shows a long command's state: in place on a terminal, and as a line now and then in a log. Thread-safe. */
final class StatusLine {
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private final Console console;
    private final boolean terminal = Boolean.getBoolean("convoy.terminal");
    private long logged = System.nanoTime();

    StatusLine(Console console) {
        this.console = console;
    }

    synchronized void show(String state) {
        console.report(state, 0, 0);
        if (!terminal && System.nanoTime() - logged > LOG_INTERVAL) {
            logged = System.nanoTime();
            console.print(new Diagnostic(Diagnostic.Severity.NOTE, state));
        }
    }
}
