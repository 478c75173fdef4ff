package convoy.hardware.unit;

import convoy.common.machine.AddressSpace;

/**
 * How all units reach one address space.
 *
 * @param lanes the addressable units in a word
 * @param issueStage the cycles from a trigger to its request. It is the same for all, so that they keep their order
 */
public record MemoryShape(AddressSpace space, int lanes, int issueStage) {
    /** A load needs a cycle in the memory and one to align its data. Given a third, it starts from a register. */
    static MemoryShape serving(AddressSpace space, int lanes, int loadLatency) {
        return new MemoryShape(space, lanes, loadLatency >= 3 ? 1 : 0);
    }

    public MemoryShape and(MemoryShape other) {
        return new MemoryShape(space, Math.max(lanes, other.lanes), Math.min(issueStage, other.issueStage));
    }

    public int wordBits() {
        return lanes * space.width();
    }

    /** Of a word's address. */
    public int addressBits() {
        return unitAddressBits() - offsetBits();
    }

    public long firstWord() {
        return space.minAddress() / lanes;
    }

    public long lastWord() {
        return Math.min(space.maxAddress(), 0xFFFF_FFFFL) / lanes;
    }

    int offsetBits() {
        return Integer.numberOfTrailingZeros(lanes);
    }

    int unitAddressBits() {
        return Math.max(offsetBits() + 1, Math.min(space.addressBits(), Integer.SIZE));
    }
}
