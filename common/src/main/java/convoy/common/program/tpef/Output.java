package convoy.common.program.tpef;

import java.util.Arrays;

/** A growing run of big-endian numbers. */
final class Output {
    private byte[] bytes = new byte[256];
    private int size;

    void u8(long value) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size);
        }
        bytes[size++] = (byte) value;
    }

    void u16(long value) {
        number(value, 2);
    }

    void u32(long value) {
        number(value, 4);
    }

    void number(long value, int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size + length);
        }
        for (int i = length - 1; i >= 0; i--) {
            bytes[size++] = (byte) (value >> (8 * i));
        }
    }

    void append(byte[] more) {
        if (size + more.length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + more.length));
        }
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
    }

    void setBits(int offset, int bits) {
        bytes[offset] = (byte) (bytes[offset] | bits);
    }

    int size() {
        return size;
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }
}
