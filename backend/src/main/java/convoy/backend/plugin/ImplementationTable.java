package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns each unit's operations into {@link Implementation}s, and says why one cannot be used. */
final class ImplementationTable {
    private final Machine machine;
    private final OperationSet operations;
    private final BankTable table;
    private final Bank[] banks;
    private final int[] files;
    private final long fileReads;
    private final long fileWrites;
    private final Map<List<String>, Integer> resources = new HashMap<>();

    final List<Implementation> usable = new ArrayList<>();

    /** Faults in the machine's description, which matter even if no program needs the operation. */
    final Set<String> faults = new LinkedHashSet<>();

    /** For an operation that a unit has but cannot run, the reason. */
    final Map<String, String> obstacles = new TreeMap<>();

    ImplementationTable(Machine machine, OperationSet operations, BankTable table, int[] files) {
        this.machine = machine;
        this.operations = operations;
        this.table = table;
        this.banks = table.banks();
        this.files = files;
        // Without registers, which is reported apart, any connection counts.
        fileReads = Arrays.stream(files)
                .mapToLong(file -> banks[file].readBuses())
                .reduce((a, b) -> a | b)
                .orElse(-1);
        fileWrites = Arrays.stream(files)
                .mapToLong(file -> banks[file].writeBuses())
                .reduce((a, b) -> a | b)
                .orElse(-1);
        machine.functionUnits().forEach(this::addUnit);
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            addUnit(control.unit());
        }
    }

    int resourceCount() {
        return resources.size();
    }

    private void addUnit(FunctionUnit unit) {
        for (UnitOperation each : unit.operations()) {
            // An operation with no definition is left unused; it is reported if a program asks for it.
            Operation definition = operations.find(each.name()).orElse(null);
            if (operations.emulated().contains(each.name())) {
                obstacles.put(
                        each.name(),
                        "operation " + each.name() + ": --emulate names it, but C needs it and nothing that is left can"
                                + " take its place");
            } else if (definition != null
                    && definition.lanesFit(machine.wordBits())
                    && isWellFormed(unit, each, definition)
                    && isConnected(unit, each, definition)) {
                Implementation implementation = implementation(unit, each, definition);
                if (canFeed(implementation, 0, 0, new BitSet())) {
                    usable.add(implementation);
                } else {
                    obstacles.putIfAbsent(
                            each.name(),
                            "unit " + unit.name() + ": the no-register ports of " + each.name()
                                    + " must be written in one cycle, but there are not enough buses and register file read"
                                    + " ports for that; add some, or give the ports a register");
                }
            }
        }
    }

    private boolean isScalar(UnitOperation operation) {
        return operations.find(operation.name()).stream()
                .flatMap(Operation::operands)
                .allMatch(operand -> operand.elementCount() == 1);
    }

    /** Whether a unit is meant to work on vector registers, so that it need not reach the others. */
    private boolean servesVectors(FunctionUnit unit) {
        return !unit.operations().stream().allMatch(this::isScalar)
                || unit.ports().stream().anyMatch(port -> port.width() > Long.SIZE);
    }

    private boolean isWellFormed(FunctionUnit unit, UnitOperation each, Operation definition) {
        int before = faults.size();
        String place = "unit " + unit.name() + ": ";
        int inputs = definition.inputs().size();
        boolean triggered = false;
        boolean bound = true;
        Map<List<Object>, Integer> firstOnPort = new HashMap<>();
        for (int operand = 1; operand <= inputs + definition.outputs().size(); operand++) {
            String name = each.portOf(operand).orElse(null);
            Port port = name == null ? null : unit.port(name).orElse(null);
            String what = "operand " + operand + " of " + each.name();
            bound &= port != null;
            if (name == null) {
                faults.add(place + what + " is not bound to a port; add a <bind> for it");
            } else if (port == null) {
                faults.add(place + what + " is bound to the missing port " + name + "; add the port or bind another");
            } else if (operand > inputs && each.latency(operand) == 0) {
                faults.add(place + "the pipeline never writes " + what + "; add a <writes> for it");
            }
            if (port != null && each.name().equals("stdout") && port.width() < Byte.SIZE) {
                faults.add("port " + unit.name() + "." + name + ": its " + port.width()
                        + " bits cannot carry a byte to stdout; make it 8 bits wide");
            }
            Integer rival = name == null ? null : firstOnPort.putIfAbsent(List.of(name, operand <= inputs), operand);
            if (rival != null) {
                faults.add(place + what + " shares port " + name + " with operand " + rival + "; bind it to another");
            }
            triggered |= port != null && operand <= inputs && port.triggers();
        }
        if (bound && !triggered && inputs > 0) {
            faults.add(place + "no input of " + each.name()
                    + " is bound to a trigger port; mark one port with <triggers/>");
        }
        boolean memory =
                definition.has(Operation.Property.READS_MEMORY) || definition.has(Operation.Property.WRITES_MEMORY);
        if (memory && !isBarrier(definition) && unit.addressSpace() == null) {
            faults.add(place + "it accesses memory but has no address space; name one in its <address-space>");
            return false;
        }
        return faults.size() == before && triggered;
    }

    /** A memory operation that names no place, and is the user's or a device's, only orders the accesses around it. */
    private boolean isBarrier(Operation definition) {
        return (operations.custom().contains(definition) || definition.has(Operation.Property.SIDE_EFFECTS))
                && definition.semantics().isEmpty()
                && definition.inputs().stream().noneMatch(Operation.Operand::isAddress);
    }

    private boolean isConnected(FunctionUnit unit, UnitOperation each, Operation definition) {
        boolean connected = true;
        for (int operand = 1;
                operand <= definition.inputs().size() + definition.outputs().size();
                operand++) {
            boolean input = operand <= definition.inputs().size();
            String port = each.portOf(operand).orElseThrow();
            Bank bank = table.find(input ? Bank.Kind.OPERAND : Bank.Kind.RESULT, unit.name(), port);
            if (bank == null || (input ? bank.writeBuses() & fileReads : bank.readBuses() & fileWrites) == 0) {
                if (servesVectors(unit)) {
                    return false;
                }
                WithheldFile withheld = bank == null ? null : withheldFileAt(bank, input);
                if (withheld != null) {
                    // That is the designer's choice, and no mistake unless C needs the operation.
                    obstacles.putIfAbsent(
                            each.name(),
                            withheld.describe() + ", and no other file serves port " + unit.name() + "." + port + "; "
                                    + withheld.remedy() + ", or connect the port to another file");
                    return false;
                }
                connected = false;
                obstacles.putIfAbsent(
                        each.name(),
                        "port " + unit.name() + "." + port
                                + (input
                                        ? ": nothing reaches it from a register file"
                                        : ": its value reaches no register file")
                                + "; connect it and a file of " + machine.wordBits()
                                + "-bit registers to one bus that is wide enough");
            }
        }
        return connected;
    }

    /** A file that would serve the port if the compiler were allowed to use it. */
    private @Nullable WithheldFile withheldFileAt(Bank port, boolean input) {
        for (int id = 0; id < machine.registerFiles().size(); id++) {
            WithheldFile file =
                    WithheldFile.of(machine.registerFiles().get(id), machine).orElse(null);
            long shared = input ? port.writeBuses() & banks[id].readBuses() : port.readBuses() & banks[id].writeBuses();
            if (shared != 0 && file != null) {
                return file;
            }
        }
        return null;
    }

    /** Whether the inputs that must arrive in the trigger cycle can each have a bus and a read socket of their own. */
    private boolean canFeed(Implementation implementation, int input, long takenBuses, BitSet takenSockets) {
        if (input == implementation.inputs().length) {
            return true;
        }
        Bank port = banks[implementation.inputs()[input]];
        if (files.length == 0 || (port.holds() && input != implementation.trigger())) {
            return canFeed(implementation, input + 1, takenBuses, takenSockets);
        }
        for (int file : files) {
            for (Bank.Tap read : banks[file].reads()) {
                BitSet sockets = (BitSet) takenSockets.clone();
                int write = port.writes()[0].socket();
                if (sockets.get(read.socket()) || sockets.get(write)) {
                    continue;
                }
                sockets.set(read.socket());
                sockets.set(write);
                for (long rest = read.buses() & port.writeBuses() & ~takenBuses; rest != 0; rest &= rest - 1) {
                    if (canFeed(implementation, input + 1, takenBuses | Long.lowestOneBit(rest), sockets)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private Implementation implementation(FunctionUnit unit, UnitOperation each, Operation definition) {
        int[] inputs = new int[definition.inputs().size()];
        int[] holds = new int[inputs.length];
        int[] outputs = new int[definition.outputs().size()];
        int[] latencies = new int[outputs.length];
        int trigger = 0;
        boolean control = definition.has(Operation.Property.CONTROL_FLOW)
                || definition.has(Operation.Property.BRANCH)
                || definition.has(Operation.Property.CALL);
        for (int i = 0; i < inputs.length; i++) {
            int operand = i + 1;
            Bank bank = requireNonNull(table.find(
                    Bank.Kind.OPERAND, unit.name(), each.portOf(operand).orElseThrow()));
            inputs[i] = bank.id();
            trigger = bank.kind() == Bank.Kind.TRIGGER ? i : trigger;
            holds[i] = each.reads().stream()
                    .filter(use -> use.operand() == operand && !control)
                    .mapToInt(use -> use.startCycle() + use.cycles())
                    .reduce(1, Math::max);
        }
        for (int i = 0; i < outputs.length; i++) {
            int operand = inputs.length + i + 1;
            outputs[i] = requireNonNull(table.find(
                            Bank.Kind.RESULT, unit.name(), each.portOf(operand).orElseThrow()))
                    .id();
            latencies[i] = each.latency(operand);
        }
        List<int[]> taken = control ? List.of() : reservations(unit, each);
        boolean invalidates = machine.flags().contains(Machine.Flag.TRIGGER_INVALIDATES_OLD_RESULTS);
        int[] invalidated = Arrays.stream(banks)
                .filter(bank -> invalidates
                        && bank.kind() == Bank.Kind.RESULT
                        && bank.unit().equals(unit.name()))
                .mapToInt(Bank::id)
                .toArray();
        int drain = Arrays.stream(holds).reduce(1, Math::max);
        for (UnitOperation other : unit.operations()) {
            for (int[] theirs : reservations(unit, other)) {
                for (int[] mine : taken) {
                    drain = mine[0] == theirs[0] ? Math.max(drain, mine[1] - theirs[1] + 1) : drain;
                }
            }
        }
        return new Implementation(
                each.name(),
                unit.name(),
                inputs,
                trigger,
                holds,
                outputs,
                latencies,
                taken.stream().flatMapToInt(Arrays::stream).toArray(),
                invalidated,
                invalidates ? Arrays.stream(latencies).reduce(drain, Math::max) : drain,
                Objects.requireNonNullElse(unit.addressSpace(), ""),
                PortWidths.suffice(
                        definition,
                        IntStream.concat(Arrays.stream(inputs), Arrays.stream(outputs))
                                .map(id -> banks[id].width())
                                .toArray(),
                        machine.wordBits()));
    }

    /** Pairs of resource and cycle. Ports count as resources, as they do in the hardware. */
    private List<int[]> reservations(FunctionUnit unit, UnitOperation each) {
        Set<List<Integer>> taken = new LinkedHashSet<>();
        for (UnitOperation.ResourceUse use : each.resources()) {
            reserve(taken, List.of(unit.name(), "resource", use.resource()), use.startCycle(), use.cycles());
        }
        for (List<UnitOperation.OperandUse> uses : List.of(each.reads(), each.writes())) {
            for (UnitOperation.OperandUse use : uses) {
                String port = each.portOf(use.operand()).orElse("");
                reserve(taken, List.of(unit.name(), "port", port), use.startCycle(), use.cycles());
            }
        }
        return taken.stream().map(pair -> new int[] {pair.get(0), pair.get(1)}).toList();
    }

    private void reserve(Set<List<Integer>> taken, List<String> name, int start, int cycles) {
        int resource = resources.computeIfAbsent(name, unused -> resources.size());
        for (int cycle = start; cycle < start + cycles; cycle++) {
            taken.add(List.of(resource, cycle));
        }
    }
}
