package convoy.backend.lower;

import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Loads, stores and small copies, split into accesses of at most a word. */
final class MemoryLowering {
    /** A copy of up to so many accesses takes no longer than a call of the library takes to find its way. */
    private static final int MAX_INLINE_ACCESSES = 16;

    /** More are longer than the call. */
    private static final int MAX_INLINE_ACCESSES_FOR_SIZE = 3;

    /** Keeps the search from taking quadratic time in a web of phis. */
    private static final int MAX_ORIGIN_SEARCH = 64;

    private final Lowering lowering;
    private final Builder build;
    private final Integers integers;

    MemoryLowering(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.integers = lowering.integers;
    }

    Node[] load(IrValue instruction) {
        Access access = access(instruction, instruction.operand(0));
        return load(
                instruction.type(),
                lowering.word(instruction.operand(0)),
                access.resized(0, lowering.extensions.wantsSign(instruction), access.alignment()));
    }

    Node[] store(IrValue instruction) {
        IrValue value = instruction.operand(0);
        store(
                value.type(),
                lowering.value(value),
                lowering.word(instruction.operand(1)),
                access(instruction, instruction.operand(1)));
        return new Node[0];
    }

    private Access access(IrValue instruction, IrValue pointer) {
        IrDetail.Access facts = instruction.detail(IrDetail.Access.class);
        // LLVM gives the null pointer an alignment that is too large for an int.
        int alignment = facts.alignment() > 0 ? facts.alignment() : build.word.bytes();
        return new Access(0, false, alignment, space(pointer), facts.isVolatile(), origin(pointer), facts);
    }

    private String space(IrValue pointer) {
        return lowering.machine.target.space(pointer.type().addressSpace());
    }

    /** A word in the default address space, of which nothing else is known. */
    Access word(Access.Origin origin) {
        return Access.plain(build.word.bytes(), build.word.bytes(), lowering.machine.target.space(0), origin);
    }

    Node[] load(IrType type, Node address, Access access) {
        if (!type.isScalar()) {
            List<Node> words = new ArrayList<>();
            for (int i = 0; i < memberCount(type); i++) {
                long offset = type.offsetOf(i);
                Collections.addAll(
                        words, load(type.member(i), build.make(Op.ADD, address, offset), part(access, 0, offset)));
            }
            return words.toArray(Node[]::new);
        }
        Node[] words = integers.constant(0, type.bits());
        forEachPiece(type, (position, bytes, offset) -> {
            Access piece = part(access, bytes, offset);
            boolean whole = bytes * Byte.SIZE == type.bits();
            Node loaded = build.load(
                    build.make(Op.ADD, address, offset),
                    piece.resized(bytes, whole && access.signed(), piece.alignment()));
            int word = position / build.word.bits();
            words[word] = build.make(Op.OR, words[word], build.make(Op.SHL, loaded, position % build.word.bits()));
        });
        return integers.normalize(words, type.bits());
    }

    void store(IrType type, Node[] value, Node address, Access access) {
        if (!type.isScalar()) {
            int start = 0;
            for (int i = 0; i < memberCount(type); i++) {
                long offset = type.offsetOf(i);
                int end = start + lowering.words(type.member(i));
                store(
                        type.member(i),
                        Arrays.copyOfRange(value, start, end),
                        build.make(Op.ADD, address, offset),
                        part(access, 0, offset));
                start = end;
            }
            return;
        }
        Node[] words = integers.extend(value, type.bits(), false);
        forEachPiece(type, (position, bytes, offset) -> {
            Node piece = build.make(Op.SHRU, words[position / build.word.bits()], position % build.word.bits());
            build.store(build.make(Op.ADD, address, offset), piece, part(access, bytes, offset));
        });
    }

    private static int memberCount(IrType type) {
        if (type.kind() == IrType.Kind.VECTOR
                && type.lane().bits() != type.lane().size() * Byte.SIZE) {
            throw new ConvoyException("vectors of " + type.lane().bits() + "-bit elements cannot be kept in memory");
        }
        return (int) type.count();
    }

    private interface Piece {
        void accept(int bitPosition, int bytes, long offset);
    }

    /** Cuts a scalar into pieces whose sizes are powers of two and that each lie within one of its words. */
    private void forEachPiece(IrType type, Piece piece) {
        int size = (type.bits() + Byte.SIZE - 1) / Byte.SIZE;
        for (int done = 0; done < size; ) {
            int bytes = Integer.highestOneBit(Math.min(size - done, build.word.bytes()));
            piece.accept(done * Byte.SIZE, bytes, lowering.machine.names.littleEndian() ? done : size - done - bytes);
            done += bytes;
        }
    }

    private static Access part(Access whole, int bytes, long offset) {
        return whole.resized(bytes, whole.signed(), (int) Long.lowestOneBit(whole.alignment() | offset));
    }

    /** One end of a copy or fill. */
    record Operand(Node address, Access access) {}

    Operand operand(IrValue pointer, int alignment, boolean isVolatile) {
        Node address = lowering.word(pointer);
        int known = 1 << Math.min(KnownBits.lowZeros(address.zeros), 3);
        return new Operand(
                address,
                new Access(0, false, Math.max(alignment, known), space(pointer), isVolatile, origin(pointer), null));
    }

