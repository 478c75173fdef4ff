package convoy.common.testing;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assembles a machine from short descriptions. Every port gets sockets of its own, on the buses given by index. */
public final class MachineBuilder {
    /**
     * An operation of a unit.
     *
     * @param busyCycles how long it keeps other such operations out of the unit; 0 if fully pipelined
     */
    public record Timing(String operation, int latency, int busyCycles) {}

    private final Set<Machine.Flag> flags = EnumSet.noneOf(Machine.Flag.class);
    private final List<Bus> buses = new ArrayList<>();
    private final List<Socket> sockets = new ArrayList<>();
    private final List<FunctionUnit> units = new ArrayList<>();
    private final List<RegisterFile> files = new ArrayList<>();
    private final List<AddressSpace> spaces = new ArrayList<>();
    private final List<ImmediateUnit> immediateUnits = new ArrayList<>();
    private final List<Template> templates = new ArrayList<>(List.of(new Template("no_limm", List.of())));
    private final List<String> immediateSlots = new ArrayList<>();
    private final int width;
    private @Nullable ControlUnit control;
    private OperationSet known = OperationSet.BASE;

    public MachineBuilder(int width, Collection<Machine.Flag> flags) {
        this.width = width;
        this.flags.addAll(flags);
    }

    public static List<Timing> pipelined(int latency, String operations) {
        return blocking(latency, 0, operations);
    }

    public static List<Timing> blocking(int latency, int busyCycles, String operations) {
        return Stream.of(operations.split(" ", -1))
                .map(name -> new Timing(name, latency, busyCycles))
                .toList();
    }

    public static List<Guard> bothWays(String file, int registers) {
        return IntStream.range(0, 2 * registers)
                .<Guard>mapToObj(i -> new Guard.OfRegister(file, i / 2, i % 2 == 1))
                .toList();
    }

    /** Lets the units that follow have operations of the user's. */
    public void define(OperationSet operations) {
        known = operations;
    }

    public void bus(int immediateWidth, boolean signed, List<Guard> guards) {
        buses.add(new Bus("B" + buses.size(), width, guards, true, false, List.of("seg1"), immediateWidth, signed));
    }

    public void space(String name, long minAddress, long maxAddress, Integer... ids) {
        spaces.add(new AddressSpace(name, 8, minAddress, maxAddress, true, List.of(ids)));
    }

    public void unit(String name, @Nullable String space, List<Timing> operations, Supplier<List<Integer>> wiring) {
        unit(name, space, operations, wiring, 1, false);
    }

    /**
     * Adds a function unit.
     *
     * @param trigger the input on the trigger port, or the last one of an operation that has fewer
     * @param noRegister whether its other input ports hold no value
     */
    public void unit(
            String name,
            @Nullable String space,
            List<Timing> operations,
            Supplier<List<Integer>> wiring,
            int trigger,
            boolean noRegister) {
        units.add(functionUnit(name, space, operations, wiring, trigger, noRegister));
    }

    private FunctionUnit functionUnit(
            String name,
            @Nullable String space,
            List<Timing> timings,
            Supplier<List<Integer>> wiring,
            int trigger,
            boolean noRegister) {
        List<UnitOperation> operations =
                timings.stream().map(timing -> operation(timing, trigger)).toList();
        Set<String> portNames = new TreeSet<>();
        operations.forEach(operation -> operation.bindings().forEach(binding -> portNames.add(binding.port())));
        List<Port> ports = new ArrayList<>();
        for (String port : portNames) {
            boolean triggers = port.equals("in1t");
            boolean input = port.startsWith("in");
            String socket = socket(name + "_" + port, input, wiring);
            ports.add(new Port(
                    port,
                    input ? socket : null,
                    input ? null : socket,
                    width,
                    triggers,
                    triggers,
                    noRegister && input && !triggers));
        }
        return new FunctionUnit(name, List.copyOf(ports), operations, space);
    }

