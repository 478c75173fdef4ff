package convoy.explore.design;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.explore.machine.Buses;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DesignResultTest {
    private static final DesignPoint SMALL = withBuses(1, 4000);
    private static final DesignPoint MIDDLE = withBuses(3, 1000);
    private static final DesignPoint DOMINATED = withBuses(4, 1500);
    private static final DesignPoint LARGE = withBuses(8, 880);

    private static DesignPoint withBuses(int count, long cycles) {
        return Points.of(Points.DSP.edited(machine -> Buses.setCount(machine, count)), cycles, Map.of());
    }

    private static DesignResult result(Integer maxLuts, Long targetCycles) {
        return new DesignResult(new Goal(maxLuts, targetCycles), null, List.of(LARGE, DOMINATED, SMALL, MIDDLE), 4, 0);
    }

    @Test
    void withinLutsTheBestIsTheFastest() {
        assertThat(result(100_000, null).best()).contains(LARGE);
        assertThat(result(100_000, null).front()).containsExactly(SMALL, MIDDLE, LARGE);
        assertThat(result(LARGE.cost().luts() - 1, null).best()).contains(MIDDLE);
        assertThat(result(LARGE.cost().luts() - 1, null).front()).containsExactly(SMALL, MIDDLE);
    }

    @Test
    void withinCyclesTheBestIsTheSmallest() {
        assertThat(result(null, 4000L).best()).contains(SMALL);
        assertThat(result(null, 3999L).best()).contains(MIDDLE);
    }

    @Test
    void withoutALimitALittleSpeedIsNotWorthMuchArea() {
        assertThat(result(null, null).best()).contains(MIDDLE);
    }

    @Test
    void aMissedGoalNamesTheNearestMachine() {
        assertThat(result(10, null).best()).isEmpty();
        assertThat(result(10, null).front()).containsExactly(SMALL);
        assertThat(result(10, null).shortfall()).startsWith("no machine within 10 LUTs");
        assertThat(result(null, 500L).shortfall()).contains("at most 500 cycles", "the nearest takes 880");
        assertThat(result(MIDDLE.cost().luts(), 900L).shortfall()).contains("within", "the nearest takes 1,000");
    }
}
