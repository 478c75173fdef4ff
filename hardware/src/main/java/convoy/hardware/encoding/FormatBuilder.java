package convoy.hardware.encoding;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.common.program.Notation;
import convoy.hardware.encoding.BinaryEncoding.EndField;
import convoy.hardware.encoding.BinaryEncoding.Entry;
import convoy.hardware.encoding.BinaryEncoding.GuardField;
import convoy.hardware.encoding.BinaryEncoding.ImmediateSlot;
import convoy.hardware.encoding.BinaryEncoding.MoveSlot;
import convoy.hardware.encoding.BinaryEncoding.Part;
import convoy.hardware.encoding.BinaryEncoding.PortCode;
import convoy.hardware.encoding.BinaryEncoding.PortKind;
import convoy.hardware.encoding.BinaryEncoding.PortTable;
import convoy.hardware.encoding.BinaryEncoding.RegisterIndex;
import convoy.hardware.encoding.BinaryEncoding.SlotPart;
import convoy.hardware.encoding.BinaryEncoding.TemplateTag;
import convoy.hardware.encoding.InstructionFormat.Choice;
import convoy.hardware.encoding.InstructionFormat.Kind;
import convoy.hardware.encoding.InstructionFormat.LongImmediate;
import convoy.hardware.encoding.InstructionFormat.Match;
import convoy.hardware.encoding.InstructionFormat.Slot;
import convoy.hardware.encoding.InstructionFormat.TemplateFormat;
import convoy.hardware.encoding.SocketPorts.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places an encoding's fields, and finds in them a code for everything that the machine has. */
final class FormatBuilder {
    private record Placed<T>(T part, Field bits) {}

    private final Machine machine;
    private final BinaryEncoding encoding;
    private final SocketPorts ports;
    private final Map<String, Field> slotBits = new HashMap<>();
    private final Map<String, Placed<MoveSlot>> moveSlots = new LinkedHashMap<>();
    private final List<Placed<RegisterIndex>> indices = new ArrayList<>();
    private @Nullable Placed<TemplateTag> tag;

    FormatBuilder(Machine machine, BinaryEncoding encoding) {
        this.machine = machine;
        this.encoding = encoding;
        ports = new SocketPorts(machine);
        int low = encoding.width();
        for (Part part : encoding.parts()) {
            low -= part.width();
            Field bits = new Field(low, part.width());
            if (part instanceof MoveSlot slot) {
                moveSlots.put(slot.bus(), new Placed<>(slot, bits));
                slotBits.put(slot.bus(), bits);
            } else if (part instanceof ImmediateSlot slot) {
                slotBits.put(slot.name(), bits);
            } else if (part instanceof RegisterIndex index) {
                indices.add(new Placed<>(index, bits));
            } else {
                tag = new Placed<>((TemplateTag) part, bits);
            }
        }
    }

    InstructionFormat format() {
        for (String name : moveSlots.keySet()) {
            if (machine.buses().stream().noneMatch(bus -> bus.name().equals(name))) {
                throw new ConvoyException("the encoding has a slot for bus '" + name + "', which the machine lacks");
            }
        }
        List<Slot> slots = machine.buses().stream().map(this::slot).toList();
        return new InstructionFormat(
                machine,
                encoding.width(),
                machine.templates().stream().map(this::template).toList(),
                slots);
    }

    private TemplateFormat template(Template template) {
        Match match = new Match(Field.NONE, 0);
        Long code = tag == null ? null : tag.part.codes().get(template.name());
        if (tag != null && code != null) {
            match = new Match(tag.bits, code);
        } else if (machine.templates().size() > 1) {
            throw lacks("code for template '" + template.name() + "'");
        }
        List<LongImmediate> immediates = new ArrayList<>();
        for (ImmediateUnit unit : machine.immediateUnits()) {
            List<Field> pieces = template.slots().stream()
                    .filter(slot -> slot.immediateUnit().equals(unit.name()))
                    .map(this::piece)
                    .toList();
            if (!pieces.isEmpty()) {
                immediates.add(new LongImmediate(unit, index(template, unit), pieces));
            }
        }
        return new TemplateFormat(template, match, immediates);
    }

