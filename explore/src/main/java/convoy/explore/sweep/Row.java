package convoy.explore.sweep;

import convoy.common.measure.Outcome;
import convoy.explore.machine.Cost;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One program on one machine.
 *
 * @param cost null if the machine could not be read
 */
public record Row(
        String machine,
        Map<String, Integer> settings,
        @Nullable Cost cost,
        String program,
        Result result) {
    /** Either numbers, or the reason why there are none. */
    public sealed interface Result {
        String status();
    }

    /**
     * A run to the program's end.
     *
     * @param output a hash of all that the program wrote, and of its exit status
     * @param timed whether the program reads a clock
     */
    public record Ran(long cycles, int instructions, String output, boolean timed, Usage usage) implements Result {
        @Override
        public String status() {
            return "ok";
        }
    }

    public record Failed(Outcome.Stage stage, String reason) implements Result {
        @Override
        public String status() {
            return switch (stage) {
                case MACHINE -> "bad-machine";
                case COMPILE -> "compile-error";
                case RUN -> "run-error";
            };
        }
    }
}
