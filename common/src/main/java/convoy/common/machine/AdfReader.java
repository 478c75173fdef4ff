package convoy.common.machine;

import convoy.common.io.UserFiles;
import convoy.common.io.XmlElement;
import convoy.common.io.XmlReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads an ADF file. It refuses what is malformed, refers to nothing or is no TTA, and accepts any other machine,
 * however useless: explaining that is the machine check's job.
 */
public final class AdfReader {
    static final int MAX_WIDTH = 1 << 16;
    private static final int MAX_BUSES = 1024;

    private final XmlElement root;
    private final Map<String, XmlElement> buses;
    private final Map<String, XmlElement> registerFiles;
    private final Map<String, XmlElement> units;
    private final Map<String, XmlElement> slots;

    private final boolean checksBindings;

    private AdfReader(XmlElement root, boolean checksBindings) {
        // OpenASIP takes any machine with operation-triggered formats for a RISC-V one.
        List<XmlElement> formats = root.all("ota-format");
        if (!formats.isEmpty()) {
            throw formats.get(0).error("this is a RISC-V machine, which is not supported; use a TTA machine");
        }
        this.root = root;
        this.checksBindings = checksBindings;
        buses = AdfNames.index(root, "bus");
        registerFiles = AdfNames.index(root, "register-file");
        units = AdfNames.index(root, "function-unit", "global-control-unit");
        slots = AdfNames.index(root, "bus", "immediate-slot");
    }

    public static Machine read(String displayName, byte[] xml) {
        return new AdfReader(XmlReader.read(displayName, xml, "adf"), true).machine();
    }

    /** Lets an operand be bound to a missing port, which the machine check can list along with the other faults. */
    public static Machine readForCheck(Path file) {
        return new AdfReader(XmlReader.read(file.toString(), UserFiles.read(file), "adf"), false).machine();
    }

    public static Machine read(Path file) {
        return read(file.toString(), UserFiles.read(file));
    }

