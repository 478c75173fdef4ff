package convoy.coordinator.partition;

import convoy.common.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lets idle threads work ahead of one job's own. That one does whatever they have not begun, so they may be busy for
 * any time, as they are while there is code to generate.
 */
public final class Helpers {
    /** Few enough that a partition's compile does not wait long behind them in the same pool. */
    private static final int STEPS_AHEAD = 4;

    /** Leaves everything to the job's thread. */
    public static final Executor NONE = step -> {};

    private final Executor threads;
    private final DoubleAdder cpuSeconds = new DoubleAdder();

    /** The threads need {@linkplain Threads deep stacks}. */
    public Helpers(Executor threads) {
        this.threads = threads;
    }

    /** What the other threads have spent. */
    public double cpuSeconds() {
        return cpuSeconds.sum();
    }

    /** The receiver gets the results on this thread, in the order of the inputs. */
    <I, R> void map(List<I> inputs, Function<I, R> work, Consumer<R> receiver) throws InterruptedException {
        Thread owner = Thread.currentThread();
        Deque<FutureTask<R>> waiting = new ArrayDeque<>();
        try {
            for (I input : inputs) {
                FutureTask<R> step = new FutureTask<>(() -> measured(owner, work, input));
                waiting.add(step);
                threads.execute(step);
                if (waiting.size() > STEPS_AHEAD) {
                    receiver.accept(finish(waiting.remove()));
                }
            }
            while (!waiting.isEmpty()) {
                receiver.accept(finish(waiting.remove()));
            }
        } finally {
            waiting.forEach(step -> step.cancel(false));
        }
    }

    /** Running a step that another thread has begun does nothing. */
    private static <R> R finish(FutureTask<R> step) throws InterruptedException {
        step.run();
        return Threads.await(step);
    }

    private <I, R> R measured(Thread owner, Function<I, R> work, I input) {
        double start = Threads.cpuSeconds();
        R result = work.apply(input);
        if (!Thread.currentThread().equals(owner)) {
            cpuSeconds.add(Threads.cpuSeconds() - start);
        }
        return result;
    }
}
