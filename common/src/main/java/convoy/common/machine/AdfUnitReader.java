package convoy.common.machine;

import convoy.common.io.XmlElement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads the components of an ADF file that have ports. */
final class AdfUnitReader {
    private static final int MAX_REGISTERS = 1 << 16;
    private static final int MAX_CYCLES = 1024;
    private static final int MAX_OPERAND = 1024;
    private static final int MAX_CONTROL_LATENCY = 64;

    private final Map<String, Socket> sockets;
    private final Map<String, XmlElement> spaces;
    private final boolean checksBindings;

    AdfUnitReader(Map<String, Socket> sockets, Map<String, XmlElement> spaces, boolean checksBindings) {
        this.checksBindings = checksBindings;
        this.sockets = sockets;
        this.spaces = spaces;
    }

    FunctionUnit functionUnit(XmlElement unit) {
        unit.allowOnly("port", "operation", "address-space");
        return unit(unit, "operation");
    }

    ControlUnit controlUnit(XmlElement unit) {
        unit.allowOnly(
                "port",
                "special-port",
                "return-address",
                "ctrl-operation",
                "address-space",
                "delay-slots",
                "guard-latency");
        XmlElement returnAddress = unit.optional("return-address");
        return new ControlUnit(
                unit(unit, "ctrl-operation"),
                unit.all("special-port").stream().map(this::unitPort).toList(),
                returnAddress == null || returnAddress.text().isEmpty()
                        ? null
                        : AdfNames.of(
                                AdfNames.resolve(returnAddress, AdfNames.index(unit, "special-port"), "special port")),
                unit.one("delay-slots").asInt(0, MAX_CONTROL_LATENCY),
                unit.one("guard-latency").asInt(0, MAX_CONTROL_LATENCY));
    }

    RegisterFile registerFile(XmlElement file) {
        file.allowOnly("type", "size", "width", "max-reads", "max-writes", "guard-latency", "port", "zero-register");
        XmlElement typeName = file.one("type");
        RegisterFile.Type type =
                switch (typeName.text()) {
                    case "normal" -> RegisterFile.Type.NORMAL;
                    case "volatile" -> RegisterFile.Type.VOLATILE;
                    case "reserved" -> RegisterFile.Type.RESERVED;
                    default ->
                        throw typeName.error("type must be normal, volatile or reserved, not " + typeName.quotedText());
                };
        int width = width(file);
        XmlElement latency = file.optional("guard-latency");
        XmlElement zero = file.optional("zero-register");
        return new RegisterFile(
                AdfNames.of(file),
                type,
                size(file),
                width,
                latency == null ? 0 : latency.asInt(0, MAX_CONTROL_LATENCY),
                filePorts(file, width),
                zero != null && (zero.text().isEmpty() || zero.asBoolean()));
    }

    ImmediateUnit immediateUnit(XmlElement unit) {
        unit.allowOnly(
                "type",
                "size",
                "width",
                "max-reads",
                "max-writes",
                "guard-latency",
                "latency",
                "extension",
                "port",
                "template",
                "zero-register");
        XmlElement latency = unit.optional("latency");
        if (latency != null) {
            latency.asInt(1, 1);
        }
        int width = width(unit);
        return new ImmediateUnit(
                AdfNames.of(unit), size(unit), width, AdfReader.signExtends(unit), filePorts(unit, width));
    }

    static int size(XmlElement file) {
        return file.one("size").asInt(1, MAX_REGISTERS);
    }

    private static int width(XmlElement owner) {
        return owner.one("width").asInt(1, AdfReader.MAX_WIDTH);
    }

    private FunctionUnit unit(XmlElement unit, String operationTag) {
        Map<String, XmlElement> ports = AdfNames.index(unit, "port", "special-port");
        Map<String, UnitOperation> operations = new LinkedHashMap<>();
        for (XmlElement element : unit.all(operationTag)) {
            UnitOperation operation = operation(element, AdfNames.of(unit), ports);
            if (operations.putIfAbsent(operation.name(), operation) != null) {
                throw element.error("unit '" + AdfNames.of(unit) + "' has operation '" + operation.name() + "' twice");
            }
        }
        XmlElement space = unit.optional("address-space");
        return new FunctionUnit(
                AdfNames.of(unit),
                unit.all("port").stream().map(this::unitPort).toList(),
                List.copyOf(operations.values()),
                space == null || space.text().isEmpty()
                        ? null
                        : AdfNames.of(AdfNames.resolve(space, spaces, "address space")));
    }

    private UnitOperation operation(XmlElement operation, String unit, Map<String, XmlElement> ports) {
        operation.allowOnly("name", "bind", "pipeline");
        Map<Integer, UnitOperation.Binding> bindings = new TreeMap<>();
        for (XmlElement bind : operation.all("bind")) {
            int operand = operand(bind);
            String port = bind.text();
            if (checksBindings && !ports.containsKey(port)) {
                throw bind.error("there is no port " + bind.quotedText() + " in unit " + unit
                        + "; add it or bind operand " + operand + " to another");
            }
            if (bindings.put(operand, new UnitOperation.Binding(operand, port)) != null) {
                throw bind.error("operand " + operand + " is bound twice");
            }
        }
        XmlElement pipeline = operation.one("pipeline");
        pipeline.allowOnly("resource", "reads", "writes");
        return new UnitOperation(
                AdfNames.valid(operation.one("name")).toLowerCase(Locale.ROOT),
                List.copyOf(bindings.values()),
                pipeline.all("resource").stream()
                        .map(use -> new UnitOperation.ResourceUse(AdfNames.of(use), startCycle(use), cycles(use)))
                        .toList(),
                operandUses(pipeline, "reads"),
                operandUses(pipeline, "writes"));
    }

    private static List<UnitOperation.OperandUse> operandUses(XmlElement pipeline, String tag) {
        return pipeline.all(tag).stream()
                .map(use -> new UnitOperation.OperandUse(operand(use), startCycle(use), cycles(use)))
                .toList();
    }

    private static int operand(XmlElement use) {
        return use.attribute("name").asInt(1, MAX_OPERAND);
    }

    private static int startCycle(XmlElement use) {
        return use.one("start-cycle").asInt(0, MAX_CYCLES);
    }

    private static int cycles(XmlElement use) {
        return use.one("cycles").asInt(1, MAX_CYCLES);
    }

    private Port unitPort(XmlElement port) {
        port.allowOnly("connects-to", "width", "triggers", "sets-opcode", "no-register");
        return port(port, width(port));
    }

    private List<Port> filePorts(XmlElement file, int width) {
        List<Port> ports = new ArrayList<>();
        for (XmlElement port : AdfNames.index(file, "port").values()) {
            port.allowOnly("connects-to");
            ports.add(port(port, width));
        }
        return List.copyOf(ports);
    }

    private Port port(XmlElement port, int width) {
        Map<Socket.Direction, String> attached = new EnumMap<>(Socket.Direction.class);
        for (XmlElement connection : port.all("connects-to")) {
            Socket socket = AdfNames.resolve(connection, sockets, "socket");
            if (attached.put(socket.direction(), socket.name()) != null
                    && socket.direction() != Socket.Direction.UNCONNECTED) {
                throw connection.error("port '" + AdfNames.of(port) + "' has two sockets of the same direction");
            }
        }
        return new Port(
                AdfNames.of(port),
                attached.get(Socket.Direction.INPUT),
                attached.get(Socket.Direction.OUTPUT),
                width,
                port.has("triggers"),
                port.has("triggers") || port.has("sets-opcode"),
                port.has("no-register"));
    }
}