    static String tagOf(Machine.Flag flag) {
        return flag.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private Machine machine() {
        root.allowOnly(
                "trigger-invalidates-old-results",
                "always-write-back-results",
                "fu-ordered",
                "little-endian",
                "bitness64",
                "bus",
                "socket",
                "bridge",
                "function-unit",
                "register-file",
                "address-space",
                "global-control-unit",
                "immediate-unit",
                "template",
                "immediate-slot");
        if (buses.size() > MAX_BUSES) {
            throw root.error("more than " + MAX_BUSES + " buses");
        }
        Set<Machine.Flag> flags = EnumSet.noneOf(Machine.Flag.class);
        for (Machine.Flag flag : Machine.Flag.values()) {
            if (root.has(tagOf(flag))) {
                flags.add(flag);
            }
        }
        List<Bus> busList = buses.values().stream().map(this::bus).toList();
        Map<String, Socket> sockets = new LinkedHashMap<>();
        AdfNames.index(root, "socket").forEach((name, element) -> sockets.put(name, socket(name, element)));
        Map<String, XmlElement> spaces = AdfNames.index(root, "address-space");
        AdfUnitReader unitReader = new AdfUnitReader(sockets, spaces, checksBindings);
        XmlElement control = root.optional("global-control-unit");
        return new Machine(
                flags,
                busList,
                List.copyOf(sockets.values()),
                AdfNames.index(root, "bridge").values().stream()
                        .map(this::bridge)
                        .toList(),
                root.all("function-unit").stream().map(unitReader::functionUnit).toList(),
                registerFiles.values().stream().map(unitReader::registerFile).toList(),
                spaces.values().stream().map(AdfReader::addressSpace).toList(),
                control == null ? null : unitReader.controlUnit(control),
                AdfNames.index(root, "immediate-unit").values().stream()
                        .map(unitReader::immediateUnit)
                        .toList(),
                templates(),
                List.copyOf(AdfNames.index(root, "immediate-slot").keySet()));
    }

    private Bus bus(XmlElement bus) {
        bus.allowOnly("width", "guard", "segment", "short-immediate");
        Set<Bus.Condition> guards = new LinkedHashSet<>();
        for (XmlElement guard : bus.all("guard")) {
            guard.allowOnly("always-true", "always-false", "simple-expr", "inverted-expr", "and-expr", "or-expr");
            if (guard.has("always-true")) {
                guards.add(Bus.Condition.ALWAYS);
            }
            if (guard.has("always-false")) {
                guards.add(Bus.Condition.NEVER);
            }
            for (XmlElement term : guard.children()) {
                if (term.tag().equals("simple-expr") || term.tag().equals("inverted-expr")) {
                    guards.add(Bus.Condition.of(guard(term, term.tag().equals("inverted-expr"))));
                }
            }
        }
        int width = bus.one("width").asInt(1, MAX_WIDTH);
        XmlElement immediate = bus.one("short-immediate");
        return new Bus(
                AdfNames.of(bus),
                width,
                guards.stream().flatMap(each -> Stream.ofNullable(each.guard())).toList(),
                List.copyOf(guards).indexOf(Bus.Condition.ALWAYS),
                List.copyOf(guards).indexOf(Bus.Condition.NEVER),
                segments(bus),
                immediate.one("width").asInt(0, width),
                signExtends(immediate));
    }

    /** In the order in which they write to each other, or as they are listed if they form no chain. */
    private static List<String> segments(XmlElement bus) {
        Map<String, XmlElement> listed = AdfNames.index(bus, "segment");
        Map<String, String> writerOf = new HashMap<>();
        listed.forEach((name, segment) -> {
            XmlElement next = segment.optional("writes-to");
            writerOf.put(next == null ? "" : next.text(), name);
        });
        Deque<String> chain = new ArrayDeque<>();
        for (String name = writerOf.remove(""); name != null; name = writerOf.remove(name)) {
            chain.addFirst(name);
        }
        return List.copyOf(chain.size() == listed.size() ? chain : listed.keySet());
    }

    static boolean signExtends(XmlElement owner) {
        XmlElement extension = owner.one("extension");
        return switch (extension.text()) {
            case "sign" -> true;
            case "zero" -> false;
            default -> throw extension.error("extension must be sign or zero, not " + extension.quotedText());
        };
    }

    private Guard guard(XmlElement term, boolean inverted) {
        XmlElement register = term.optional("bool");
        if (register != null) {
            XmlElement file = AdfNames.resolve(register.one("name"), registerFiles, "register file");
            int index = register.one("index").asInt(0, AdfUnitReader.size(file) - 1);
            return new Guard.OfRegister(AdfNames.of(file), index, inverted);
        }
        XmlElement port = term.one("unit");
        XmlElement unit = AdfNames.resolve(port.one("name"), units, "function unit");
        AdfNames.resolve(port.one("port"), AdfNames.index(unit, "port"), "port");
        return new Guard.OfPort(AdfNames.of(unit), port.one("port").text(), inverted);
    }

    private Socket socket(String name, XmlElement socket) {
        socket.allowOnly("reads-from", "writes-to");
        Map<String, Integer> connected = new LinkedHashMap<>();
        Socket.Direction direction = Socket.Direction.UNCONNECTED;
        for (XmlElement connection : socket.children()) {
            if (!connection.tag().equals(socket.children().get(0).tag())) {
                throw connection.error("socket '" + name + "' both reads from and writes to buses");
            }
            direction = connection.tag().equals("reads-from") ? Socket.Direction.INPUT : Socket.Direction.OUTPUT;
            XmlElement bus = AdfNames.resolve(connection.one("bus"), buses, "bus");
            AdfNames.resolve(connection.one("segment"), AdfNames.index(bus, "segment"), "segment");
            connected.merge(
                    connection.one("bus").text(),
                    segments(bus).indexOf(connection.one("segment").text()),
                    Math::min);
        }
        return new Socket(name, direction, List.copyOf(connected.keySet()), List.copyOf(connected.values()));
    }

    private Machine.Bridge bridge(XmlElement bridge) {
        return new Machine.Bridge(
                AdfNames.of(bridge),
                AdfNames.of(AdfNames.resolve(bridge.one("reads-from"), buses, "bus")),
                AdfNames.of(AdfNames.resolve(bridge.one("writes-to"), buses, "bus")));
    }

    private static AddressSpace addressSpace(XmlElement space) {
        space.allowOnly("width", "min-address", "max-address", "shared-memory", "numerical-id");
        long minimum = space.one("min-address").asLong(0, Long.MAX_VALUE);
        XmlElement shared = space.optional("shared-memory");
        return new AddressSpace(
                AdfNames.of(space),
                space.one("width").asInt(1, MAX_WIDTH),
                minimum,
                space.one("max-address").asLong(minimum, Long.MAX_VALUE),
                shared == null || shared.asBoolean(),
                space.all("numerical-id").stream()
                        .map(id -> id.asInt(0, Integer.MAX_VALUE))
                        .toList());
    }

    private List<Template> templates() {
        Map<String, List<Template.Slot>> merged = new LinkedHashMap<>();
        for (XmlElement unit : root.all("immediate-unit")) {
            for (XmlElement template : AdfNames.index(unit, "template").values()) {
                template.allowOnly("slot");
                List<Template.Slot> used = merged.computeIfAbsent(AdfNames.of(template), name -> new ArrayList<>());
                for (XmlElement slot : template.all("slot")) {
                    String name = AdfNames.of(AdfNames.resolve(slot.one("name"), slots, "bus or immediate slot"));
                    if (used.stream().anyMatch(other -> other.name().equals(name))) {
                        throw slot.error("template '" + AdfNames.of(template) + "' uses slot '" + name + "' twice");
                    }
                    used.add(new Template.Slot(name, slot.one("width").asInt(1, MAX_WIDTH), AdfNames.of(unit)));
                }
            }
        }
        AdfNames.index(root, "template").keySet().forEach(name -> merged.putIfAbsent(name, List.of()));
        if (merged.isEmpty()) {
            merged.put("no_limm", List.of());
        }
        return merged.entrySet().stream()
                .map(entry -> new Template(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }
}
