package convoy.hardware.rtl;

import convoy.hardware.netlist.Identifiers;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.VerilogModule;
import convoy.hardware.unit.MemoryPort;
import convoy.hardware.unit.MemoryShape;
import convoy.hardware.unit.Nets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A core with its memories, ports to load them, and the logic that sees a program finish. */
public final class Wrapper {
    static final String NAME = "tta_system";

    /** What the memories hold unless their parameters are set. Machines declare far more than an FPGA has. */
    private static final long DEFAULT_WORDS = 1 << 14;

    /**
     * A data memory, for the templates.
     *
     * @param parameter the name of the wrapper's parameter for its size
     * @param fault high after an access to a word that the memory lacks
     */
    public record Memory(
            MemoryShape shape,
            VerilogModule module,
            String instance,
            String parameter,
            long words,
            Net load,
            Net address,
            Net data,
            Net contents,
            Net fault) {}

    private final Core core;
    private final Net host = new Net("host", 1);
    private final Identifiers moduleNames = new Identifiers();
    private final List<Memory> memories = new ArrayList<>();
    private final VerilogModule top;

    Wrapper(Core core) {
        this.core = core;
        core.memories().forEach(shape -> memories.add(memory(shape)));
        Pins pins = new Pins();
        int pcBits = core.nets().pc().width();
        Stream.of(
                        Net.CLOCK,
                        Net.RESET,
                        core.fetch().stall(),
                        new Net("code_load", 1),
                        new Net("code_address", core.fetch().address().width()),
                        new Net("code_data", core.format().width()),
                        new Net("exit_address", pcBits),
                        new Net("end_address", pcBits))
                .forEach(net -> pins.input(net.name(), net));
        Stream.of(core.nets().pc(), new Net("cycles", 64), new Net("finished", 1), new Net("fault", 1))
                .forEach(net -> pins.output(net.name(), net));
        for (Memory memory : memories) {
            Stream.of(memory.load, memory.address, memory.data).forEach(net -> pins.input(net.name(), net));
            pins.output(memory.contents.name(), memory.contents);
        }
        core.addDevices(pins);
        top = pins.module(
                NAME,
                "system.v",
                Map.of(
                        "core",
                        core,
                        "memories",
                        memories,
                        "codeWords",
                        Math.max(2, Math.min(core.fetch().words(), DEFAULT_WORDS))));
    }

    private Memory memory(MemoryShape shape) {
        Nets nets = core.nets();
        String space = shape.space().name();
        List<MemoryPort> ports = nets.memoryPorts().stream()
                .filter(port -> port.shape().equals(shape))
                .toList();
        Net load = nets.net(1, space, "load");
        Net address = nets.net(shape.addressBits(), space, "address");
        Net data = nets.net(shape.wordBits(), space, "data");
        Net contents = nets.net(shape.wordBits(), space, "contents");
        Net fault = nets.net(1, space, "fault");
        Pins pins = new Pins();
        pins.input("clk", Net.CLOCK);
        pins.input("host", host);
        pins.input("host_load", load);
        pins.input("host_address", address);
        pins.input("host_data", data);
        pins.output("host_contents", contents);
        pins.output("lacks_word", fault);
        for (int i = 0; i < ports.size(); i++) {
            pins.input("enable" + i, ports.get(i).enable());
            pins.input("address" + i, ports.get(i).address());
            pins.input("write" + i, ports.get(i).write());
            pins.input("write_data" + i, ports.get(i).writeData());
            pins.output("read_data" + i, ports.get(i).readData());
        }
        long words = shape.lastWord() - shape.firstWord() + 1;
        long size = Math.max(2, Math.min(words, DEFAULT_WORDS));
        VerilogModule module = pins.module(
                moduleNames.fresh("tta_ram_" + space),
                "ram.v",
                Map.of("shape", shape, "title", Identifiers.quoted(space), "count", ports.size(), "size", size));
        return new Memory(
                shape,
                module,
                nets.identifiers().fresh("u_ram_" + space),
                nets.identifiers().fresh(space.toUpperCase(Locale.ROOT) + "_WORDS"),
                size,
                load,
                address,
                data,
                contents,
                fault);
    }

    VerilogModule top() {
        return top;
    }

    List<Memory> memories() {
        return memories;
    }
}
