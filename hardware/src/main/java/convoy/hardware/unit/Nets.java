package convoy.hardware.unit;

import convoy.common.machine.Guard;
import convoy.hardware.netlist.Identifiers;
import convoy.hardware.netlist.Net;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The wires of a core: those that the decoder and the interconnect offer to each unit, and those that lead outside. */
public final class Nets {
    public enum UnitKind {
        FUNCTION_UNIT,
        REGISTER_FILE,
        IMMEDIATE_UNIT
    }

    /** A unit's port. Units of different kinds may have one name. */
    public record Place(UnitKind kind, String unit, String port) {}

    /**
     * A port that moves or long immediates write.
     *
     * @param operand a register's index or an opcode, if there is a choice
     * @param opcodes of the operations that a write can start
     */
    public record Sink(Net load, Net data, @Nullable Net operand, Map<String, Long> opcodes) {}

    /** A port that moves read. */
    public record Source(Net value, @Nullable Net index) {}

    /**
     * Bit 0 of a register or port, for the decoder.
     *
     * @param age how many cycles old the value is; -1 is the value of the next cycle
     */
    public record GuardBit(Net net, int age) {}

    /** What starts a hardware loop. */
    public record Loop(Net start, Net iterations, Net length) {}

    private final Identifiers identifiers = new Identifiers();
    private final Map<Place, Sink> sinks = new LinkedHashMap<>();
    private final Map<Place, Source> sources = new LinkedHashMap<>();
    private final Map<Guard, GuardBit> guards = new LinkedHashMap<>();
    private final List<MemoryPort> memoryPorts = new ArrayList<>();
    private final Map<String, Integer> portCounts = new HashMap<>();
    private final List<Device> devices = new ArrayList<>();
    private final Net pc;
    private final Net jump;
    private final Net target;
    private @Nullable Loop loop;

    public Nets(int pcBits) {
        List.of(Net.CLOCK, Net.RESET, Net.RUN).forEach(net -> identifiers.fresh(net.name()));
        pc = net(pcBits, "pc");
        jump = net(1, "jump");
        target = net(pcBits, "jump_target");
    }

    public Identifiers identifiers() {
        return identifiers;
    }

    /** A new net, named after the words. */
    public Net net(int width, String... words) {
        return new Net(identifiers.fresh(String.join("_", words)), width);
    }

    public Map<Place, Sink> sinks() {
        return sinks;
    }

    public Map<Place, Source> sources() {
        return sources;
    }

    /** By the guard that is not inverted. */
    public Map<Guard, GuardBit> guards() {
        return guards;
    }

    public List<MemoryPort> memoryPorts() {
        return memoryPorts;
    }

    public List<Device> devices() {
        return devices;
    }

    /** The address of the instruction that is executing. */
    public Net pc() {
        return pc;
    }

    public Net jump() {
        return jump;
    }

    public Net target() {
        return target;
    }

    public @Nullable Loop loop() {
        return loop;
    }

    Loop addLoop() {
        loop = new Loop(net(1, "loop_start"), net(32, "loop_iterations"), net(pc.width(), "loop_length"));
        return loop;
    }

    void add(Device device) {
        devices.add(device);
    }

    MemoryPort memoryPort(String unit, MemoryShape shape) {
        int number = portCounts.merge(unit, 1, Integer::sum);
        String prefix = unit + "_mem" + (number == 1 ? "" : number);
        MemoryPort port = new MemoryPort(
                shape,
                net(1, prefix, "enable"),
                net(shape.addressBits(), prefix, "address"),
                net(shape.lanes(), prefix, "write"),
                net(shape.wordBits(), prefix, "write_data"),
                net(shape.wordBits(), prefix, "read_data"));
        memoryPorts.add(port);
        return port;
    }
}
