package convoy.common.program.tpef;

import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes a code section, resolving its resources against the machine. */
final class CodeReader {
    private record Resource(int kind, String name) {}

    private record Field(int kind, int unit, int index) {}

    /** A move whose source may be an immediate element that is still to come. */
    private record PendingMove(
            int bus,
            @Nullable Guard guard,
            Field source,
            Terminal destination,
            boolean isReturn,
            Move.@Nullable SourceLine line) {}

    private record RawImmediate(long value, @Nullable String space) {
        Constant as(long extended) {
            return space == null ? new Constant.Literal(extended) : new Constant.Address(extended, space);
        }
    }

    final List<Instruction> instructions = new ArrayList<>();
    /** The address of the instruction that starts at each byte offset. */
    final Map<Long, Integer> addresses = new HashMap<>();

    private final MachineIndex index;
    private final Input input;
    private final int idBytes;
    private final Map<Long, String> relocatedTo;
    private final Map<Integer, Resource> resources = new HashMap<>();
    private final Map<String, Integer> buses = new HashMap<>();
    private final Map<Field, Terminal> terminals = new HashMap<>();

    CodeReader(SectionTable file, Section code, Machine machine, Map<Long, String> relocatedTo) {
        this.index = new MachineIndex(machine);
        this.input = file.open(code);
        this.idBytes = file.version;
        this.relocatedTo = relocatedTo;
        machine.buses().forEach(bus -> buses.put(bus.name(), buses.size()));
        Section table = file.only(Tpef.RESOURCES, "resource");
        file.forEachEntry(table, Tpef.RESOURCE_SIZE, entry -> {
            int id = entry.u16();
            int kind = entry.u8();
            int idSpace = kind == Tpef.SPECIAL_PORT || kind == Tpef.PORT ? Tpef.OPERAND : kind;
            resources.put(idSpace << 16 | id, new Resource(kind, file.string(table, entry)));
        });
        while (input.hasMore()) {
            addresses.put((long) input.position(), instructions.size());
            instructions.add(instruction());
        }
    }

    private Instruction instruction() {
        List<PendingMove> moves = new ArrayList<>();
        Map<Integer, RawImmediate> shortImmediates = new HashMap<>();
        List<Instruction.LongImmediate> longImmediates = new ArrayList<>();
        int attribute;
        do {
            long offset = input.position();
            attribute = input.u8();
            if ((attribute & Tpef.IS_IMMEDIATE) != 0) {
                int unit = input.u8();
                int position = input.u8();
                int length = attribute >> 4;
                RawImmediate raw = new RawImmediate(input.number(length), relocatedTo.get(offset));
                if (unit == 0) {
                    shortImmediates.put(position, raw);
                } else {
                    ImmediateUnit target = immediateUnit(unit);
                    longImmediates.add(new Instruction.LongImmediate(
                            new Terminal.ImmediateRegister(target.name(), position),
                            raw.as(Bits.extend(raw.value(), 8 * length, target.signExtends()))));
                }
                notes(attribute);
            } else if ((attribute & Tpef.EMPTY_MOVE) != 0) {
                input.seek(input.position() + 7L + 4L * idBytes);
                notes(attribute);
            } else {
                moves.add(move(attribute));
            }
        } while ((attribute & Tpef.ENDS_INSTRUCTION) == 0);
        List<Move> complete = new ArrayList<>();
        for (PendingMove move : moves) {
            Terminal source = source(move, shortImmediates);
            complete.add(new Move(move.bus(), move.guard(), source, move.destination(), move.isReturn(), move.line()));
        }
        return new Instruction(List.copyOf(complete), List.copyOf(longImmediates));
    }

    private Terminal source(PendingMove move, Map<Integer, RawImmediate> shortImmediates) {
        if (move.source().kind() != Tpef.FIELD_IMMEDIATE || move.source().unit() != 0) {
            return terminal(move.source());
        }
        RawImmediate raw = shortImmediates.get(move.source().index());
        if (raw == null) {
            throw input.error("a move's short immediate is missing");
        }
        Bus bus = index.machine().buses().get(move.bus());
        return new Terminal.ShortImmediate(
                raw.as(Bits.extend(raw.value(), bus.immediateWidth(), bus.signExtendsImmediates())));
    }