    private UnitOperation operation(Timing timing, int trigger) {
        Operation operation = known.find(timing.operation()).orElseThrow();
        int inputs = operation.inputs().size();
        // The control unit's trigger port is the program counter, so it takes the target, which is the last input.
        int triggering = operation.has(Operation.Property.CONTROL_FLOW) ? inputs : Math.min(trigger, inputs);
        List<UnitOperation.Binding> bindings = new ArrayList<>();
        List<UnitOperation.OperandUse> reads = new ArrayList<>();
        List<UnitOperation.OperandUse> writes = new ArrayList<>();
        for (int operand = 1; operand <= inputs; operand++) {
            String port = operand == triggering ? "in1t" : "in" + (operand < triggering ? operand + 1 : operand);
            bindings.add(new UnitOperation.Binding(operand, port));
            reads.add(new UnitOperation.OperandUse(operand, 0, 1));
        }
        for (int output = 1; output <= operation.outputs().size(); output++) {
            bindings.add(new UnitOperation.Binding(inputs + output, "out" + output));
            writes.add(new UnitOperation.OperandUse(inputs + output, timing.latency() - 1, 1));
        }
        List<UnitOperation.ResourceUse> resources = timing.busyCycles() == 0
                ? List.of()
                : List.of(new UnitOperation.ResourceUse("core", 0, timing.busyCycles()));
        return new UnitOperation(timing.operation(), bindings, resources, reads, writes);
    }

    public void file(String name, int size, int bits, int reads, int writes, Supplier<List<Integer>> wiring) {
        file(new RegisterFile(name, RegisterFile.Type.NORMAL, size, bits, 0, List.of(), false), reads, writes, wiring);
    }

    /** Adds a file like the given one, with new ports. */
    public void file(RegisterFile file, int reads, int writes, Supplier<List<Integer>> wiring) {
        List<Port> ports = filePorts(file.name(), file.width(), reads, writes, wiring);
        files.add(new RegisterFile(
                file.name(), file.type(), file.size(), file.width(), file.guardLatency(), ports, file.zeroRegister()));
    }

    public void immediateUnit(String name, int size, boolean signed, Supplier<List<Integer>> wiring) {
        immediateUnits.add(new ImmediateUnit(name, size, width, signed, filePorts(name, width, 1, 0, wiring)));
    }

    /** Adds a template that takes {@code bits} from each slot. A slot that is not a bus is declared here. */
    public void template(String unit, int bits, String... slots) {
        for (String slot : slots) {
            if (buses.stream().noneMatch(bus -> bus.name().equals(slot)) && !immediateSlots.contains(slot)) {
                immediateSlots.add(slot);
            }
        }
        templates.add(new Template(
                "limm" + templates.size(),
                Stream.of(slots)
                        .map(slot -> new Template.Slot(slot, bits, unit))
                        .toList()));
    }

    public void control(String operations, int delaySlots, int guardLatency, Supplier<List<Integer>> wiring) {
        FunctionUnit unit = functionUnit("gcu", "instructions", pipelined(1, operations), wiring, 1, false);
        Port returnAddress = new Port(
                "ra",
                socket("gcu_ra_in", true, wiring),
                socket("gcu_ra_out", false, wiring),
                width,
                false,
                false,
                false);
        control = new ControlUnit(unit, List.of(returnAddress), "ra", delaySlots, guardLatency);
    }

    public Machine build() {
        return new Machine(
                flags,
                buses,
                sockets,
                List.of(),
                units,
                files,
                spaces,
                control,
                immediateUnits,
                templates,
                immediateSlots);
    }

    private List<Port> filePorts(String owner, int bits, int reads, int writes, Supplier<List<Integer>> wiring) {
        List<Port> ports = new ArrayList<>();
        for (int i = 1; i <= reads; i++) {
            ports.add(new Port("r" + i, null, socket(owner + "_r" + i, false, wiring), bits, false, false, false));
        }
        for (int i = 1; i <= writes; i++) {
            ports.add(new Port("w" + i, socket(owner + "_w" + i, true, wiring), null, bits, false, false, false));
        }
        return List.copyOf(ports);
    }

    private String socket(String name, boolean input, Supplier<List<Integer>> wiring) {
        List<String> connected =
                wiring.get().stream().distinct().sorted().map(bus -> "B" + bus).toList();
        sockets.add(new Socket(name, input ? Socket.Direction.INPUT : Socket.Direction.OUTPUT, connected));
        return name;
    }
}
