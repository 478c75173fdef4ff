package convoy.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CriticalPathTest {
    private double coordinator = 100;
    private final CriticalPath path = new CriticalPath(() -> coordinator);

    @Test
    void tasksOverlapEachOtherAndTheCuttingButNotAnEarlierRound() {
        coordinator += 1;
        double first = path.now();
        coordinator += 2;
        double second = path.now();
        path.waitFor(second, 1);
        path.waitFor(first, 5);
        assertThat(path.now()).isEqualTo(6);

        coordinator += 1;
        path.waitFor(path.now(), 3);
        path.waitFor(second, 4);
        assertThat(path.now()).isEqualTo(10);
    }
}
