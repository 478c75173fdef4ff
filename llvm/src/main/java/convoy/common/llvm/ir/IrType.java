package convoy.common.llvm.ir;

import java.util.List;

/**
 * A type with its layout.
 *
 * @param bits the width of a scalar
 * @param size the distance in bytes between two array elements of this type
 * @param members a struct's fields, or the one element type of an array or vector
 * @param offsets a struct's field offsets
 * @param count the number of fields or elements
 */
public record IrType(
        Kind kind, int bits, long size, List<IrType> members, long[] offsets, long count, int addressSpace) {
    public enum Kind {
        VOID,
        INTEGER,
        POINTER,
        /** IEEE half, single or double precision. */
        FLOAT,
        STRUCT,
        ARRAY,
        VECTOR,
        UNSUPPORTED
    }

    public boolean isScalar() {
        return kind == Kind.INTEGER || kind == Kind.POINTER || kind == Kind.FLOAT;
    }

    public IrType member(int index) {
        return members.get(kind == Kind.STRUCT ? index : 0);
    }

    public long offsetOf(int index) {
        return kind == Kind.STRUCT ? offsets[index] : index * members.get(0).size;
    }

    /** The type itself, or a vector's element. */
    public IrType lane() {
        return kind == Kind.VECTOR ? members.get(0) : this;
    }
}
