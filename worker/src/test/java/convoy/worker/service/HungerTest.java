package convoy.worker.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HungerTest {
    private long nanos;
    private final Hunger hunger = new Hunger(() -> nanos);
    private final List<Boolean> told = new ArrayList<>();

    @Test
    void onlyAWorkerThatKafkaServesIsHungry() {
        poll(1000, true, Duration.ofMillis(200));
        assertThat(told).isEmpty();
        poll(1000, true, Duration.ZERO);
        poll(1000, true, Duration.ofMillis(400));
        assertThat(told).containsExactly(true);
        poll(1000, true, Duration.ofSeconds(3));
        assertThat(told).containsExactly(true, false);
    }

    @Test
    void changesAreToldTwiceASecondAtMost() {
        poll(1000, true, Duration.ZERO);
        poll(100, false, Duration.ZERO);
        assertThat(told).containsExactly(true);
        poll(500, false, Duration.ZERO);
        assertThat(told).containsExactly(true, false);
    }

    private void poll(long afterMillis, boolean hasFreeSlot, Duration unanswered) {
        nanos += Duration.ofMillis(afterMillis).toNanos();
        hunger.polled(hasFreeSlot, false, unanswered);
        hunger.tell(told::add);
    }
}
