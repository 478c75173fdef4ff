package convoy.ops.cli.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    private long seconds;

    @Test
    void theTimeLeftLeavesOutWhatCameFromTheCache() {
        ProgressBar bar = new ProgressBar(100, () -> TimeUnit.SECONDS.toNanos(seconds));
        IntStream.range(0, 48).forEach(row -> bar.advance(true, true));
        assertThat(bar.line()).endsWith("] 48/100");

        seconds = 3;
        bar.advance(true, false);
        bar.advance(false, false);
        assertThat(bar.line()).isEqualTo("[############............] 50/100, 1 failed, 75 s left");

        seconds = 600;
        assertThat(bar.line()).endsWith("4 h 10 min left");
    }
}
