package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads big-endian numbers from one part of a file, and places errors at the byte that it has reached. */
final class Input {
    private final String file;
    private final String part;
    private final byte[] bytes;
    private int position;

    Input(String file, String part, byte[] bytes) {
        this.file = file;
        this.part = part;
        this.bytes = bytes;
    }

    ConvoyException error(String problem) {
        return new ConvoyException(file + ": " + part + ", byte " + position + ": " + problem);
    }

    int position() {
        return position;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    void seek(long target) {
        if (target > bytes.length) {
            throw error("offset " + target + " lies past the end; the file is cut short or damaged");
        }
        position = (int) target;
    }

    int u8() {
        return (int) number(1);
    }

    int u16() {
        return (int) number(2);
    }

    long u32() {
        return number(4);
    }

    /** Keeps the low 8 bytes of a longer number. */
    long number(int length) {
        int start = position;
        seek((long) position + length);
        long value = 0;
        for (int i = start; i < position; i++) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return value;
    }

    byte[] bytesAt(long offset, long length) {
        if (offset + length > bytes.length) {
            throw error("a section's body lies past the end; the file is cut short or damaged");
        }
        return Arrays.copyOfRange(bytes, (int) offset, (int) (offset + length));
    }

    String text(int length) {
        seek((long) position + length);
        return new String(bytes, position - length, length, StandardCharsets.UTF_8);
    }
}
