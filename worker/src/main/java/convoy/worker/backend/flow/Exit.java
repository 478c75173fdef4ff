package convoy.worker.backend.flow;

import convoy.worker.backend.allocate.Region;
import org.jspecify.annotations.Nullable;

/**
 * A way out of a region.
 *
 * @param target the region that a jump or fall goes to
 * @param address the number of the jump's {@link CodeAddresses code address}, or -1
 * @param share the part of the region's runs that leave here
 * @param last whether the region ends here
 * @param frameSize what to add to the stack pointer once everything has been read from the frame
 */
public record Exit(Kind kind, @Nullable Region target, int address, double share, boolean last, long frameSize) {
    public enum Kind {
        /** Runs on into what follows, without a jump. */
        FALL,
        JUMP,
        CALL,
        RETURN
    }
}
