package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.UnitOperation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers a machine's register files and ports as banks and locations. */
final class BankTable {
    /** Tables and searches grow with the registers, and no function has a use for more of one file than this. */
    private static final int MAX_REGISTERS = 1024;

    /** Sets of buses and of register files are kept in one {@code long}. */
    static final int MAX_COMPONENTS = Long.SIZE;

    private final Machine machine;
    private final List<Bank> banks = new ArrayList<>();
    private final Map<String, Integer> socketNumbers = new HashMap<>();
    private final Map<String, Integer> busNumbers = new HashMap<>();
    private final Map<List<String>, Bank> byName = new HashMap<>();
    private final long unguardedBuses;
    private int locations;

    BankTable(Machine machine) {
        this.machine = machine;
        long unguarded = 0;
        for (Bus bus : machine.buses()) {
            unguarded |= runsUnguarded(bus) ? 1L << busNumbers.size() : 0;
            busNumbers.put(bus.name(), busNumbers.size());
        }
        unguardedBuses = unguarded;
        machine.sockets().forEach(socket -> socketNumbers.put(socket.name(), socketNumbers.size()));
        for (RegisterFile file : machine.registerFiles()) {
            add(Bank.Kind.REGISTERS, file.name(), "", Math.min(file.size(), MAX_REGISTERS), file.width(), file.ports());
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            add(
                    Bank.Kind.IMMEDIATES,
                    unit.name(),
                    "",
                    Math.min(unit.size(), MAX_REGISTERS),
                    unit.width(),
                    unit.ports());
        }
        machine.functionUnits().forEach(this::addPorts);
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            addPorts(control.unit());
            for (Port port : control.specialPorts()) {
                if (port.name().equals(control.returnAddressPort())) {
                    add(Bank.Kind.RETURN_ADDRESS, control.unit().name(), port.name(), 1, port.width(), List.of(port));
                }
            }
        }
    }

    /** Hardware for a bus that lists guards but no constant one cannot run an unconditional move. */
    static boolean runsUnguarded(Bus bus) {
        return bus.hasAlwaysTrueGuard() || (bus.guards().isEmpty() && !bus.hasAlwaysFalseGuard());
    }

    /** A port that both takes operands and gives results has one register for the two, so it can keep neither. */
    private static Port asUsed(FunctionUnit unit, Port port) {
        return isBound(unit, port, UnitOperation::reads) && isBound(unit, port, UnitOperation::writes)
                ? new Port(
                        port.name(),
                        port.inputSocket(),
                        port.outputSocket(),
                        port.width(),
                        port.triggers(),
                        port.setsOpcode(),
                        true)
                : port;
    }

    private static boolean isBound(
            FunctionUnit unit, Port port, Function<UnitOperation, List<UnitOperation.OperandUse>> uses) {
        return unit.operations().stream()
                .anyMatch(operation -> uses.apply(operation).stream()
                        .anyMatch(use -> operation.portOf(use.operand()).equals(Optional.of(port.name()))));
    }

    private void addPorts(FunctionUnit unit) {
        for (Port declared : unit.ports()) {
            Port port = asUsed(unit, declared);
            add(
                    port.triggers() ? Bank.Kind.TRIGGER : Bank.Kind.OPERAND,
                    unit.name(),
                    port.name(),
                    1,
                    port.width(),
                    List.of(port));
            add(Bank.Kind.RESULT, unit.name(), port.name(), 1, port.width(), List.of(port));
        }
    }

    private void add(Bank.Kind kind, String unit, String portName, int size, int width, List<Port> ports) {
        boolean input = kind == Bank.Kind.OPERAND || kind == Bank.Kind.TRIGGER;
        List<Bank.Tap> reads = new ArrayList<>();
        List<Bank.Tap> writes = new ArrayList<>();
        for (Port port : ports) {
            if (!input) {
                addTap(reads, port.outputSocket(), 0);
            }
            if (kind != Bank.Kind.RESULT) {
                addTap(writes, port.inputSocket(), Math.min(width, machine.wordBits()));
            }
        }
        if (reads.isEmpty() && writes.isEmpty() && (input || kind == Bank.Kind.RESULT)) {
            return;
        }
        Bank bank = new Bank(
                banks.size(),
                kind,
                unit,
                portName,
                locations,
                size,
                width,
                ports.stream().noneMatch(Port::noRegister),
                reads.toArray(Bank.Tap[]::new),
                writes.toArray(Bank.Tap[]::new));
        banks.add(bank);
        byName.put(List.of(input ? Bank.Kind.OPERAND.name() : kind.name(), unit, portName), bank);
        locations += size;
    }

    /** A bus that is narrower than the destination would cut the value, so it does not count as a connection. */
    private void addTap(List<Bank.Tap> taps, @Nullable String socketName, int neededWidth) {
        Integer socket = socketName == null ? null : socketNumbers.get(socketName);
        if (socket == null) {
            return;
        }
        long buses = 0;
        for (String name : machine.sockets().get(socket).buses()) {
            int bus = requireNonNull(busNumbers.get(name));
            buses |= machine.buses().get(bus).width() >= neededWidth ? 1L << bus : 0;
        }
        if ((buses & unguardedBuses) != 0) {
            taps.add(new Bank.Tap(socket, buses & unguardedBuses));
        }
    }

    /** Input ports, triggering or not, are looked up as {@code OPERAND}. A port with no connection has no bank. */
    @Nullable
    Bank find(Bank.Kind kind, String unit, String port) {
        return byName.get(List.of(kind.name(), unit, port));
    }

    Optional<Bank> returnAddress() {
        return banks.stream()
                .filter(bank -> bank.kind() == Bank.Kind.RETURN_ADDRESS)
                .findFirst();
    }

    Bank[] banks() {
        return banks.toArray(Bank[]::new);
    }

    /** The bit of a template's slot: none for a slot that is not a bus. */
    long busBit(String slot) {
        Integer bus = busNumbers.get(slot);
        return bus == null ? 0 : 1L << bus;
    }

    long unguardedBuses() {
        return unguardedBuses;
    }

    Network network(int[] files, int resourceCount) {
        Bank[] all = banks();
        int[] bankOf = new int[locations];
        int[][] hops = new int[all.length][];
        int[] connections = new int[machine.buses().size()];
        for (Bank bank : all) {
            Arrays.fill(bankOf, bank.first(), bank.first() + bank.size(), bank.id());
            hops[bank.id()] = hopsFrom(bank.readBuses(), all, files);
            for (int bus = 0; bus < connections.length; bus++) {
                connections[bus] += (int) ((bank.readBuses() >>> bus & 1) + 2 * (bank.writeBuses() >>> bus & 1));
            }
        }
        int[] busOrder = IntStream.range(0, connections.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(bus -> connections[bus])
                        .thenComparingInt(bus -> machine.buses().get(bus).immediateWidth()))
                .mapToInt(Integer::intValue)
                .toArray();
        return new Network(all, bankOf, connections.length, socketNumbers.size(), resourceCount, busOrder, files, hops);
    }

    private static int[] hopsFrom(long start, Bank[] all, int[] files) {
        int[] hops = new int[all.length];
        Arrays.fill(hops, Network.UNREACHABLE);
        long reached = start;
        for (int count = 1; count <= files.length + 1; count++) {
            for (Bank bank : all) {
                if ((bank.writeBuses() & reached) != 0) {
                    hops[bank.id()] = Math.min(hops[bank.id()], count);
                }
            }
            for (int file : files) {
                reached |= hops[file] <= count ? all[file].readBuses() : 0;
            }
        }
        return hops;
    }
}
