package convoy.hardware.encoding;

import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.hardware.encoding.BinaryEncoding.EndField;
import convoy.hardware.encoding.BinaryEncoding.Entry;
import convoy.hardware.encoding.BinaryEncoding.GuardField;
import convoy.hardware.encoding.BinaryEncoding.ImmediateSlot;
import convoy.hardware.encoding.BinaryEncoding.Kind;
import convoy.hardware.encoding.BinaryEncoding.MoveSlot;
import convoy.hardware.encoding.BinaryEncoding.Part;
import convoy.hardware.encoding.BinaryEncoding.PortCode;
import convoy.hardware.encoding.BinaryEncoding.PortKind;
import convoy.hardware.encoding.BinaryEncoding.PortTable;
import convoy.hardware.encoding.BinaryEncoding.RegisterIndex;
import convoy.hardware.encoding.BinaryEncoding.SlotPart;
import convoy.hardware.encoding.BinaryEncoding.TemplateTag;
import convoy.hardware.encoding.SocketPorts.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Derives from a machine the encoding that OpenASIP's {@code createbem} gives it. */
public final class DefaultEncoding {
    private final Machine machine;
    private final boolean padsPortCodes;
    private final Map<List<Target>, PortTable> tables = new LinkedHashMap<>();
    private final Map<String, PortTable> tableOfSocket = new HashMap<>();

    private DefaultEncoding(Machine machine, boolean padsPortCodes) {
        this.machine = machine;
        this.padsPortCodes = padsPortCodes;
        SocketPorts ports = new SocketPorts(machine);
        for (Socket socket : machine.sockets()) {
            List<Target> targets = ports.of(socket.name());
            if (targets.size() > 1 || targets.stream().anyMatch(target -> target.registers() > 1)) {
                tableOfSocket.put(socket.name(), tables.computeIfAbsent(targets, key -> table(socket.name(), key)));
            }
        }
    }

    public static BinaryEncoding of(Machine machine) {
        return new DefaultEncoding(machine, false).encoding();
    }

    /**
     * The same, unless one socket serves both registers and a function unit's port. OpenASIP puts that port's code
     * where the register's index lies, so that no decoder can tell them apart. Here zeros push it out of the way.
     */
    public static BinaryEncoding decodable(Machine machine) {
        return new DefaultEncoding(machine, true).encoding();
    }

    private PortTable table(String name, List<Target> targets) {
        PortTable table =
                new PortTable(name, 0, PrefixCodes.assign(targets, Target::indexWidth, DefaultEncoding::code));
        if (!padsPortCodes) {
            return table;
        }
        return new PortTable(
                name,
                0,
                table.codes().stream().map(each -> padded(each, table.width())).toList());
    }

    private static PortCode code(Target target, Code code) {
        String port = target.kind() == PortKind.FUNCTION_UNIT ? target.port() : "";
        return new PortCode(target.kind(), target.unit(), port, target.operation(), code, target.indexWidth());
    }

    private static PortCode padded(PortCode port, int width) {
        if (port.kind() != PortKind.FUNCTION_UNIT) {
            return port;
        }
        Code code = new Code(port.code().value() << (width - port.code().width()), width);
        return new PortCode(port.kind(), port.unit(), port.port(), port.operation(), code, 0);
    }

    private BinaryEncoding encoding() {
        List<Part> parts = new ArrayList<>();
        for (String slot : machine.immediateSlots()) {
            if (longImmediateBits(slot) > 0) {
                parts.add(new ImmediateSlot(slot, longImmediateBits(slot)));
            }
        }
        machine.buses().forEach(bus -> parts.add(moveSlot(bus)));
        parts.addAll(registerIndices());
        if (machine.templates().size() > 1) {
            parts.add(new TemplateTag(
                    0, numbered(machine.templates().stream().map(Template::name).toList())));
        }
        Collections.reverse(parts);
        return new BinaryEncoding(List.copyOf(tables.values()), parts);
    }

