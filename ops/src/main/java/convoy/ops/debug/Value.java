package convoy.ops.debug;

import convoy.common.machine.AddressSpace;
import org.jspecify.annotations.Nullable;

/** An object of the program, or the result of an expression. Memory is read only when the value is shown. */
sealed interface Value {
    Type type();

    /**
     * A value in memory.
     *
     * @param firstBit of a bit field, within the byte at the address and counted in the machine's byte order
     * @param width the bits of a bit field; otherwise 0
     * @param exact whether it is known that no optimized code holds a newer value elsewhere
     */
    record Stored(Type type, AddressSpace space, long address, int firstBit, int width, boolean exact)
            implements Value {
        Stored(Type type, AddressSpace space, long address, boolean exact) {
            this(type, space, address, 0, 0, exact || type.is("volatile"));
        }

        /** The bytes that it touches. */
        long size() {
            return width > 0 ? (firstBit + width + Byte.SIZE - 1) / Byte.SIZE : type.size();
        }

        Stored part(Type partType, long offset) {
            return new Stored(partType, space, address + offset, exact);
        }
    }

    /** {@code space} is where it points, if it is the address of an object. */
    record Constant(Type type, long bits, @Nullable AddressSpace space) implements Value {}

    record Missing(Type type, String reason) implements Value {}

    /** A value with the name that it is listed under. */
    record Named(String name, Value value) {}
}
