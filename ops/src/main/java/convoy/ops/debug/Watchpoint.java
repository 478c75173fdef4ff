package convoy.ops.debug;

import convoy.common.machine.AddressSpace;
import convoy.common.sim.MachineState;

/**
 * Stops the program when it has changed some bytes, or a bit field in them.
 *
 * @param depth of the call whose frame holds the bytes, which ends the watchpoint when it returns; otherwise 0
 * @param call tells that call from later ones at its depth
 */
record Watchpoint(
        String name, AddressSpace space, long address, int size, int firstBit, int width, int depth, long call) {
    static final int MAX_BYTES = 1 << 20;

    boolean overlaps(String otherSpace, long start, int units) {
        return start < address + size && address < start + units && space.name().equals(otherSpace);
    }

    /** What is compared, without the neighbours of a bit field. */
    byte[] content(MachineState state, boolean littleEndian) {
        byte[] bytes = state.read(space, address, size);
        for (int bit = 0; width > 0 && bit < bytes.length * Byte.SIZE; bit++) {
            if (bit < firstBit || bit >= firstBit + width) {
                int inByte = bit % Byte.SIZE;
                bytes[bit / Byte.SIZE] &= (byte) ~(1 << (littleEndian ? inByte : Byte.SIZE - 1 - inByte));
            }
        }
        return bytes;
    }
}
