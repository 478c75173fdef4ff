package convoy.hardware.rtl;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import convoy.hardware.encoding.InstructionFormat;
import convoy.hardware.netlist.Identifiers;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Pin;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.VerilogModule;
import convoy.hardware.unit.Device;
import convoy.hardware.unit.MemoryPort;
import convoy.hardware.unit.MemoryShape;
import convoy.hardware.unit.Nets;
import convoy.hardware.unit.RegisterFileModule;
import convoy.hardware.unit.UnitModule;
import convoy.hardware.unit.UserModule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The Verilog of a machine, without its memories. */
public final class Core {
    public static final String NAME = "tta_core";

    /** What {@code rtc} and {@code rtimer} take the clock's frequency to be, as in the simulator. */
    public static final int DEFAULT_MEGAHERTZ = 100;

    /** Names that the templates of the wrapper, the test bench and the harness declare beside the core's ports, and its own. */
    private static final String RESERVED = "code_load code_address code_data exit_address end_address core_stall"
            + " code_words line_bits line_is_open u_core u_system " + NAME;

    /** For the template. */
    public record Instance(String module, String name, List<Pin> pins) {}

    private final InstructionFormat format;
    private final OperationSet operations;
    private final Nets nets;
    private final Fetch fetch;
    private final Interconnect interconnect;
    private final Identifiers moduleNames = new Identifiers();
    private final Map<String, MemoryShape> shapes = new LinkedHashMap<>();
    private final List<VerilogModule> parts = new ArrayList<>();
    private final List<UserModule> userModules = new ArrayList<>();
    private final VerilogModule top;

    private Core(Machine machine, ControlUnit control, AddressSpace code, OperationSet operations, int megahertz) {
        this.operations = operations;
        format = InstructionFormat.of(machine);
        if (format.width() == 0) {
            throw new ConvoyException("the machine's instructions have no bits; connect its units to a bus");
        }
        nets = new Nets(Fetch.pcBits(code));
        List.of(RESERVED.split(" ", -1)).forEach(nets.identifiers()::fresh);
        fetch = Fetch.of(code, format.width(), nets);
        interconnect = new Interconnect(nets);
        parts.add(new Decoder(format, nets, fetch, interconnect).module("tta_decoder"));
        parts.add(interconnect.module("tta_interconnect"));
        addUnits(new MachineIndex(machine), megahertz);
        machine.registerFiles()
                .forEach(file ->
                        parts.add(RegisterFileModule.of(moduleNames.fresh("tta_rf_" + file.name()), file, nets)));
        machine.immediateUnits()
                .forEach(unit ->
                        parts.add(RegisterFileModule.of(moduleNames.fresh("tta_iu_" + unit.name()), unit, nets)));
        parts.add(0, fetch.module("tta_fetch", control.delaySlots(), nets));
        top = assemble();
    }

    public static Core of(Machine machine, OperationSet operations) {
        return of(machine, operations, DEFAULT_MEGAHERTZ);
    }

    /** Refuses a machine that no hardware can be built for. */
    public static Core of(Machine machine, OperationSet operations, int megahertz) {
        ControlUnit control = machine.controlUnit();
        if (control == null) {
            throw new ConvoyException("the machine has no control unit, so it cannot run a program");
        }
        AddressSpace code = machine.codeSpace()
                .orElseThrow(() -> new ConvoyException("the control unit has no address space for instructions"));
        return new Core(machine, control, code, operations, megahertz);
    }

    private void addUnits(MachineIndex index, int megahertz) {
        Map<String, UnitModule> units = new LinkedHashMap<>();
        for (FunctionUnit unit : index.units()) {
            UnitModule module = new UnitModule(index, operations, unit, nets, megahertz);
            module.memoryNeeds().ifPresent(needs -> shapes.merge(needs.space().name(), needs, MemoryShape::and));
            units.put(unit.name(), module);
        }
        units.forEach((name, unit) -> {
            parts.add(unit.build(moduleNames.fresh("tta_fu_" + name), shapes));
            unit.userModule(moduleNames.fresh("user_" + name)).ifPresent(userModules::add);
        });
    }

    private VerilogModule assemble() {
        Pins pins = new Pins();
        List.of(Net.CLOCK, Net.RESET, fetch.stall()).forEach(net -> pins.input(net.name(), net));
        List.of(Net.RUN, nets.pc(), fetch.advance(), fetch.address()).forEach(net -> pins.output(net.name(), net));
        pins.input(fetch.data().name(), fetch.data());
        for (MemoryPort port : nets.memoryPorts()) {
            port.outputs().forEach(net -> pins.output(net.name(), net));
            pins.input(port.readData().name(), port.readData());
        }
        addDevices(pins);
        List<Instance> instances = new ArrayList<>();
        parts.forEach(part -> instances.add(instance(part.name(), part.pins(), part.text())));
        userModules.forEach(module -> instances.add(instance(
                module.name(),
                module.pins(),
                module.pins().stream().map(Pin::name).collect(Collectors.joining(" ")))));
        Set<Net> wires = new LinkedHashSet<>();
        instances.forEach(each -> each.pins.stream().filter(Pin::output).forEach(pin -> wires.add(pin.net())));
        pins.list().forEach(pin -> wires.remove(pin.net()));
        Set<Net> read = instances.stream()
                .flatMap(each -> each.pins.stream())
                .filter(pin -> !pin.output())
                .map(Pin::net)
                .collect(Collectors.toSet());
        Set<String> onlyDriven =
                wires.stream().filter(net -> !read.contains(net)).map(Net::name).collect(Collectors.toSet());
        return pins.module(NAME, "core.v", Map.of("wires", List.copyOf(wires), "instances", instances), onlyDriven);
    }

    /** An instance must not be called what a signal inside it is, and the ADF can give a signal any name. */
    private Instance instance(String module, List<Pin> pins, String inside) {
        String name;
        do {
            name = nets.identifiers().fresh(module.replaceFirst("^(tta_)?", "u_"));
        } while (Pattern.compile("\\b" + name + "\\b").matcher(inside).find());
        return new Instance(module, name, pins);
    }

    void addDevices(Pins pins) {
        for (Device device : nets.devices()) {
            device.inputs().values().forEach(net -> pins.input(net.name(), net));
            device.outputs().values().forEach(net -> pins.output(net.name(), net));
        }
    }

    /** The top module, then those that it is made of, apart from the user's. */
    public List<VerilogModule> modules() {
        List<VerilogModule> all = new ArrayList<>(List.of(top));
        all.addAll(parts);
        return all;
    }

    public VerilogModule top() {
        return top;
    }

    public List<UserModule> userModules() {
        return userModules;
    }

    public InstructionFormat format() {
        return format;
    }

    public OperationSet operations() {
        return operations;
    }

    public Fetch fetch() {
        return fetch;
    }

    public Nets nets() {
        return nets;
    }

    /** One for each address space that has a port. */
    public List<MemoryShape> memories() {
        return List.copyOf(shapes.values());
    }

    /** One for each bus. */
    public List<Interconnect.Probe> probes() {
        return interconnect.probes();
    }
}