    private PendingMove move(int attribute) {
        String busName = resource(Tpef.BUS, (int) input.number(idBytes)).name();
        int bus = present(buses.get(busName), "bus", busName);
        int kinds = input.u8();
        Field source = field(kinds >> Tpef.SOURCE_SHIFT & 3);
        Terminal destination = terminal(field(kinds >> Tpef.DESTINATION_SHIFT & 3));
        Field condition = field((kinds & Tpef.REGISTER_GUARD) != 0 ? Tpef.FIELD_REGISTER : Tpef.FIELD_PORT);
        Guard guard =
                (attribute & Tpef.GUARDED) == 0 ? null : guard(terminal(condition), (kinds & Tpef.INVERTED_GUARD) != 0);
        Map<Integer, String> notes = notes(attribute);
        return new PendingMove(bus, guard, source, destination, notes.containsKey(Tpef.RETURN_NOTE), line(notes));
    }

    private static Guard guard(Terminal terminal, boolean inverted) {
        if (terminal instanceof Terminal.UnitPort port) {
            return new Guard.OfPort(port.unit(), port.port(), inverted);
        }
        Terminal.Register register = (Terminal.Register) terminal;
        return new Guard.OfRegister(register.file(), register.index(), inverted);
    }

    private static Move.@Nullable SourceLine line(Map<Integer, String> notes) {
        String file = notes.get(Tpef.FILE_NOTE);
        String line = notes.getOrDefault(Tpef.LINE_NOTE, "");
        return file != null && isNumber(line) ? new Move.SourceLine(file.intern(), Integer.parseInt(line)) : null;
    }

    private static boolean isNumber(String text) {
        return !text.isEmpty() && text.length() < 10 && text.chars().allMatch(c -> c >= '0' && c <= '9');
    }

    private Map<Integer, String> notes(int attribute) {
        if ((attribute & Tpef.ANNOTATED) == 0) {
            return Map.of();
        }
        Map<Integer, String> notes = new HashMap<>();
        int head;
        do {
            head = input.u8();
            int id = Integer.reverseBytes((int) input.number(3)) >>> 8;
            notes.put(id, input.text(head & Tpef.MAX_NOTE_BYTES));
        } while ((head & Tpef.MORE_NOTES) != 0);
        return notes;
    }

    private Field field(int kind) {
        return new Field(kind, (int) input.number(idBytes), input.u16());
    }

    private Terminal terminal(Field field) {
        return terminals.computeIfAbsent(field, key -> switch (field.kind()) {
            case Tpef.FIELD_REGISTER -> {
                String name = resource(Tpef.REGISTER_FILE, field.unit()).name();
                yield new Terminal.Register(
                        present(index.file(name), "register file", name).name(), field.index());
            }
            case Tpef.FIELD_IMMEDIATE ->
                new Terminal.ImmediateRegister(immediateUnit(field.unit()).name(), field.index());
            case Tpef.FIELD_PORT ->
                port(resource(Tpef.UNIT, field.unit()).name(), resource(Tpef.OPERAND, field.index()));
            default -> throw input.error("a move has no source or no destination");
        });
    }

    private Terminal port(String unit, Resource resource) {
        present(index.unit(unit), "function unit", unit);
        String name = resource.name();
        int dot = name.lastIndexOf('.');
        if (resource.kind() == Tpef.OPERAND && dot > 0 && isNumber(name.substring(dot + 1))) {
            String operationName = name.substring(0, dot).toLowerCase(Locale.ROOT);
            UnitOperation operation =
                    present(index.operation(unit, operationName), "operation", unit + "." + operationName);
            String port =
                    operation.portOf(Integer.parseInt(name.substring(dot + 1))).orElse(null);
            return new Terminal.UnitPort(unit, present(port, "operand", unit + "." + name), operation.name());
        }
        ControlUnit control = index.machine().controlUnit();
        if (control != null && name.equals("return-address")) {
            name = present(control.returnAddressPort(), "port", name);
        }
        return new Terminal.UnitPort(
                unit, present(index.port(unit, name), "port", unit + "." + name).name(), null);
    }

    private ImmediateUnit immediateUnit(int id) {
        String name = resource(Tpef.IMMEDIATE_UNIT, id).name();
        return present(index.immediateUnit(name), "immediate unit", name);
    }

    private Resource resource(int idSpace, int id) {
        Resource resource = resources.get(idSpace << 16 | id);
        if (resource == null) {
            throw input.error("resource " + id + " of kind " + idSpace + " is not listed");
        }
        return resource;
    }

    private <T> T present(@Nullable T component, String kind, String name) {
        if (component == null) {
            throw input.error("instruction " + instructions.size() + " uses " + kind + " '" + name
                    + "', which the machine lacks; was the program made for another machine?");
        }
        return component;
    }
}
