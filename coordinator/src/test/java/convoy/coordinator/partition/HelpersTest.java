package convoy.coordinator.partition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HelpersTest {
    private static final List<Integer> NUMBERS = IntStream.range(0, 200).boxed().toList();

    private final ExecutorService pool = Threads.pool("helper", 3);

    @AfterEach
    void stop() {
        Threads.stop(pool);
    }

    @Test
    void eachStepRunsOnceAndArrivesInOrderWhoeverRunsIt() throws InterruptedException {
        for (Executor threads : List.<Executor>of(Helpers.NONE, Runnable::run, pool)) {
            AtomicInteger runs = new AtomicInteger();
            List<Integer> received = new ArrayList<>();
            new Helpers(threads)
                    .map(
                            NUMBERS,
                            number -> {
                                runs.incrementAndGet();
                                return number;
                            },
                            received::add);
            assertThat(received).isEqualTo(NUMBERS);
            assertThat(runs).hasValue(NUMBERS.size());
        }
    }

    @Test
    void theFirstFaultInOrderIsThrown() {
        List<Integer> received = new ArrayList<>();
        assertThatThrownBy(() -> new Helpers(pool).map(NUMBERS, HelpersTest::belowThree, received::add))
                .hasMessage("no 3");
        assertThat(received).containsExactly(0, 1, 2);
    }

    @Test
    void theJobsOwnTimeIsNotCountedTwice() throws InterruptedException {
        Helpers helpers = new Helpers(Helpers.NONE);
        helpers.map(NUMBERS, String::valueOf, text -> {});
        assertThat(helpers.cpuSeconds()).isZero();
    }

    private static int belowThree(int number) {
        if (number >= 3) {
            throw new ConvoyException("no " + number);
        }
        return number;
    }
}
