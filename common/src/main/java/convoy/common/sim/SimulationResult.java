package convoy.common.sim;

import org.jspecify.annotations.Nullable;

/**
 * A run that reached the end of its program.
 *
 * @param exitStatus the value of the program's {@code __exit_status}, or 0 if it has none
 * @param profile present if it was asked for
 */
public record SimulationResult(
        long cycles, int exitStatus, @Nullable Profile profile) {}