    private MoveSlot moveSlot(Bus bus) {
        EndField source = endField(bus, true);
        EndField destination = endField(bus, false);
        GuardField guard = new GuardField(0, numbered(bus.conditions()));
        int lacking = longImmediateBits(bus.name()) - guard.width() - source.width() - destination.width();
        List<SlotPart> parts = new ArrayList<>(List.of(source, destination));
        if (guard.width() > 0 || lacking > 0) {
            parts.add(0, new GuardField(Math.max(0, lacking), guard.codes()));
        }
        return new MoveSlot(bus.name(), parts);
    }

    private EndField endField(Bus bus, boolean isSource) {
        List<Entry> entries = new ArrayList<>();
        if (isSource && bus.immediateWidth() > 0) {
            entries.add(new Entry(Kind.IMMEDIATE, "", Code.NONE, null, bus.immediateWidth()));
        }
        Socket.Direction direction = isSource ? Socket.Direction.OUTPUT : Socket.Direction.INPUT;
        machine.sockets().stream()
                .filter(socket ->
                        socket.direction() == direction && socket.buses().contains(bus.name()))
                .sorted(Comparator.comparingInt(socket -> socket.segmentOn(bus.name())))
                .map(Socket::name)
                .forEach(name -> entries.add(new Entry(Kind.SOCKET, name, Code.NONE, tableOfSocket.get(name), 0)));
        for (Machine.Bridge bridge : machine.bridges()) {
            if (isSource && bridge.destinationBus().equals(bus.name())) {
                entries.add(new Entry(Kind.BRIDGE, bridge.name(), Code.NONE, null, 0));
            }
        }
        if (!bus.hasAlwaysFalseGuard() && (isSource || !entries.isEmpty())) {
            entries.add(0, new Entry(Kind.NOP, "", Code.NONE, null, 0));
        }
        return new EndField(isSource, 0, true, PrefixCodes.assign(entries, Entry::payload, Entry::with));
    }

    /** As many fields as one template needs, the narrowest first. Each unit takes the first that is wide enough. */
    private List<RegisterIndex> registerIndices() {
        List<Integer> widths = new ArrayList<>();
        for (Template template : machine.templates()) {
            List<ImmediateUnit> units = indexedUnits(template);
            units.sort(Comparator.comparingInt(ImmediateUnit::size).reversed());
            for (int i = 0; i < units.size(); i++) {
                if (i == widths.size()) {
                    widths.add(0);
                }
                widths.set(
                        i, Math.max(widths.get(i), Code.indexWidth(units.get(i).size())));
            }
        }
        List<RegisterIndex> fields = widths.stream()
                .sorted()
                .map(width -> new RegisterIndex(width, new LinkedHashMap<>()))
                .toList();
        for (Template template : machine.templates()) {
            for (ImmediateUnit unit : indexedUnits(template)) {
                fields.stream()
                        .filter(field -> field.width() >= Code.indexWidth(unit.size()))
                        .filter(field -> !field.units().containsKey(template.name()))
                        .findFirst()
                        .orElseThrow()
                        .units()
                        .put(template.name(), unit.name());
            }
        }
        return fields;
    }

    private List<ImmediateUnit> indexedUnits(Template template) {
        List<ImmediateUnit> units = new ArrayList<>(machine.immediateUnits());
        units.removeIf(unit -> unit.size() == 1
                || template.slots().stream()
                        .noneMatch(slot -> slot.immediateUnit().equals(unit.name())));
        return units;
    }

    private int longImmediateBits(String slotName) {
        return machine.templates().stream()
                .flatMap(template -> template.slots().stream())
                .filter(slot -> slot.name().equals(slotName))
                .mapToInt(Template.Slot::width)
                .max()
                .orElse(0);
    }

    private static <T> Map<T, Long> numbered(List<T> things) {
        Map<T, Long> codes = new LinkedHashMap<>();
        things.forEach(thing -> codes.put(thing, (long) codes.size()));
        return codes;
    }
}
