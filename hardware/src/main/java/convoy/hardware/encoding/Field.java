package convoy.hardware.encoding;

import java.util.BitSet;

/** Adjacent bits of an instruction, whose bit 0 is the rightmost. It may be empty. */
public record Field(int low, int width) {
    public static final Field NONE = new Field(0, 0);

    public int high() {
        return low + width - 1;
    }

    Field left(int bits) {
        return new Field(low + width - bits, bits);
    }

    Field right(int bits) {
        return new Field(low, bits);
    }

    /** The low 64 bits. */
    public long read(BitSet word) {
        long[] bits = word.get(low, low + width).toLongArray();
        return bits.length == 0 ? 0 : bits[0];
    }

    /** Cuts the value to the field, or extends it with zeros. */
    public void write(BitSet word, long value) {
        for (int i = 0; i < width; i++) {
            word.set(low + i, i < Long.SIZE && (value >>> i & 1) != 0);
        }
    }
}
