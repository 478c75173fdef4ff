package convoy.common.program.tpef;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Encodes instructions as the elements of a code section. */
final class CodeWriter {
    /** An immediate element that holds an address. */
    record AddressField(int offset, Constant.Address address) {}

    private record Field(int kind, int unit, int index) {}

    private record Note(int id, String text) {}

    private static final Field NO_FIELD = new Field(0, 0, 0);

    final Output code = new Output();
    final List<AddressField> addressFields = new ArrayList<>();
    private final MachineIndex index;
    private final NameTables names;
    private final Map<Terminal, Field> fields = new HashMap<>();
    /** The moves of a compiled program share their terminals, and hashing a record is slow. */
    private final IdentityHashMap<Terminal, Field> fieldsByIdentity = new IdentityHashMap<>();

    private int lastElement;

    CodeWriter(Machine machine, NameTables names) {
        this.index = new MachineIndex(machine);
        this.names = names;
    }

    void write(Instruction instruction) {
        int tag = 0;
        for (Move move : instruction.moves()) {
            if (move.source() instanceof Terminal.ShortImmediate immediate) {
                tag = freeTag(instruction, tag);
                move(move, new Field(Tpef.FIELD_IMMEDIATE, 0, tag));
                shortImmediate(index.machine().buses().get(move.bus()), tag++, immediate.value());
            } else {
                move(move, field(move.source()));
            }
        }
        instruction.immediates().forEach(this::longImmediate);
        if (instruction.moves().isEmpty() && instruction.immediates().isEmpty()) {
            element(Tpef.EMPTY_MOVE);
            code.append(new byte[15]);
        }
        code.setBits(lastElement, Tpef.ENDS_INSTRUCTION);
    }

    /** The image generator mistakes a read of an immediate unit's register n for the short immediate tagged n. */
    private static int freeTag(Instruction instruction, int lowest) {
        for (Move move : instruction.moves()) {
            if (move.source() instanceof Terminal.ImmediateRegister register && register.index() == lowest) {
                return freeTag(instruction, lowest + 1);
            }
        }
        return lowest;
    }

    private void element(int attribute) {
        lastElement = code.size();
        code.u8(attribute);
    }

    private void move(Move move, Field source) {
        Field destination = field(move.destination());
        int kinds = source.kind() << Tpef.SOURCE_SHIFT | destination.kind() << Tpef.DESTINATION_SHIFT;
        Field condition = NO_FIELD;
        Guard guard = move.guard();
        if (guard instanceof Guard.OfRegister register) {
            kinds |= Tpef.REGISTER_GUARD;
            condition = field(new Terminal.Register(register.file(), register.index()));
        } else if (guard instanceof Guard.OfPort port) {
            condition = field(new Terminal.UnitPort(port.unit(), port.port(), null));
        }
        List<Note> notes = notes(move);
        element((guard == null ? 0 : Tpef.GUARDED) | (notes.isEmpty() ? 0 : Tpef.ANNOTATED));
        code.u16(move.bus() + 1L);
        code.u8(kinds | (guard != null && guard.inverted() ? Tpef.INVERTED_GUARD : 0));
        write(source);
        write(destination);
        write(condition);
        for (int i = 0; i < notes.size(); i++) {
            // A long path keeps its end, which says the most.
            byte[] text = notes.get(i).text().getBytes(StandardCharsets.UTF_8);
            byte[] payload = Arrays.copyOfRange(text, Math.max(0, text.length - Tpef.MAX_NOTE_BYTES), text.length);
            code.u8((i + 1 < notes.size() ? Tpef.MORE_NOTES : 0) | payload.length);
            code.number(Integer.reverseBytes(notes.get(i).id()) >>> 8, 3);
            code.append(payload);
        }
    }

    private void write(Field field) {
        code.u16(field.unit());
        code.u16(field.index());
    }

    private static List<Note> notes(Move move) {
        List<Note> notes = new ArrayList<>();
        if (move.isReturn()) {
            notes.add(new Note(Tpef.RETURN_NOTE, ""));
        }
        Move.SourceLine line = move.line();
        if (line != null) {
            notes.add(new Note(Tpef.FILE_NOTE, line.file()));
            notes.add(new Note(Tpef.LINE_NOTE, Integer.toString(line.line())));
        }
        return notes;
    }

    private Field field(Terminal terminal) {
        Field field = fieldsByIdentity.get(terminal);
        if (field == null) {
            field = fields.computeIfAbsent(terminal, this::newField);
            fieldsByIdentity.put(terminal, field);
        }
        return field;
    }

    private Field newField(Terminal terminal) {
        if (terminal instanceof Terminal.Register register) {
            return new Field(
                    Tpef.FIELD_REGISTER, names.resource(Tpef.REGISTER_FILE, register.file()), register.index());
        }
        if (terminal instanceof Terminal.ImmediateRegister register) {
            return new Field(
                    Tpef.FIELD_IMMEDIATE, names.resource(Tpef.IMMEDIATE_UNIT, register.unit()), register.index());
        }
        Terminal.UnitPort port = (Terminal.UnitPort) terminal;
        return new Field(Tpef.FIELD_PORT, names.resource(Tpef.UNIT, port.unit()), portResource(port));
    }

    private int portResource(Terminal.UnitPort port) {
        if (index.isReturnAddress(port.unit(), port.port())) {
            return names.resource(Tpef.SPECIAL_PORT, port.port());
        }
        UnitOperation operation = port.operation() == null ? null : index.operation(port.unit(), port.operation());
        if (operation != null) {
            for (UnitOperation.Binding binding : operation.bindings()) {
                if (binding.port().equals(port.port())) {
                    return names.resource(Tpef.OPERAND, operation.name() + "." + binding.operand());
                }
            }
        }
        return names.resource(Tpef.PORT, port.port());
    }

    private void shortImmediate(Bus bus, int tag, Constant constant) {
        if (Bits.needed(constant, bus.signExtendsImmediates(), bus.width()) > bus.immediateWidth()) {
            throw new ConvoyException(Notation.of(constant) + " does not fit the immediate field of bus " + bus.name());
        }
        immediate(0, tag, constant, Bits.valueOf(constant) & Bits.mask(bus.immediateWidth()), false);
    }

    private void longImmediate(Instruction.LongImmediate immediate) {
        ImmediateUnit unit =
                requireNonNull(index.immediateUnit(immediate.destination().unit()));
        Constant constant = immediate.value();
        if (Bits.needed(constant, unit.signExtends(), unit.width()) > unit.width()) {
            throw new ConvoyException(Notation.of(constant) + " does not fit immediate unit " + unit.name());
        }
        long value = Bits.extend(Bits.valueOf(constant), unit.width(), unit.signExtends());
        Field destination = field(immediate.destination());
        immediate(destination.unit(), destination.index(), constant, value, unit.signExtends());
    }

    private void immediate(int unit, int position, Constant constant, long value, boolean signed) {
        if (position > 0xFF) {
            throw new ConvoyException("TPEF cannot number immediates above 255");
        }
        int length = (Bits.needed(value, signed) + 7) / 8;
        if (constant instanceof Constant.Address address && address.value() == value && length <= 4) {
            addressFields.add(new AddressField(code.size(), address));
        }
        element(length << 4 | Tpef.IS_IMMEDIATE);
        code.u8(unit);
        code.u8(position);
        code.number(value, length);
    }
}
