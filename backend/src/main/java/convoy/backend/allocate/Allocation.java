package convoy.backend.allocate;

import java.util.List;

/**
 * What the allocator decided besides each superblock's homes.
 *
 * @param saved the callee-saved registers that the function must preserve for its caller
 * @param usable the registers, other than the stack pointer, that its code may write
 * @param slotCount how many stack slots its webs take
 */
public record Allocation(Superblocks superblocks, List<Integer> saved, List<Integer> usable, int slotCount) {}
