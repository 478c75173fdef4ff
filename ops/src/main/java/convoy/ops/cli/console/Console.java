package convoy.ops.cli.console;

import convoy.common.job.Diagnostic;
import convoy.common.job.Progress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Standard error for a compile: diagnostics, and on a terminal a line of progress once a second has passed. */
public final class Console implements Progress, AutoCloseable {
    private static final long QUIET_MILLIS = 1000;
    private static final long REFRESH_MILLIS = 100;
    private static final String ERASE_LINE = "\r\033[K";
    private static final Pattern LABELLED = Pattern.compile("(?m)^\\S.*: (fatal error|error|warning|remark|note): ");

    private final PrintWriter errors;
    private final long started = System.nanoTime();
    private final @Nullable ScheduledExecutorService ticker;
    private String status = "";
    private boolean shown;

    public Console(PrintWriter errors) {
        // Java cannot tell whether standard error is a terminal; the launcher does.
        this(errors, Boolean.getBoolean("convoy.terminal"));
    }

    Console(PrintWriter errors, boolean terminal) {
        this.errors = errors;
        this.ticker = terminal ? Executors.newSingleThreadScheduledExecutor() : null;
        if (ticker != null) {
            var unused = ticker.scheduleAtFixedRate(this::draw, QUIET_MILLIS, REFRESH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Clang's messages carry their severity already. */
    public static String format(Diagnostic diagnostic) {
        String message = diagnostic.message();
        return LABELLED.matcher(message).find()
                ? message
                : "convoy: " + diagnostic.severity().name().toLowerCase(Locale.ROOT) + ": " + message;
    }

    public synchronized void print(Diagnostic diagnostic) {
        erase();
        errors.println(format(diagnostic));
        errors.flush();
    }

    @Override
    public synchronized void report(String step, int done, int total) {
        status = total == 0 ? step : step + " " + done + "/" + total;
    }

    synchronized void draw() {
        if (!status.isEmpty()) {
            errors.print(
                    ERASE_LINE + status + " (" + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started) + " s)");
            errors.flush();
            shown = true;
        }
    }

    private void erase() {
        if (shown) {
            errors.print(ERASE_LINE);
            errors.flush();
            shown = false;
        }
    }

    @Override
    public synchronized void close() {
        if (ticker != null) {
            ticker.shutdownNow();
        }
        status = "";
        erase();
    }
}
