package convoy.backend.select;

import convoy.backend.mir.Access;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Target;
import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import org.jspecify.annotations.Nullable;

/** Loads and stores that are misaligned, or whose size or extension the machine lacks. */
final class MemoryAccesses {
    private final Legalizer build;

    MemoryAccesses(Legalizer build) {
        this.build = build;
    }

    boolean canLoad(Access access) {
        return access.alignment() >= access.bytes() && build.machine.load(access) != null;
    }

    boolean canStore(Access access) {
        return access.alignment() >= access.bytes() && build.machine.store(access) != null;
    }

    /** Refuses a fixed address, such as a device's, that is in the space but that a port would cut to another one. */
    static void checkReach(InstructionInfo machine, @Nullable MachineOp operation, Node address) {
        if (operation == null || !address.isNumber()) {
            return;
        }
        long place = new Word(machine.target.wordBits()).unsigned(address.number);
        for (Implementation unit : operation.implementations()) {
            Bank port = machine.target.network().banks()[unit.inputs()[0]];
            AddressSpace space =
                    machine.target.machine().addressSpace(unit.space()).orElseThrow();
            if (port.width() < space.addressBits() && place >= 1L << port.width() && place <= space.maxAddress()) {
                throw new ConvoyException("the address " + place + " does not fit the " + port.width()
                        + " bits of port " + port.describe() + "; widen the port");
            }
        }
    }

    Node expandLoad(Node address, Access access) {
        int bytes = access.bytes();
        Access otherExtension = access.resized(bytes, !access.signed(), access.alignment());
        if (canLoad(otherExtension)) {
            return build.extend(build.load(address, otherExtension), bytes * Byte.SIZE, access.signed());
        }
        Access container = container(access, false);
        if (container != null) {
            Node whole = build.load(build.make(Op.AND, address, -container.bytes()), container);
            Node shifted = build.make(Op.SHRU, whole, distance(address, access, container));
            return build.extend(shifted, bytes * Byte.SIZE, access.signed());
        }
        int half = halfOf(access, "load", build.machine.names.load(1, false));
        int alignment = Math.min(half, access.alignment());
        Node low = build.load(halfAddress(address, half, false), access.resized(half, false, alignment));
        Node high = build.load(halfAddress(address, half, true), access.resized(half, access.signed(), alignment));
        return build.make(Op.OR, low, build.make(Op.SHL, high, (long) half * Byte.SIZE));
    }

    Node expandStore(Node address, Node value, Access access) {
        Access container = container(access, true);
        // Two smaller stores leave the neighbours untouched, which rewriting the container only seems to.
        if (container != null && !(access.bytes() > 1 && canStore(access.resized(1, false, 1)))) {
            Node aligned = build.make(Op.AND, address, -container.bytes());
            Node distance = distance(address, access, container);
            Node old = build.load(aligned, container);
            Node changed = build.make(Op.XOR, build.make(Op.SHRU, old, distance), value);
            Node flips = build.make(Op.SHL, build.extend(changed, access.bytes() * Byte.SIZE, false), distance);
            return build.store(aligned, build.make(Op.XOR, old, flips), container);
        }
        int half = halfOf(access, "store", build.machine.names.store(1));
        Access part = access.resized(half, false, Math.min(half, access.alignment()));
        build.store(halfAddress(address, half, false), value, part);
        return build.store(halfAddress(address, half, true), build.make(Op.SHRU, value, (long) half * Byte.SIZE), part);
    }

    /** The smallest larger access that the machine has. It touches neighbours, so nothing is known about it. */
    private @Nullable Access container(Access access, boolean forStore) {
        for (int bytes = access.bytes() * 2;
                bytes <= build.word.bytes() && access.alignment() >= access.bytes();
                bytes *= 2) {
            Access larger = access.resized(bytes, false, bytes).withoutFacts(Access.Origin.UNKNOWN);
            if (forStore ? canStore(larger) : canLoad(larger) || canLoad(larger.resized(bytes, true, bytes))) {
                return larger;
            }
        }
        return null;
    }

    /** How far the accessed bytes lie from the container's least significant bit. */
    private Node distance(Node address, Access access, Access container) {
        Node offset = access.alignment() >= container.bytes()
                ? build.number(0)
                : build.make(Op.AND, address, container.bytes() - 1L);
        Node fromLowEnd = build.machine.names.littleEndian()
                ? offset
                : build.make(Op.XOR, offset, container.bytes() - (long) access.bytes());
        return build.make(Op.SHL, fromLowEnd, 3);
    }

    private Node halfAddress(Node address, int half, boolean high) {
        return build.make(Op.ADD, address, high == build.machine.names.littleEndian() ? half : 0);
    }

    private int halfOf(Access access, String verb, String byteOperation) {
        if (access.bytes() == 1) {
            Target target = build.machine.target;
            String remedy = target.tables().implementations().stream()
                    .filter(unit -> unit.space().equals(access.space())
                            && !unit.fullWidth()
                            && unit.operation().startsWith(byteOperation.substring(0, 2)))
                    .findFirst()
                    .map(unit -> unit.describeNarrowPorts(target.network().banks(), target.wordBits()))
                    .orElse("add " + byteOperation + " to a unit of that space");
            throw new ConvoyException(
                    "no unit can " + verb + " in the address space " + access.space() + "; " + remedy);
        }
        return access.bytes() / 2;
    }
}
