package convoy.common.profile;

/**
 * A function as its source has it, before any optimization.
 *
 * @param shape a hash of its control flow, which tells whether it has been edited in a way that matters to a profile
 */
public record Origin(String function, int shape) {}
