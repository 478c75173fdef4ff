package convoy.common.profile;

/**
 * A function as its source has it, before any optimization.
 *
 * @param shape a hash of its control flow, which tells whether it has been edited in a way that matters to a profile
 * @param inLibrary whether it is of the C library, whose functions differ between machines and levels without being stale
 */
public record Origin(String function, int shape, boolean inLibrary) {
    /** A function of the program's own. */
    public Origin(String function, int shape) {
        this(function, shape, false);
    }
}
