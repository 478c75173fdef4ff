package convoy.ops.debug;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The bytes of stack frames that nothing has written since their function was entered. They hold no value yet. */
final class UnassignedBytes {
    private static final int PAGE_BITS = 16;
    private static final int PAGE = 1 << PAGE_BITS;

    /** Addresses have 32 bits. */
    private final @Nullable BitSet[] pages = new BitSet[1 << (Integer.SIZE - PAGE_BITS)];

    void set(long address, long size, boolean unassigned) {
        for (long at = Math.max(0, address); at < address + size; at = (at | (PAGE - 1)) + 1) {
            int number = (int) (at >> PAGE_BITS);
            if (pages[number] == null && unassigned) {
                pages[number] = new BitSet(PAGE);
            }
            BitSet page = pages[number];
            if (page != null) {
                int from = (int) (at & (PAGE - 1));
                page.set(from, (int) Math.min(PAGE, from + address + size - at), unassigned);
            }
        }
    }

    boolean contains(long address) {
        BitSet page = pages[(int) (address >> PAGE_BITS)];
        return page != null && page.get((int) (address & (PAGE - 1)));
    }
}
