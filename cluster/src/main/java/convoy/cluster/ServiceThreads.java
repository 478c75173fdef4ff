package convoy.cluster;

import java.time.Duration;

/** Starts and stops the services' threads. None of them keeps the process alive. */
public final class ServiceThreads {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    /** A thread's work, which ends quietly when the thread is interrupted. */
    @FunctionalInterface
    public interface Body {
        void run() throws InterruptedException;
    }

    private ServiceThreads() {}

    public static Thread start(String name, Body body) {
        Thread thread = new Thread(
                () -> {
                    try {
                        body.run();
                    } catch (InterruptedException stopped) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Interrupts the thread and waits for it, though not for ever. */
    public static void stop(Thread thread) {
        thread.interrupt();
        await(thread, STOP_PATIENCE);
    }

    public static void await(Thread thread, Duration patience) {
        try {
            thread.join(Math.max(1, patience.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
