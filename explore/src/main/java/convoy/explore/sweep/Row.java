package convoy.explore.sweep;

import convoy.common.measure.Outcome;
import convoy.explore.machine.Cost;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One program on one machine.
 *
 * @param cost null if the machine could not be read
 */
public record Row(Candidate candidate, @Nullable Cost cost, String program, Result result) {
    public String machine() {
        return candidate.name();
    }

    public Map<String, Integer> settings() {
        return candidate.settings();
    }

    /** Either numbers, or the reason why there are none. */
    public sealed interface Result {
        String status();
    }

    /**
     * A run to the program's end.
     *
     * @param output a hash of all that the program wrote, and of its exit status
     * @param timed whether the program reads a clock
     * @param reliefs all that was tried, the greatest gain first
     */
    public record Ran(long cycles, int instructions, String output, boolean timed, Usage usage, List<Relief> reliefs)
            implements Result {
        @Override
        public String status() {
            return "ok";
        }

        /** The resource of which more saved the most cycles, if any saved enough to count. */
        public Optional<Relief> bottleneck() {
            return reliefs.stream().findFirst().filter(Relief::helps);
        }

        /** The bottleneck with its gain, or why none is named. */
        public String verdict() {
            String tried = reliefs.stream().map(Relief::change).collect(Collectors.joining("; "));
            return bottleneck()
                    .map(Relief::describe)
                    .orElse(reliefs.isEmpty() ? "not tried" : "none found by " + tried);
        }

        /** Whether a run on another machine did the same work. */
        boolean accepts(String otherOutput) {
            return timed || output.equals(otherOutput);
        }
    }

    /** The sweep was stopped before this program had run, but after another had on the same machine. */
    public record Unfinished() implements Result {
        @Override
        public String status() {
            return "not-run";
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
