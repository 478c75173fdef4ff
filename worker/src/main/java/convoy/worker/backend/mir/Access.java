package convoy.worker.backend.mir;

import convoy.common.ir.IrDetail;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a load or store.
 *
 * @param signed whether a load sign-extends; otherwise it fills with zeros
 * @param facts the source's alias metadata
 * @param position filled in once the code has its final shape
 */
public record Access(
        int bytes,
        boolean signed,
        int alignment,
        String space,
        boolean isVolatile,
        Origin origin,
        IrDetail.@Nullable Access facts,
        @Nullable Position position) {

    /** Where a pointer comes from. {@code object} is compared by identity. */
    public record Origin(Kind kind, @Nullable Object object) {
        public static final Origin UNKNOWN = new Origin(Kind.UNKNOWN, null);

        public enum Kind {
            UNKNOWN,
            PARAMETER,
            GLOBAL,
            /** A variable that nothing writes. */
            READ_ONLY,
            /** A stack object, or what a {@code restrict} parameter points to. */
            LOCAL
        }
    }

    /**
     * The address as an offset from a base that is equal for equal addresses.
     *
     * @param stride what the base gains in each iteration of the innermost loop, if that is a constant
     * @param valid whether the address certainly lies in an object and is aligned
     */
    public record Position(Object base, long offset, OptionalLong stride, boolean valid) {}

    public static Access plain(int bytes, int alignment, String space, Origin origin) {
        return new Access(bytes, false, alignment, space, false, origin, null, null);
    }

    public Access resized(int newBytes, boolean newSigned, int newAlignment) {
        return new Access(newBytes, newSigned, newAlignment, space, isVolatile, origin, facts, position);
    }

    public Access withoutFacts(Origin newOrigin) {
        return new Access(bytes, signed, alignment, space, isVolatile, newOrigin, null, position);
    }

    public Access withFacts(IrDetail.Access newFacts) {
        return new Access(bytes, signed, alignment, space, isVolatile, origin, newFacts, position);
    }

    public Access at(Position newPosition) {
        return new Access(bytes, signed, alignment, space, isVolatile, origin, facts, newPosition);
    }
}
