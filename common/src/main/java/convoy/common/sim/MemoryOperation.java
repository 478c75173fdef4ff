package convoy.common.sim;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A base load or store, as its name describes it.
 *
 * @param units the size of one element
 * @param indexed whether the address is the sum of two operands
 */
public record MemoryOperation(
        boolean stores, int units, boolean littleEndian, boolean signed, boolean indexed, int elements) {
    private static final Pattern LITTLE_ENDIAN = Pattern.compile("(a?)(ld|st)(u?)(8|16|32|64)");
    private static final Pattern BIG_ENDIAN = Pattern.compile("(ld|st)([qhwd])(u?)([248]?)");

    public static @Nullable MemoryOperation named(String name) {
        Matcher little = LITTLE_ENDIAN.matcher(name);
        if (little.matches()) {
            return new MemoryOperation(
                    little.group(2).equals("st"),
                    Integer.parseInt(little.group(4)) / 8,
                    true,
                    little.group(3).isEmpty(),
                    !little.group(1).isEmpty(),
                    1);
        }
        Matcher big = BIG_ENDIAN.matcher(name);
        if (!big.matches()) {
            return null;
        }
        return new MemoryOperation(
                big.group(1).equals("st"),
                1 << "qhwd".indexOf(big.group(2)),
                false,
                big.group(3).isEmpty(),
                false,
                big.group(4).isEmpty() ? 1 : Integer.parseInt(big.group(4)));
    }

    /** Loads one element from a + b, or stores c there. */
    Computation access(Memory memory, int element) {
        long addressMask = littleEndian && !indexed ? -1 : 0xFFFF_FFFFL;
        int alignment = littleEndian ? units : Math.min(units, 4);
        int offset = element * units;
        if (stores) {
            return (a, b, c) -> {
                memory.write(aligned((a + b) & addressMask, alignment) + offset, units, littleEndian, c);
                return 0;
            };
        }
        int spareBits = signed ? Math.max(0, 64 - units * memory.unitBits()) : 0;
        return (a, b, c) -> memory.read(aligned((a + b) & addressMask, alignment) + offset, units, littleEndian)
                << spareBits
                >> spareBits;
    }

    private static long aligned(long address, int alignment) {
        if ((address & (alignment - 1)) != 0) {
            throw misaligned(address, alignment);
        }
        return address;
    }

    private static Fault misaligned(long address, int alignment) {
        return Fault.ofMemory("misaligned memory access: address " + Long.toUnsignedString(address)
                + " is not a multiple of " + alignment);
    }
}
