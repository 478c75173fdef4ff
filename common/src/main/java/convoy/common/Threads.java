package convoy.common;

import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Threads for compiler work. LLVM and the backend recurse as deeply as the user's code nests. */
public final class Threads {
    private static final long STACK_BYTES = 256L << 20;

    private Threads() {}

    private static final class DeepThread extends Thread {
        DeepThread(String name, Runnable work) {
            super(null, work, name, STACK_BYTES);
            setDaemon(true);
        }
    }

    public static ExecutorService pool(String name, int threads) {
        return Executors.newFixedThreadPool(threads, work -> new DeepThread(name, work));
    }

    public static <T> Future<T> start(String name, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new DeepThread(name, task).start();
        return task;
    }

    /** Does the work on this thread if its stack is deep, otherwise on a new one, which is interrupted with this. */
    public static <T> T onDeepStack(String name, Callable<T> work) throws InterruptedException {
        FutureTask<T> task = new FutureTask<>(work);
        if (Thread.currentThread() instanceof DeepThread) {
            task.run();
        } else {
            new DeepThread(name, task).start();
        }
        try {
            return await(task);
        } finally {
            task.cancel(true);
        }
    }

    /** Waits for a result, and throws what the work threw. */
    public static <T> T await(Future<T> future) throws InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (cause instanceof Error error) {
                throw error;
            }
            if (cause instanceof InterruptedException interruption) {
                throw interruption;
            }
            throw new IllegalStateException(e);
        }
    }

    /** Stops a pool and waits for its running work: a process that exits while a thread is inside LLVM can crash. */
    public static void stop(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(1, TimeUnit.DAYS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The processor time that this thread has used. */
    public static double cpuSeconds() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
    }
}
