package convoy.ops.cli.console;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, Ctrl-C or a request to terminate stops some work, and the process waits for its last words. */
public final class Interruption implements AutoCloseable {
    /** Work that waits for input does not notice the request. */
    private static final long SECONDS_TO_STOP = 2;

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    public Interruption(Runnable stop) {
        hook = new Thread(() -> {
            stop.run();
            try {
                if (stopped.await(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                    closed.await();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Says that the work is over, and that only its report is left. */
    public void workEnded() {
        stopped.countDown();
    }

    @Override
    public void close() {
        stopped.countDown();
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and ends now.
        }
    }
}
