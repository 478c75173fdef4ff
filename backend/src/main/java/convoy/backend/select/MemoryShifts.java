package convoy.backend.select;

import convoy.backend.mir.Access;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;

/** Shifts by whole bytes through a word on the stack, which beats a long chain of shifts by one bit. */
final class MemoryShifts {
    private final Legalizer build;
    private final int wordBytes;

    MemoryShifts(Legalizer build) {
        this.build = build;
        this.wordBytes = build.word.bytes();
    }

    /** The most bits of a distance that can be done this way; the rest of the word must be one access. */
    int reach(Op op, int distance) {
        for (int bytes = 1; bytes < wordBytes; bytes *= 2) {
            int bits = (wordBytes - bytes) * Byte.SIZE;
            Access part = access(bytes, op == Op.SHR, Access.Origin.UNKNOWN);
            if (bits <= distance && (op == Op.SHL ? build.machine.store(part) : build.machine.load(part)) != null) {
                return bits;
            }
        }
        return 0;
    }

    /** The distance is one that {@link #reach} has given. */
    Node shift(Op op, Node value, int distance) {
        FrameSlot slot = build.function.scratch();
        Access.Origin origin = new Access.Origin(Access.Origin.Kind.LOCAL, slot);
        Access whole = access(wordBytes, false, origin);
        Access part = access(wordBytes - distance / Byte.SIZE, op == Op.SHR, origin);
        Node start = build.function.constant(Op.FRAME, 0, slot);
        Node top =
                build.function.constant(Op.FRAME, build.machine.names.littleEndian() ? distance / Byte.SIZE : 0, slot);
        if (op != Op.SHL) {
            build.store(start, value, whole);
            return build.load(top, part);
        }
        build.store(start, build.number(0), whole);
        build.store(top, value, part);
        return build.load(start, whole);
    }

    private Access access(int bytes, boolean signed, Access.Origin origin) {
        return new Access(bytes, signed, bytes, build.machine.target.space(0), false, origin, null);
    }
}
