package convoy.explore.machine;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Makes a small, fully connected machine that runs C, for edits to start from. */
public final class NewMachine {
    /** A word size and byte order, with the names that the base operations have for them. */
    public enum Words {
        LITTLE_ENDIAN_32(
                "add sub and ior xor eq gt gtu shl shr shru sxqw sxhw", "ld32 ld16 ldu16 ld8 ldu8 st32 st16 st8"),
        BIG_ENDIAN_32("add sub and ior xor eq gt gtu shl shr shru sxqw sxhw", "ldw ldh ldhu ldq ldqu stw sth stq"),
        LITTLE_ENDIAN_64(
                "add64 sub64 and64 ior64 xor64 eq64 gt64 gtu64 shl64 shr64 shru64 sxq64 sxh64 sxw64",
                "ld64 ld32 ldu32 ld16 ldu16 ld8 ldu8 st64 st32 st16 st8");

        private final String arithmetic;
        private final String memory;

        Words(String arithmetic, String memory) {
            this.arithmetic = arithmetic;
            this.memory = memory;
        }

        /** The loads and stores of every size. */
        public List<String> memoryOperations() {
            return List.of(memory.split(" ", -1));
        }

        private Set<Machine.Flag> flags() {
            return switch (this) {
                case LITTLE_ENDIAN_32 -> Set.of(Machine.Flag.LITTLE_ENDIAN);
                case BIG_ENDIAN_32 -> Set.of();
                case LITTLE_ENDIAN_64 -> Set.of(Machine.Flag.LITTLE_ENDIAN, Machine.Flag.BITNESS64);
            };
        }
    }

    private static final AddressSpace CODE =
            new AddressSpace("instructions", Byte.SIZE, 0, (1 << 20) - 1, true, List.of());
    private static final AddressSpace DATA = new AddressSpace("data", Byte.SIZE, 0, (1 << 24) - 1, true, List.of(0));
    private static final int SHORT_IMMEDIATE_BITS = 12;
    private static final int GUARD_REGISTERS = 2;
    private static final int DELAY_SLOTS = 3;
    private static final int GUARD_LATENCY = 1;

    private NewMachine() {}

    /**
     * A machine with the units {@code alu}, {@code lsu}, {@code io}, {@code gcu} and {@code imm}, the register files
     * {@code rf} and {@code bool}, and the buses {@code B0} and so on.
     */
    public static Machine of(Words words, int buses, int registers) {
        Machine machine =
                Operations.addTo(skeleton(words, buses), OperationSet.BASE, "gcu", new Operations.Wanted("jump"));
        machine = Operations.addTo(machine, OperationSet.BASE, "gcu", new Operations.Wanted("call"));
        machine = withUnit(machine, "alu", words.arithmetic);
        machine = withUnit(machine, "lsu", words.memory);
        machine = withUnit(machine, "io", "stdout");
        machine = RegisterFiles.add(machine, "rf", registers, machine.wordBits());
        // With one bus, a second read port would never be used.
        machine = RegisterFiles.setPorts(machine, file -> true, Socket.Direction.OUTPUT, Math.min(2, buses));
        machine = Guards.setRegisters(machine, GUARD_REGISTERS);
        return Immediates.setLong(machine, 1);
    }

    /**
     * What another machine would have to share with this one to take its place: the memories, a control unit that jumps
     * and calls, the registers that are the user's own, and the operations to be kept. New buses join all of it, and
     * each has an immediate of 32 bits.
     */
    public static Machine shell(Machine model, int buses, int delaySlots, BiPredicate<FunctionUnit, String> kept) {
        Machine bare = model;
        for (FunctionUnit unit : Ports.units(model)) {
            boolean control = !model.functionUnits().contains(unit);
            for (UnitOperation operation : unit.operations()) {
                if (control ? !operation.name().matches("jump|call[ra]?") : !kept.test(unit, operation.name())) {
                    bare = Operations.removeFrom(bare, unit.name(), operation.name());
                }
            }
        }
        Draft draft = new Draft(Immediates.setLong(withTiming(bare, delaySlots, GUARD_LATENCY), 0));
        draft.files.removeIf(RegisterFile::allocatable);
        draft.buses.clear();
        for (int bus = 0; bus < buses; bus++) {
            draft.buses.add(Buses.plain("B" + bus, model.wordBits(), Integer.SIZE));
        }
        draft.sockets.values().stream()
                .filter(socket -> socket.direction() != Socket.Direction.UNCONNECTED)
                .map(Socket::name)
                .toList()
                .forEach(socket -> draft.connect(socket, draft.busesCarrying(0)));
        return draft.finish();
    }

    public static Machine withDelaySlots(Machine machine, int delaySlots) {
        return withTiming(
                machine, delaySlots, requireNonNull(machine.controlUnit()).guardLatency());
    }

    private static Machine withTiming(Machine machine, int delaySlots, int guardLatency) {
        Draft draft = new Draft(machine);
        ControlUnit control = requireNonNull(machine.controlUnit());
        draft.control = new ControlUnit(
                control.unit(), control.specialPorts(), control.returnAddressPort(), delaySlots, guardLatency);
        return draft.finish();
    }

    /** Buses, memories, and a control unit that has only its return address. */
    private static Machine skeleton(Words words, int buses) {
        Draft draft = new Draft(new Machine(
                words.flags(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(CODE, DATA),
                null,
                List.of(),
                List.of(Immediates.PLAIN),
                List.of()));
        int width = words == Words.LITTLE_ENDIAN_64 ? Long.SIZE : Integer.SIZE;
        for (int bus = 0; bus < buses; bus++) {
            draft.buses.add(Buses.plain("B" + bus, width, SHORT_IMMEDIATE_BITS));
        }
        String in = draft.newSocket("gcu_ra_in", Socket.Direction.INPUT, draft.busesCarrying(width));
        String out = draft.newSocket("gcu_ra_out", Socket.Direction.OUTPUT, draft.busesCarrying(width));
        draft.control = new ControlUnit(
                new FunctionUnit("gcu", List.of(), List.of(), CODE.name()),
                List.of(new Port("ra", in, out, width, false, false, false)),
                "ra",
                DELAY_SLOTS,
                GUARD_LATENCY);
        return draft.finish();
    }

    private static Machine withUnit(Machine machine, String name, String operations) {
        return Units.add(
                machine,
                OperationSet.BASE,
                name,
                Stream.of(operations.split(" ", -1)).map(Operations.Wanted::new).toList());
    }
}