    private Field piece(Template.Slot slot) {
        Field bits = slotBits.get(slot.name());
        if (bits == null || bits.width() < slot.width()) {
            throw lacks("room for " + slot.width() + " bits of a long immediate in slot '" + slot.name() + "'");
        }
        return bits.right(slot.width());
    }

    private Field index(Template template, ImmediateUnit unit) {
        int width = Code.indexWidth(unit.size());
        return width == 0
                ? Field.NONE
                : indices.stream()
                        .filter(each -> unit.name().equals(each.part.units().get(template.name())))
                        .filter(each -> each.bits.width() >= width)
                        .map(each -> each.bits.right(width))
                        .findFirst()
                        .orElseThrow(() -> lacks(width + "-bit field for the register of '" + unit.name()
                                + "' that template '" + template.name() + "' writes"));
    }

    private Slot slot(Bus bus) {
        Placed<MoveSlot> slot = moveSlots.get(bus.name());
        if (slot == null) {
            throw lacks("slot for bus '" + bus.name() + "'");
        }
        Placed<GuardField> guard = new Placed<>(new GuardField(0, Map.of()), Field.NONE);
        Placed<EndField> source = new Placed<>(new EndField(true, 0, true, List.of()), Field.NONE);
        Placed<EndField> destination = new Placed<>(new EndField(false, 0, true, List.of()), Field.NONE);
        int low = slot.bits.high() + 1;
        for (SlotPart part : slot.part.parts()) {
            low -= part.width();
            Field bits = new Field(low, part.width());
            if (part instanceof GuardField field) {
                guard = new Placed<>(field, bits);
            } else if (((EndField) part).isSource()) {
                source = new Placed<>((EndField) part, bits);
            } else {
                destination = new Placed<>((EndField) part, bits);
            }
        }
        List<Match> idle = new ArrayList<>();
        for (Placed<EndField> end : List.of(source, destination)) {
            entry(end, BinaryEncoding.Kind.NOP, "").ifPresent(nop -> idle.add(codeOf(end, nop)));
        }
        Long never = guard.part.codes().get(Bus.Condition.NEVER);
        if (idle.size() < 2 && never != null) {
            idle.add(new Match(guard.bits, never));
        } else if (idle.isEmpty() && bus.conditions().size() != 1) {
            throw lacks("code that leaves bus '" + bus.name() + "' idle");
        }
        return new Slot(
                bus,
                slot.bits,
                guard.bits,
                guards(bus, guard.part),
                choices(bus, source),
                choices(bus, destination),
                idle);
    }

    private static Map<Bus.Condition, Long> guards(Bus bus, GuardField field) {
        List<Bus.Condition> conditions = bus.conditions().isEmpty() ? List.of(Bus.Condition.ALWAYS) : bus.conditions();
        Map<Bus.Condition, Long> codes = new LinkedHashMap<>();
        for (Bus.Condition condition : conditions) {
            Long code = field.codes().get(condition);
            if (code == null && conditions.size() > 1) {
                Guard guard = condition.guard();
                String name = guard != null ? Notation.of(guard) : "always-" + condition.possible();
                throw lacks("code for guard " + name + " of bus '" + bus.name() + "'");
            }
            codes.put(condition, code == null ? 0 : code);
        }
        return codes;
    }

