package convoy.common.program;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;

/** Arithmetic on bit fields. A width of 64 or more means the whole {@code long}. */
public final class Bits {
    private Bits() {}

    public static long mask(int width) {
        return width >= 64 ? -1L : (1L << width) - 1;
    }

    /** The low {@code width} bits, extended. */
    public static long extend(long value, int width, boolean signed) {
        if (width >= 64 || width == 0 || !signed) {
            return value & mask(width);
        }
        return value << (64 - width) >> (64 - width);
    }

    /** The shortest field that holds the value; at least 1. */
    public static int needed(long value, boolean signed) {
        if (signed) {
            return 65 - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
        }
        return Math.max(1, 64 - Long.numberOfLeadingZeros(value));
    }

    /**
     * The shortest field that yields the constant once it is extended to a word. A number as wide as the word may be
     * given signed or unsigned; for a wider one the result exceeds {@code wordWidth}.
     */
    public static int needed(Constant constant, boolean signed, int wordWidth) {
        if (constant instanceof Constant.Reference reference) {
            if (reference.relative()) {
                return signed ? Math.min(reference.fieldBits(), wordWidth) : wordWidth;
            }
            return Math.max(1, Math.min(reference.fieldBits() + (signed ? 1 : 0), wordWidth));
        }
        long value = valueOf(constant);
        int length = needed(value, value < 0);
        return length > wordWidth ? length : needed(extend(value, wordWidth, signed), signed);
    }

    /** The value of a constant in a linked program. */
    public static long valueOf(Constant constant) {
        if (constant instanceof Constant.Reference reference) {
            throw new ConvoyException("the address of '" + reference.symbol() + "' is not resolved");
        }
        return constant instanceof Constant.Literal literal ? literal.value() : ((Constant.Address) constant).value();
    }

    /** The bytes that one addressable unit takes in a {@link Program.DataSection}'s image. */
    public static int unitBytes(AddressSpace space) {
        return (space.width() + 7) / 8;
    }
}
