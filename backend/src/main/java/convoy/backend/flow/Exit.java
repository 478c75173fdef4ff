package convoy.backend.flow;

import convoy.backend.allocate.Superblock;
import org.jspecify.annotations.Nullable;

/**
 * A way out of a superblock.
 *
 * @param target the superblock that a jump or fall goes to
 * @param address the number of the jump's {@link CodeAddresses code address}, or -1
 * @param share the part of the superblock's runs that leave here
 * @param last whether the superblock ends here
 * @param frameSize what to add to the stack pointer once everything has been read from the frame
 */
public record Exit(Kind kind, @Nullable Superblock target, int address, double share, boolean last, long frameSize) {
    public enum Kind {
        /** Runs on into what follows, without a jump. */
        FALL,
        JUMP,
        CALL,
        RETURN
    }
}