    /** Copies, with overlap allowed if {@code routine} is {@code memmove}. */
    void copy(String routine, Operand to, Operand from, Node size) {
        int alignment = Math.min(to.access.alignment(), from.access.alignment());
        List<long[]> pieces = inlinePieces(size, alignment);
        if (pieces == null && (isForeign(to) || isForeign(from))) {
            int unit = unitFor(size, alignment);
            boolean mayOverlap = routine.equals("memmove") && to.access.space().equals(from.access.space());
            Node backwards = mayOverlap ? build.make(Op.GTU, to.address, from.address) : build.number(0);
            storeInLoop(
                    to,
                    size,
                    unit,
                    backwards,
                    offset -> build.load(build.make(Op.ADD, from.address, offset), part(from.access, unit, unit)));
            return;
        }
        if (pieces == null) {
            callRoutine(routine, to.address, from.address, size);
            return;
        }
        int batch = routine.equals("memmove") ? pieces.size() : 1;
        for (int start = 0; start < pieces.size(); start += batch) {
            List<long[]> group = pieces.subList(start, start + batch);
            List<Node> loaded = group.stream()
                    .map(piece -> build.load(
                            build.make(Op.ADD, from.address, piece[0]), part(from.access, (int) piece[1], piece[0])))
                    .toList();
            for (int i = 0; i < group.size(); i++) {
                long[] piece = group.get(i);
                build.store(
                        build.make(Op.ADD, to.address, piece[0]),
                        loaded.get(i),
                        part(to.access, (int) piece[1], piece[0]));
            }
        }
    }

    void fill(Operand to, Node value, Node size) {
        int alignment = value.isNumber() ? to.access.alignment() : 1;
        Node pattern = value.isNumber() ? build.number((value.number & 0xFF) * 0x0101010101010101L) : value;
        List<long[]> pieces = inlinePieces(size, alignment);
        if (pieces == null && isForeign(to)) {
            storeInLoop(to, size, unitFor(size, alignment), build.number(0), offset -> pattern);
            return;
        }
        if (pieces == null) {
            callRoutine("memset", to.address, value, size);
            return;
        }
        for (long[] piece : pieces) {
            build.store(build.make(Op.ADD, to.address, piece[0]), pattern, part(to.access, (int) piece[1], piece[0]));
        }
    }

    private int unitFor(Node size, int alignment) {
        return Math.min(alignment, (int) Long.lowestOneBit(~size.zeros | build.word.bytes()));
    }

    /** Stores a block in units, each computed from its offset. The library can do that only in the default space. */
    private void storeInLoop(Operand to, Node size, int unit, Node backwards, UnaryOperator<Node> content) {
        Node first = build.select(backwards, build.make(Op.ADD, size, -unit), build.number(0));
        Node end = build.select(backwards, build.number(-unit), size);
        Node stride = build.select(backwards, build.number(-unit), build.number(unit));
        Block loop = build.function.newBlock();
        Block done = build.function.newBlock();
        build.branch(build.make(Op.EQ, size, 0), done, loop);
        Node offset = build.function.newPhi(loop, first, first);
        build.in(loop);
        build.store(build.make(Op.ADD, to.address, offset), content.apply(offset), part(to.access, unit, unit));
        offset.inputs[1] = build.make(Op.ADD, offset, stride);
        build.branch(build.make(Op.EQ, offset.input(1), end), done, loop);
        build.in(done);
    }

    private boolean isForeign(Operand operand) {
        return !operand.access.space().equals(lowering.machine.target.space(0));
    }

    private void callRoutine(String name, Node... arguments) {
        build.call(
                build.function.constant(Op.SYMBOL, 0, GlobalSymbol.code(name)),
                new Call(arguments.length, 0, false, false, null),
                List.of(arguments));
    }

    /** Pairs of offset and size, or null if there would be too many. */
    private @Nullable List<long[]> inlinePieces(Node size, int alignment) {
        int unit = Math.min(alignment, build.word.bytes());
        int limit = lowering.forSize ? MAX_INLINE_ACCESSES_FOR_SIZE : MAX_INLINE_ACCESSES;
        if (!size.isNumber() || size.number < 0 || size.number > (long) limit * unit) {

            return null;
        }
        List<long[]> pieces = new ArrayList<>();
        for (long done = 0; done < size.number; ) {
            long bytes = Long.highestOneBit(Math.min(size.number - done, unit));
            pieces.add(new long[] {done, bytes});
            done += bytes;
        }
        return pieces;
    }

    /** The one object that a pointer is derived from, if there is one. */
    private static Access.Origin origin(IrValue pointer) {
        Set<IrValue> seen = new HashSet<>();
        Deque<IrValue> work = new ArrayDeque<>(List.of(pointer));
        IrValue root = null;
        while (!work.isEmpty()) {
            IrValue value = work.pop();
            if (!seen.add(value)) {
                continue;
            }
            if (seen.size() > MAX_ORIGIN_SEARCH) {
                return Access.Origin.UNKNOWN;
            }
            switch (value.opcode()) {
                case ADDRESS -> work.push(value.operand(0));
                case PHI -> work.addAll(value.operands());
                case SELECT -> work.addAll(value.operands().subList(1, 3));
                default -> {
                    if (root != null) {
                        return Access.Origin.UNKNOWN;
                    }
                    root = value;
                }
            }
        }
        return root == null ? Access.Origin.UNKNOWN : new Access.Origin(kindOf(root), root);
    }

    private static Access.Origin.Kind kindOf(IrValue root) {
        return switch (root.opcode()) {
            case ALLOCA -> Access.Origin.Kind.LOCAL;
            case PARAMETER ->
                root.detail(IrDetail.Parameter.class).noAlias()
                        ? Access.Origin.Kind.LOCAL
                        : Access.Origin.Kind.PARAMETER;
            case GLOBAL -> {
                IrDetail.Global global = root.detail(IrDetail.Global.class);
                yield global.isAlias()
                        ? Access.Origin.Kind.UNKNOWN
                        : global.readOnly() ? Access.Origin.Kind.READ_ONLY : Access.Origin.Kind.GLOBAL;
            }
            default -> Access.Origin.Kind.UNKNOWN;
        };
    }
}
