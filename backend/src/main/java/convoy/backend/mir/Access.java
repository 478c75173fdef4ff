package convoy.backend.mir;

import convoy.common.llvm.ir.IrDetail;
import java.util.Collections;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a load or store.
 *
 * @param signed whether a load sign-extends; otherwise it fills with zeros
 * @param facts the source's alias metadata
 * @param position filled in once the code has its final shape
 * @param workItem set when a parallel loop is unrolled
 */
public record Access(
        int bytes,
        boolean signed,
        int alignment,
        String space,
        boolean isVolatile,
        Origin origin,
        IrDetail.@Nullable Access facts,
        @Nullable Position position,
        @Nullable WorkItem workItem) {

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
     * @param parallel whether it is declared independent of like accesses in other iterations of that loop
     */
    public record Position(Object base, long offset, OptionalLong stride, boolean valid, boolean parallel) {}

    /** One of the copies of a parallel loop's body. */
    public record WorkItem(Object loop, int copy) {}

    public Access(
            int bytes,
            boolean signed,
            int alignment,
            String space,
            boolean isVolatile,
            Origin origin,
            IrDetail.@Nullable Access facts) {
        this(bytes, signed, alignment, space, isVolatile, origin, facts, null, null);
    }

    public static Access plain(int bytes, int alignment, String space, Origin origin) {
        return new Access(bytes, false, alignment, space, false, origin, null);
    }

    public Access resized(int newBytes, boolean newSigned, int newAlignment) {
        return new Access(newBytes, newSigned, newAlignment, space, isVolatile, origin, facts, position, workItem);
    }

    public Access withoutFacts(Origin newOrigin) {
        return new Access(bytes, signed, alignment, space, isVolatile, newOrigin, null, position, workItem);
    }

    public Access withFacts(IrDetail.Access newFacts) {
        return new Access(bytes, signed, alignment, space, isVolatile, origin, newFacts, position, workItem);
    }

    public Access at(Position newPosition) {
        return new Access(bytes, signed, alignment, space, isVolatile, origin, facts, newPosition, workItem);
    }

    public Access in(@Nullable WorkItem item) {
        return new Access(bytes, signed, alignment, space, isVolatile, origin, facts, position, item);
    }

    /** Whether a block is a loop that declares this access independent of like ones in its other iterations. */
    public boolean isParallelIn(Block body) {
        return facts != null
                && body.successors.contains(body)
                && !Collections.disjoint(facts.groups(), body.end.parallelGroups);
    }
}
