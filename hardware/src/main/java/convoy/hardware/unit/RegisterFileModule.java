package convoy.hardware.unit;

import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.RegisterFile;
import convoy.hardware.encoding.Code;
import convoy.hardware.netlist.Identifiers;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.VerilogModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The module of a register file or an immediate unit. */
public final class RegisterFileModule {
    /** Up to so many registers, or bits in each, flip-flops are smaller than LUT RAM. */
    private static final int FEW = 2;

    /** A port, for the template. A read has no {@code load}. */
    public record Access(String load, String index, String data, int width) {}

    /** A guard's bit, for the template. */
    public record Watch(String pin, int index, int age) {}

    private RegisterFileModule() {}

    public static VerilogModule of(String name, RegisterFile file, Nets nets) {
        return of(name, Nets.UnitKind.REGISTER_FILE, file, nets);
    }

    public static VerilogModule of(String name, ImmediateUnit unit, Nets nets) {
        RegisterFile file =
                new RegisterFile(unit.name(), RegisterFile.Type.NORMAL, unit.size(), unit.width(), 0, List.of(), false);
        return of(name, Nets.UnitKind.IMMEDIATE_UNIT, file, nets);
    }

    private static VerilogModule of(String name, Nets.UnitKind kind, RegisterFile file, Nets nets) {
        Pins pins = Pins.clocked(Net.RUN);
        List<Access> writes = new ArrayList<>();
        List<Access> reads = new ArrayList<>();
        List<Watch> guards = new ArrayList<>();
        // The prefixes keep the ADF's names apart from the template's own.
        nets.sinks().forEach((place, sink) -> {
            if (place.kind() == kind && place.unit().equals(file.name())) {
                String port = "write_" + place.port();
                writes.add(new Access(
                        pins.input(port + "_load", sink.load()),
                        index(pins, port, sink.operand()),
                        pins.input(port + "_data", sink.data()),
                        sink.data().width()));
            }
        });
        nets.sources().forEach((place, source) -> {
            if (place.kind() == kind && place.unit().equals(file.name())) {
                String port = "read_" + place.port();
                reads.add(new Access(
                        "", index(pins, port, source.index()), pins.output(port + "_data", source.value()), 0));
            }
        });
        nets.guards().forEach((guard, bit) -> {
            if (kind == Nets.UnitKind.REGISTER_FILE
                    && guard instanceof Guard.OfRegister register
                    && register.file().equals(file.name())) {
                guards.add(new Watch(pins.output("guard" + register.index(), bit.net()), register.index(), bit.age()));
            }
        });
        return pins.module(
                name,
                "register_file.v",
                Map.of(
                        "what",
                        kind == Nets.UnitKind.REGISTER_FILE ? "register file" : "immediate unit",
                        "title",
                        Identifiers.quoted(file.name()),
                        "file",
                        file,
                        "indexBits",
                        Math.max(1, Code.indexWidth(file.size())),
                        "inRam",
                        file.size() > FEW && file.width() > FEW && !writes.isEmpty(),
                        "writes",
                        writes,
                        "reads",
                        reads,
                        "guards",
                        guards));
    }

    private static String index(Pins pins, String port, @Nullable Net net) {
        return net == null ? "1'b0" : pins.input(port + "_index", net);
    }
}
