package convoy.coordinator.service;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.TimelinePage.Turn;
import java.util.Collection;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final Timeline timeline = new Timeline(1, 0, 0);

    @Test
    void theWorkersTurnLastsFromTheFirstTaskAskedForToTheLastAnswered() {
        timeline.asked(10);
        timeline.asked(11);
        timeline.answered(20);
        timeline.answered(30);
        timeline.asked(40);

        assertThat(timeline.takeChanges().get(0).turns())
                .containsExactly(new Turn(10, true), new Turn(30, false), new Turn(40, true));
    }

    @Test
    void manyTurnsAreSpreadOverPagesInTheirOrder() {
        for (long millis = 0; millis < 200; millis += 2) {
            timeline.asked(millis);
            timeline.answered(millis + 1);
        }

        Collection<TimelinePage> pages = timeline.takeChanges().values();
        assertThat(pages).hasSize(4);
        assertThat(pages.stream().flatMap(page -> page.turns().stream()).map(Turn::millis))
                .isEqualTo(LongStream.range(0, 200).boxed().toList());
    }
}
