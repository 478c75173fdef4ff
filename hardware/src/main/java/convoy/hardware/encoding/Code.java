package convoy.hardware.encoding;

/** A number in a given count of bits. */
public record Code(long value, int width) {
    /** What tells the only choice of a field. */
    public static final Code NONE = new Code(0, 0);

    /** The bits that a value needs; none for 0. */
    public static int length(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /** The bits of an index into so many things. */
    public static int indexWidth(int count) {
        return length(Math.max(count, 1) - 1L);
    }

    /** Whether the shorter of two codes is the other's left end, or else its right end. */
    boolean overlaps(Code other, boolean atLeft) {
        int common = Math.min(width, other.width);
        return atLeft
                ? value >> (width - common) == other.value >> (other.width - common)
                : ((value ^ other.value) & ((1L << common) - 1)) == 0;
    }

    int leadingZeros() {
        return width - length(value);
    }
}
