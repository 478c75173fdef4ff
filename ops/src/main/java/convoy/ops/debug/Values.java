package convoy.ops.debug;

import convoy.common.debug.SourceType;
import convoy.common.debug.SourceType.Kind;
import convoy.common.machine.AddressSpace;
import convoy.common.sim.MachineState;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads values and takes them apart, at one stop. What cannot be read throws {@link Unavailable}. */
final class Values {
    /** No scalar is larger. */
    private static final int MAX_SCALAR_BYTES = 1 << 16;

    final ProgramIndex index;
    private final MachineState state;
    private final UnassignedBytes unassigned;
    private final StaleMemory stale;

    Values(ProgramIndex index, MachineState state, UnassignedBytes unassigned) {
        this.index = index;
        this.state = state;
        this.unassigned = unassigned;
        stale = new StaleMemory(index, state.stack());
    }

    int pointerBytes() {
        return index.machine.wordBits() / Byte.SIZE;
    }

    /** Why memory may not hold the value, if it may not. */
    Optional<String> doubt(Value value) {
        return value instanceof Value.Stored stored && !stored.exact()
                ? stale.holder(stored.space().name(), stored.address())
                        .map(function -> "optimized code in " + function + " may hold a newer value")
                : Optional.empty();
    }

    /** A scalar's bits, extended as its type says. */
    BigInteger number(Value value) {
        doubt(value).ifPresent(reason -> {
            throw new Unavailable(reason);
        });
        if (value instanceof Value.Missing missing) {
            throw new Unavailable(missing.reason());
        }
        if (value instanceof Value.Constant constant) {
            return extend(
                    BigInteger.valueOf(constant.bits()), (int) value.type().size() * Byte.SIZE, value.type());
        }
        Value.Stored stored = (Value.Stored) value;
        byte[] bytes = bytes(stored.space(), stored.address(), (int) Math.min(stored.size(), MAX_SCALAR_BYTES));
        boolean little = index.machine.littleEndian();
        BigInteger whole = BigInteger.ZERO;
        for (int i = 0; i < bytes.length; i++) {
            whole = whole.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(bytes[little ? bytes.length - 1 - i : i] & 0xFF));
        }
        int all = bytes.length * Byte.SIZE;
        int width = stored.width() > 0 ? stored.width() : all;
        return extend(
                whole.shiftRight(little ? stored.firstBit() : all - stored.firstBit() - width), width, value.type());
    }

    private static BigInteger extend(BigInteger bits, int width, Type type) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(width);
        BigInteger unsigned = bits.mod(modulus);
        return width > 0 && type.isSigned() && unsigned.testBit(width - 1) ? unsigned.subtract(modulus) : unsigned;
    }

    private byte[] bytes(AddressSpace space, long address, int length) {
        byte[] bytes = state.read(space, address, length);
        if (bytes.length < length) {
            throw new Unavailable("address " + Addresses.hex(address) + " is outside '" + space.name() + "'");
        }
        for (int i = 0; i < length && space.equals(index.mainSpace()); i++) {
            if (unassigned.contains(address + i)) {
                throw new Unavailable("not assigned yet");
            }
        }
        return bytes;
    }

    /** The value, or one that says why there is none. */
    static Value orMissing(Type type, Supplier<Value> value) {
        try {
            return value.get();
        } catch (Unavailable e) {
            return new Value.Missing(type, String.valueOf(e.getMessage()));
        }
    }

    /** What a pointer or reference leads to. */
    Value pointee(Value pointer) {
        Type target = pointer.type().bare().target();
        return orMissing(target, () -> {
            if (pointer instanceof Value.Constant constant && constant.space() != null) {
                return new Value.Stored(target, constant.space(), constant.bits(), false);
            }
            if (index.usedSpaces().size() > 1) {
                throw new Unavailable("the pointer's type does not say which address space it leads into");
            }
            return pointee(pointer, index.mainSpace());
        });
    }

    private Value pointee(Value pointer, AddressSpace space) {
        Type target = pointer.type().bare().target();
        return orMissing(target, () -> {
            long address = number(pointer).longValue();
            // Only the main space keeps address 0 free.
            if (address == 0 && space.equals(index.mainSpace())) {
                throw new Unavailable("the pointer is null");
            }
            return new Value.Stored(target, space, address, false);
        });
    }

    /** A reference stands for what it refers to. */
    Value referent(Value value) {
        return value.type().bare().kind() == Kind.REFERENCE ? pointee(value) : value;
    }

    /** Of an array or a pointer. */
    Value element(Value base, long position) {
        Type element = base.type().bare().target();
        Value first = base.type().bare().kind() == Kind.ARRAY ? base : pointee(base);
        long size = index.resolve(element).size();
        return size == 0 && position != 0
                ? new Value.Missing(element, "the size of " + element.name() + " is not known")
                : part(first, element, position * size);
    }

    static Value part(Value whole, Type type, long offset) {
        return whole instanceof Value.Stored stored
                ? stored.part(type, offset)
                : new Value.Missing(type, whole instanceof Value.Missing missing ? missing.reason() : "optimized out");
    }

    /** Of a struct or union. A base class and a member that has no name are listed under their types. */
    List<Value.Named> members(Value value) {
        Type type = index.resolve(value.type());
        List<Value.Named> members = new ArrayList<>();
        for (SourceType.Member member : type.shape.members()) {
            Type own = type.of(member);
            Value part = member.value() == SourceType.NONE
                    ? new Value.Missing(own, "a virtual base class")
                    : part(value, own, member.value() / Byte.SIZE);
            if (member.width() > 0 && part instanceof Value.Stored at) {
                part = new Value.Stored(
                        own, at.space(), at.address(), (int) (member.value() % Byte.SIZE), member.width(), at.exact());
            }
            members.add(new Value.Named(member.name().isEmpty() ? "<" + own.name() + ">" : member.name(), part));
        }
        return members;
    }

    /** The number of an array's elements; 0 for any other value. */
    long length(Value value) {
        Type type = value.type().bare();
        return value instanceof Value.Stored && type.kind() == Kind.ARRAY ? Math.max(0, type.length()) : 0;
    }

    /** What an editor lists below a value, other than an array's elements. */
    List<Value.Named> parts(Value value) {
        if (value instanceof Value.Missing) {
            return List.of();
        }
        Type type = index.resolve(value.type());
        return switch (type.kind()) {
            case STRUCT, UNION -> members(value);
            case POINTER -> targets(value, index.resolve(type.target()).kind());
            default -> List.of();
        };
    }

    private List<Value.Named> targets(Value pointer, Kind target) {
        if (target == Kind.OPAQUE || target == Kind.FUNCTION) {
            return List.of();
        }
        if (index.usedSpaces().size() > 1 && pointer instanceof Value.Stored) {
            return index.usedSpaces().stream()
                    .map(space -> new Value.Named("* if it leads into '" + space.name() + "'", pointee(pointer, space)))
                    .toList();
        }
        Value pointee = pointee(pointer);
        return pointee instanceof Value.Missing
                ? List.of()
                : target == Kind.STRUCT || target == Kind.UNION
                        ? members(pointee)
                        : List.of(new Value.Named("*", pointee));
    }
}
