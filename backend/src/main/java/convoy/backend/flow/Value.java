package convoy.backend.flow;

import convoy.common.program.Constant;
import org.jspecify.annotations.Nullable;

/** A word in a superblock: the result of a machine instruction, something that is there on entry, or an immediate. */
public final class Value {
    public static final int NOWHERE = -1;

    public final int id;
    public @Nullable MachineInstr producer;

    /** Set for an immediate, whose word lies between {@link #low} and {@link #high}. */
    public @Nullable Constant immediate;

    public long low;
    public long high;

    /** The buses whose own field can carry the immediate. */
    public long shortBuses;

    /** A constant that can be made again rather than saved. */
    public @Nullable Constant rematerialized;

    public int entryLocation = NOWHERE;
    public int entrySlot = NOWHERE;

    /** Whether it rests outside the registers that the superblock may use, and so takes none of them. */
    public boolean outside;

    /** Whether it must go from its result port straight to the next machine instruction, because no register is free. */
    public boolean bypassOnly;

    Value(int id) {
        this.id = id;
    }

    public boolean isImmediate() {
        return immediate != null;
    }

    @Override
    public String toString() {
        return immediate instanceof Constant.Literal literal
                ? "#" + literal.value()
                : immediate != null ? "#address" : "%" + id;
    }
}
