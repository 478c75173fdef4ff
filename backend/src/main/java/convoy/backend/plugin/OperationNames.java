package convoy.backend.plugin;

import convoy.common.machine.Machine;

/** The base operations' names, which depend on a machine's word size and byte order. */
public record OperationNames(int wordBits, boolean littleEndian) {
    public static OperationNames of(Machine machine) {
        return new OperationNames(machine.wordBits(), machine.littleEndian());
    }

    /** The form of an integer operation that works on whole words. */
    public String word(String name) {
        return wordBits == Long.SIZE ? name + "64" : name;
    }

    /** {@code shift} is {@code shl}, {@code shr} or {@code shru}. */
    public String fixedShift(String shift, int distance) {
        return shift + distance + "_" + wordBits;
    }

    public String signExtension(int bits) {
        String size =
                bits == 1 ? "b" : bits == Byte.SIZE ? "q" : bits == Short.SIZE ? "h" : bits == Integer.SIZE ? "w" : "?";
        return "sx" + size + (wordBits == Long.SIZE ? "64" : "w");
    }

    public String load(int bytes, boolean signed) {
        return littleEndian
                ? (signed ? "ld" : "ldu") + bytes * Byte.SIZE
                : "ld" + bigEndianSize(bytes) + (signed ? "" : "u");
    }

    public String store(int bytes) {
        return "st" + (littleEndian ? String.valueOf(bytes * Byte.SIZE) : bigEndianSize(bytes));
    }

    private static String bigEndianSize(int bytes) {
        return bytes == 1 ? "q" : bytes == 2 ? "h" : "w";
    }
}
