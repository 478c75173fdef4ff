package convoy.common.machine;

import java.util.List;

/**
 * A memory.
 *
 * @param width bits in the smallest addressable unit
 * @param maxAddress inclusive
 * @param ids the numbers by which C code names it
 */
public record AddressSpace(
        String name, int width, long minAddress, long maxAddress, boolean shared, List<Integer> ids) {

    /** How many bits its highest address has. */
    public int addressBits() {
        return Long.SIZE - Long.numberOfLeadingZeros(maxAddress);
    }
}