    private List<Choice> choices(Bus bus, Placed<EndField> end) {
        List<Choice> choices = new ArrayList<>();
        boolean isSource = end.part.isSource();
        String place = " in the " + (isSource ? "source" : "destination") + " field of bus '" + bus.name() + "'";
        if (isSource && bus.immediateWidth() > 0) {
            Entry entry = entry(end, BinaryEncoding.Kind.IMMEDIATE, "")
                    .filter(each -> each.immediateWidth() >= bus.immediateWidth())
                    .orElseThrow(() -> lacks("code for a " + bus.immediateWidth() + "-bit immediate" + place));
            Field rest = payloadOf(end, end.bits.width() - entry.code().width());
            choices.add(new Choice(
                    Kind.SHORT_IMMEDIATE,
                    "",
                    "",
                    "",
                    null,
                    matches(codeOf(end, entry)),
                    rest.right(bus.immediateWidth())));
        }
        Socket.Direction direction = isSource ? Socket.Direction.OUTPUT : Socket.Direction.INPUT;
        for (Socket socket : machine.sockets()) {
            if (socket.direction() == direction && socket.buses().contains(bus.name())) {
                for (Target target : ports.of(socket.name())) {
                    Entry entry = entry(end, BinaryEncoding.Kind.SOCKET, socket.name())
                            .orElseThrow(() -> lacks("code for socket '" + socket.name() + "'" + place));
                    choices.add(choice(end, entry, target, place));
                }
            }
        }
        return choices;
    }

    private Choice choice(Placed<EndField> end, Entry entry, Target target, String place) {
        Match port = new Match(Field.NONE, 0);
        Field index = Field.NONE;
        PortTable table = entry.table();
        if (table != null || ports.of(entry.name()).size() > 1 || target.registers() > 1) {
            PortCode code = Stream.ofNullable(table)
                    .flatMap(each -> each.codes().stream())
                    .filter(each -> names(each, target))
                    .findFirst()
                    .orElseThrow(
                            () -> lacks("code for " + describe(target) + " at socket '" + entry.name() + "'" + place));
            Field bits = payloadOf(end, entry.payload());
            // A function unit's code fills the table's whole width, from the right.
            int width = target.kind() == PortKind.FUNCTION_UNIT
                    ? bits.width()
                    : code.code().width();
            port = new Match(bits.left(width), code.code().value());
            index = bits.right(target.indexWidth());
        }
        Kind kind =
                switch (target.kind()) {
                    case FUNCTION_UNIT -> Kind.UNIT_PORT;
                    case REGISTER_FILE -> Kind.REGISTER;
                    case IMMEDIATE_UNIT -> Kind.IMMEDIATE_REGISTER;
                };
        return new Choice(
                kind,
                entry.name(),
                target.unit(),
                target.port(),
                target.operation(),
                matches(codeOf(end, entry), port),
                index);
    }

    private static boolean names(PortCode code, Target target) {
        return code.kind() == target.kind()
                && code.unit().equals(target.unit())
                && code.indexWidth() >= target.indexWidth()
                && (code.kind() != PortKind.FUNCTION_UNIT
                        || (code.port().equals(target.port()) && Objects.equals(code.operation(), target.operation())));
    }

    private static String describe(Target target) {
        if (target.kind() != PortKind.FUNCTION_UNIT) {
            return "the " + target.registers() + " registers of '" + target.unit() + "'";
        }
        return target.unit() + "." + target.port() + (target.operation() == null ? "" : "." + target.operation());
    }

    private static Optional<Entry> entry(Placed<EndField> end, BinaryEncoding.Kind kind, String name) {
        return end.part.entries().stream()
                .filter(entry -> entry.kind() == kind && entry.name().equals(name))
                .findFirst();
    }

    private static Match codeOf(Placed<EndField> end, Entry entry) {
        int width = entry.code().width();
        return new Match(
                end.part.codeOnLeft() ? end.bits.left(width) : end.bits.right(width),
                entry.code().value());
    }

    private static Field payloadOf(Placed<EndField> end, int width) {
        return end.part.codeOnLeft() ? end.bits.right(width) : end.bits.left(width);
    }

    private static List<Match> matches(Match... all) {
        return Stream.of(all).filter(match -> match.field().width() > 0).toList();
    }

    private static ConvoyException lacks(String what) {
        return new ConvoyException("the encoding has no " + what);
    }
}
