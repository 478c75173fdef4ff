package convoy.coordinator.partition;

import convoy.common.Threads;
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
        List<FutureTask<R>> steps = inputs.stream()
                .map(input -> new FutureTask<>(() -> measured(owner, work, input)))
                .toList();
        try {
            for (int next = 0, offered = 1; next < steps.size(); next++) {
                for (; offered < steps.size() && offered <= next + STEPS_AHEAD; offered++) {
                    threads.execute(steps.get(offered));
                }
                steps.get(next).run();
                receiver.accept(Threads.await(steps.get(next)));
            }
        } finally {
            steps.forEach(step -> step.cancel(false));
        }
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
