package convoy.common.debug;

import java.util.List;

/**
 * A type of C or C++. Types name each other by their position in their {@link DebugUnit}.
 *
 * @param name for a qualified type, the qualifier
 * @param size in bytes; of an array, its number of elements, or {@link #NONE} if that is not constant
 * @param target what it points to, holds, returns or stands for; {@link #NONE} means {@code void}
 * @param members of a struct or union; the constants of an enumeration; the parameters of a function; of an array of
 *     variable length, the local that holds the length, by its name
 */
public record SourceType(Kind kind, String name, long size, int target, List<Member> members) {
    public static final int NONE = -1;

    public enum Kind {
        SIGNED,
        UNSIGNED,
        SIGNED_CHAR,
        UNSIGNED_CHAR,
        BOOLEAN,
        FLOAT,
        COMPLEX,
        ENUM,
        POINTER,
        REFERENCE,
        ARRAY,
        STRUCT,
        UNION,
        FUNCTION,
        TYPEDEF,
        QUALIFIED,
        /** Only declared here, or of a kind whose values cannot be shown. */
        OPAQUE
    }

    /**
     * A member, or a base class.
     *
     * @param value the offset in bits, counted in the machine's byte order, or {@link #NONE} for a virtual base; of an
     *     enumeration's constant, its value
     * @param width the bits of a bit field; otherwise 0
     */
    public record Member(String name, int type, long value, int width) {}
}
