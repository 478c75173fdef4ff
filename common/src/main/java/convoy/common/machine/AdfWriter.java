package convoy.common.machine;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes a machine as an ADF file, in the element order that OpenASIP's schema demands. */
public final class AdfWriter {
    private final Machine machine;
    private final StringBuilder xml = new StringBuilder();

    private AdfWriter(Machine machine) {
        this.machine = machine;
    }

    public static byte[] write(Machine machine) {
        return new AdfWriter(machine).document().getBytes(StandardCharsets.UTF_8);
    }

    private String document() {
        xml.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<adf version=\"1.20\">\n");
        machine.flags().forEach(flag -> line(1, "<" + AdfReader.tagOf(flag) + "/>"));
        machine.buses().forEach(this::bus);
        machine.sockets().forEach(this::socket);
        for (Machine.Bridge bridge : machine.bridges()) {
            String ends = tag("reads-from", bridge.sourceBus()) + tag("writes-to", bridge.destinationBus());
            line(1, named("bridge", bridge.name(), ends));
        }
        machine.functionUnits().forEach(this::functionUnit);
        machine.registerFiles().forEach(this::registerFile);
        machine.addressSpaces().forEach(this::addressSpace);
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            controlUnit(control);
        }
        machine.immediateUnits().forEach(this::immediateUnit);
        machine.immediateSlots().forEach(slot -> line(1, named("immediate-slot", slot, "")));
        return xml.append("</adf>\n").toString();
    }

    private void bus(Bus bus) {
        open("bus", bus.name());
        line(2, tag("width", bus.width()));
        for (Bus.Condition condition : bus.conditions()) {
            Guard guard = condition.guard();
            if (guard == null) {
                line(2, tag("guard", condition.possible() ? "<always-true/>" : "<always-false/>"));
            } else {
                line(2, tag("guard", tag(guard.inverted() ? "inverted-expr" : "simple-expr", guardTerm(guard))));
            }
        }
        List<String> segments = bus.segments();
        for (int i = 0; i < segments.size(); i++) {
            String next = i + 1 < segments.size() ? segments.get(i + 1) : "";
            line(2, named("segment", segments.get(i), tag("writes-to", next)));
        }
        line(2, tag("short-immediate", extension(bus.signExtendsImmediates()) + tag("width", bus.immediateWidth())));
        line(1, "</bus>");
    }

    private static String guardTerm(Guard guard) {
        if (guard instanceof Guard.OfRegister register) {
            return tag("bool", tag("name", register.file()) + tag("index", register.index()));
        }
        Guard.OfPort port = (Guard.OfPort) guard;
        return tag("unit", tag("name", port.unit()) + tag("port", port.port()));
    }

    private void socket(Socket socket) {
        open("socket", socket.name());
        String direction = socket.direction() == Socket.Direction.INPUT ? "reads-from" : "writes-to";
        for (String name : socket.buses()) {
            Bus bus = machine.buses().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow();
            line(
                    2,
                    tag(
                            direction,
                            tag("bus", name)
                                    + tag(
                                            "segment",
                                            bus.segments()
                                                    .get(Math.min(
                                                            socket.segmentOn(name),
                                                            bus.segments().size() - 1)))));
        }
        line(1, "</socket>");
    }

    private void functionUnit(FunctionUnit unit) {
        open("function-unit", unit.name());
        unit.ports().forEach(port -> unitPort("port", port));
        unit.operations().forEach(operation -> operation("operation", operation));
        line(2, tag("address-space", Objects.toString(unit.addressSpace(), "")));
        line(1, "</function-unit>");
    }

    private void controlUnit(ControlUnit control) {
        open("global-control-unit", control.unit().name());
        control.unit().ports().forEach(port -> unitPort("port", port));
        control.specialPorts().forEach(port -> unitPort("special-port", port));
        line(2, tag("return-address", Objects.toString(control.returnAddressPort(), "")));
        control.unit().operations().forEach(operation -> operation("ctrl-operation", operation));
        line(2, tag("address-space", Objects.toString(control.unit().addressSpace(), "")));
        line(2, tag("delay-slots", control.delaySlots()));
        line(2, tag("guard-latency", control.guardLatency()));
        line(1, "</global-control-unit>");
    }

    private void unitPort(String kind, Port port) {
        String flags = (port.triggers() ? "<triggers/>" : "")
                + (port.setsOpcode() ? "<sets-opcode/>" : "")
                + (port.noRegister() ? "<no-register/>" : "");
        line(2, named(kind, port.name(), connections(port) + tag("width", port.width()) + flags));
    }

    private static String connections(Port port) {
        return (port.inputSocket() == null ? "" : tag("connects-to", port.inputSocket()))
                + (port.outputSocket() == null ? "" : tag("connects-to", port.outputSocket()));
    }

    private void operation(String kind, UnitOperation operation) {
        line(2, "<" + kind + ">");
        StringBuilder head = new StringBuilder(tag("name", operation.name()));
        operation.bindings().forEach(binding -> head.append(named("bind", binding.operand(), binding.port())));
        line(3, head.toString());
        line(3, "<pipeline>");
        operation.resources().forEach(use -> stage("resource", use.resource(), use.startCycle(), use.cycles()));
        operation.reads().forEach(use -> stage("reads", use.operand(), use.startCycle(), use.cycles()));
        operation.writes().forEach(use -> stage("writes", use.operand(), use.startCycle(), use.cycles()));
        line(3, "</pipeline>");
        line(2, "</" + kind + ">");
    }

    private void stage(String kind, Object name, int start, int cycles) {
        line(4, named(kind, name, tag("start-cycle", start) + tag("cycles", cycles)));
    }

    private void registerFile(RegisterFile file) {
        open("register-file", file.name());
        long writes =
                file.ports().stream().filter(port -> port.inputSocket() != null).count();
        fileHead(file.type().name().toLowerCase(Locale.ROOT), file.size(), file.width(), file.ports(), writes);
        line(2, file.guardLatency() > 0 ? tag("guard-latency", file.guardLatency()) : "");
        file.ports().forEach(port -> line(2, named("port", port.name(), connections(port))));
        line(2, file.zeroRegister() ? tag("zero-register", true) : "");
        line(1, "</register-file>");
    }

    private void fileHead(String type, int size, int width, List<Port> ports, long writes) {
        long reads = ports.stream().filter(port -> port.outputSocket() != null).count();
        line(2, tag("type", type) + tag("size", size) + tag("width", width));
        line(2, tag("max-reads", Math.max(1, reads)) + tag("max-writes", Math.max(1, writes)));
    }

    private void immediateUnit(ImmediateUnit unit) {
        open("immediate-unit", unit.name());
        fileHead("normal", unit.size(), unit.width(), unit.ports(), 1);
        line(2, extension(unit.signExtends()));
        unit.ports().forEach(port -> line(2, named("port", port.name(), connections(port))));
        for (Template template : machine.templates()) {
            String slots = template.slots().stream()
                    .filter(slot -> slot.immediateUnit().equals(unit.name()))
                    .map(slot -> tag("slot", tag("name", slot.name()) + tag("width", slot.width())))
                    .collect(Collectors.joining());
            if (!slots.isEmpty() || template.slots().isEmpty()) {
                line(2, named("template", template.name(), slots));
            }
        }
        line(1, "</immediate-unit>");
    }

    private void addressSpace(AddressSpace space) {
        open("address-space", space.name());
        line(2, tag("width", space.width()));
        line(2, tag("min-address", space.minAddress()) + tag("max-address", space.maxAddress()));
        line(2, space.shared() ? "" : tag("shared-memory", false));
        space.ids().forEach(id -> line(2, tag("numerical-id", id)));
        line(1, "</address-space>");
    }

    private static String extension(boolean sign) {
        return tag("extension", sign ? "sign" : "zero");
    }

    // Valid names hold no character that XML would need escaped.
    private static String tag(String tag, Object content) {
        return "<" + tag + ending(tag, content.toString());
    }

    private static String named(String tag, Object name, String content) {
        return "<" + tag + " name=\"" + name + "\"" + ending(tag, content);
    }

    private static String ending(String tag, String content) {
        return content.isEmpty() ? "/>" : ">" + content + "</" + tag + ">";
    }

    private void open(String tag, String name) {
        line(1, "<" + tag + " name=\"" + name + "\">");
    }

    private void line(int depth, String content) {
        if (!content.isEmpty()) {
            xml.append("  ".repeat(depth)).append(content).append('\n');
        }
    }
}
