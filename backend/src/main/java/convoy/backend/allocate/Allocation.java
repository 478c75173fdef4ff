package convoy.backend.allocate;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Node;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * What the allocator decided besides each superblock's homes.
 *
 * @param saved the callee-saved registers that the function must preserve for its caller
 * @param usable the registers, other than the stack pointer, that its code may write
 * @param slotCount how many stack slots its webs take
 * @param kept the registers that its callers may take to be unchanged when it returns
 * @param keptByCalls likewise for the callee of each of its calls and tail calls
 */
public record Allocation(
        Superblocks superblocks,
        List<Integer> saved,
        List<Integer> usable,
        int slotCount,
        BitSet kept,
        Map<Node, BitSet> keptByCalls) {
    public BitSet keptBy(Node call) {
        return requireNonNull(keptByCalls.get(call));
    }
}
