package convoy.common.program.tpef;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Bits;
import convoy.common.program.Program;
import convoy.common.program.Program.DataSection;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes a linked program as version 2 TPEF. An address is marked for relocation only where OpenASIP can follow it:
 * in a field of at most 32 bits, pointing into a section.
 */
public final class TpefWriter {
    private static final int SPACES_ID = 1;
    private static final int STRINGS_ID = 2;
    private static final int RESOURCES_ID = 3;
    private static final int CODE_ID = 4;
    private static final int SYMBOLS_ID = 5;
    private static final int FIRST_DATA_ID = 6;

    /** Readers limit the length of a name. */
    private static final int PROBE_MAP_PIECE = 4096;

    private final Program program;
    private final Machine machine;
    private final AddressSpace codeSpace;
    private final NameTables names;
    private final DataSections layout;
    private final IdentityHashMap<DataSection, Integer> dataIds = new IdentityHashMap<>();
    private final Map<String, Integer> spaceIds = new LinkedHashMap<>();

    private TpefWriter(Program program, Machine machine) {
        this.program = program;
        this.machine = machine;
        codeSpace = machine.codeSpace()
                .orElseThrow(() -> new ConvoyException("the machine has no address space for instructions"));
        names = new NameTables(machine);
        layout = new DataSections(program, machine);
    }

    public static byte[] write(Program program, Machine machine) {
        return assemble(new TpefWriter(program, machine).sections());
    }

    private List<Section> sections() {
        CodeWriter writer = new CodeWriter(machine, names);
        int[] offsets = new int[program.instructions().size()];
        for (int address = 0; address < offsets.length; address++) {
            offsets[address] = writer.code.size();
            writer.write(program.instructions().get(address));
        }
        byte[] code = writer.code.toArray();
        List<Section> sections = new ArrayList<>();
        sections.add(
                new Section(CODE_ID, Tpef.CODE, 0, spaceId(codeSpace.name()), RESOURCES_ID, 0, 0, code.length, code));
        List<DataSection> data = layout.sections();
        data.forEach(section -> dataIds.put(section, FIRST_DATA_ID + dataIds.size()));
        sections.add(Section.table(SYMBOLS_ID, Tpef.SYMBOLS, STRINGS_ID, Tpef.SYMBOL_SIZE, symbols(offsets)));
        data.forEach(section -> sections.add(data(section)));

        int nextId = FIRST_DATA_ID + data.size();
        Output codeFields = new Output();
        for (CodeWriter.AddressField field : writer.addressFields) {
            relocation(
                    codeFields,
                    field.offset(),
                    32,
                    field.address().space(),
                    field.address().value());
        }
        sections.add(relocations(nextId++, CODE_ID, codeFields));
        for (DataSection section : data) {
            Output fields = dataRelocations(section);
            if (fields.size() > 0) {
                sections.add(relocations(nextId++, dataId(section), fields));
            }
        }
        Output spaces = spaces();
        sections.addAll(
                0,
                List.of(
                        Section.table(0, Tpef.NULL_SECTION, 0, 0, new Output()),
                        Section.table(SPACES_ID, Tpef.SPACES, STRINGS_ID, Tpef.SPACE_SIZE, spaces),
                        Section.table(STRINGS_ID, Tpef.STRINGS, 0, 1, names.strings),
                        Section.table(RESOURCES_ID, Tpef.RESOURCES, STRINGS_ID, Tpef.RESOURCE_SIZE, names.resources)));
        return sections;
    }

    private int spaceId(String name) {
        return spaceIds.computeIfAbsent(name, key -> spaceIds.size() + 2);
    }

    private int dataId(DataSection section) {
        return requireNonNull(dataIds.get(section));
    }

    private Output spaces() {
        Output table = new Output();
        table.append(new byte[Tpef.SPACE_SIZE]);
        spaceIds.forEach((name, id) -> {
            if (id > 0xFF) {
                throw new ConvoyException("the program uses more address spaces than TPEF can number");
            }
            boolean onlyCode = name.equals(codeSpace.name())
                    && dataIds.keySet().stream()
                            .noneMatch(section -> section.space().equals(name));
            table.u8(id);
            table.u8(onlyCode ? 0 : DataSections.space(machine, name).width());
            table.u16(0);
            table.u32(names.string(name));
        });
        return table;
    }

    private Section data(DataSection section) {
        int unitBytes = Bits.unitBytes(DataSections.space(machine, section.space()));
        byte[] image = section.image();
        int initialised = machine.littleEndian() ? Tpef.LITTLE_ENDIAN_DATA : Tpef.BIG_ENDIAN_DATA;
        return new Section(
                dataId(section),
                image == null ? Tpef.UNINITIALISED_DATA : initialised,
                section.start(),
                spaceId(section.space()),
                0,
                0,
                unitBytes,
                section.length() * unitBytes,
                image == null ? new byte[0] : image);
    }

    private Output symbols(int[] offsets) {
        Output table = new Output();
        symbol(table, "", 0, 0, 0);
        for (Program.CodeLabel procedure : program.procedures()) {
            if (procedure.address() < offsets.length) {
                symbol(table, procedure.name(), offsets[procedure.address()], Tpef.PROCEDURE_SYMBOL, CODE_ID);
            }
        }
        Set<String> globals = new HashSet<>();
        for (Program.CodeLabel label : program.codeLabels()) {
            if (label.address() < offsets.length && globals.add(label.name())) {
                symbol(table, label.name(), offsets[label.address()], Tpef.GLOBAL | Tpef.CODE_SYMBOL, CODE_ID);
            }
        }
        for (Program.DataLabel label : program.dataLabels()) {
            DataSection section = requireNonNull(layout.holding(label.space(), label.address()));
            long offset =
                    (label.address() - section.start()) * Bits.unitBytes(DataSections.space(machine, label.space()));
            int binding = label.global() && globals.add(label.name()) ? Tpef.GLOBAL : 0;
            symbol(table, label.name(), offset, binding | Tpef.DATA_SYMBOL, dataId(section));
        }
        program.inlinable().forEach(address -> symbol(table, Tpef.INLINABLE, address, Tpef.FILE_SYMBOL, 0));
        for (Program.CodeLabel map : program.probeMaps()) {
            for (int from = 0; from < map.name().length(); from += PROBE_MAP_PIECE) {
                String piece = map.name()
                        .substring(
                                from,
                                Math.min(from + PROBE_MAP_PIECE, map.name().length()));
                symbol(table, Tpef.PROBE_MAP_PREFIX + piece, map.address(), Tpef.FILE_SYMBOL, 0);
            }
        }
        LineTable.encode(program.instructions()).ifPresent(lines -> attach(table, Tpef.LINES_PREFIX, lines));
        if (program.debugInfo().length > 0) {
            attach(table, Tpef.DEBUG_PREFIX, program.debugInfo());
        }
        Terminal.Register stackPointer = program.stackPointer();
        if (stackPointer != null) {
            symbol(table, Tpef.STACK_POINTER_PREFIX + stackPointer.file(), stackPointer.index(), Tpef.FILE_SYMBOL, 0);
        }
        return table;
    }

    private void attach(Output table, String prefix, byte[] content) {
        Attachment.pieces(content).forEach(piece -> symbol(table, prefix + piece, 0, Tpef.FILE_SYMBOL, 0));
    }

    private void symbol(Output table, String name, long value, int kind, int section) {
        table.u32(names.string(name));
        table.u32(value);
        table.u32(0);
        table.u8(kind);
        table.u8(section == 0 ? Tpef.ABSOLUTE : 0);
        table.u16(section);
    }

    private Output dataRelocations(DataSection section) {
        AddressSpace space = DataSections.space(machine, section.space());
        Output table = new Output();
        for (Program.DataRelocation field : section.relocations()) {
            int bits = field.length() * space.width();
            if (section.image() != null && (field.targetSpace().equals(codeSpace.name()) ? bits == 32 : bits <= 32)) {
                long address = section.valueAt(field.offset(), field.length(), space, machine.littleEndian());
                relocation(table, field.offset() * Bits.unitBytes(space), bits, field.targetSpace(), address);
            }
        }
        return table;
    }

    private void relocation(Output table, long offset, int bits, String space, long address) {
        boolean inside = space.equals(codeSpace.name())
                ? address >= 0 && address < program.instructions().size()
                : layout.holding(space, address) != null;
        if (inside) {
            table.u32(offset);
            table.u32(0);
            table.u8(1);
            table.u8(spaceId(space));
            table.u8(bits);
            table.u8(0);
        }
    }

    private static Section relocations(int id, int patched, Output table) {
        return new Section(
                id, Tpef.RELOCATIONS, 0, 0, SYMBOLS_ID, patched, Tpef.RELOCATION_SIZE, table.size(), table.toArray());
    }

    private static byte[] assemble(List<Section> sections) {
        if (sections.size() > 0xFFFF) {
            throw new ConvoyException("the program has more data sections than TPEF can number");
        }
        Output file = new Output();
        file.number(Tpef.MAGIC, 8);
        // Version 2, a fixed byte, the TTA architecture, scheduled code.
        file.append(new byte[] {2, 0x0A, 2, 0x0D});
        file.u32(Tpef.FILE_HEADER_SIZE);
        file.u16(Tpef.FILE_HEADER_SIZE);
        file.u16(Tpef.SECTION_HEADER_SIZE);
        file.u16(sections.size());
        file.u32(Tpef.FILE_HEADER_SIZE + STRINGS_ID * Tpef.SECTION_HEADER_SIZE);
        int offset = Tpef.FILE_HEADER_SIZE + sections.size() * Tpef.SECTION_HEADER_SIZE;
        for (Section section : sections) {
            file.u32(0);
            file.u8(section.type());
            file.u8(section.hasBody() ? (section.type() == Tpef.CODE ? Tpef.VARIABLE_LENGTH : 0) : Tpef.NO_BODY);
            file.u32(section.start());
            file.u32(section.hasBody() ? offset : 0);
            file.u32(section.size());
            file.u16(section.id());
            file.u8(section.space());
            file.u8(0);
            file.u16(section.link());
            file.u16(section.patched());
            file.u16(0);
            file.u32(section.elementSize());
            offset += section.body().length;
        }
        sections.forEach(section -> file.append(section.body()));
        return file.toArray();
    }
}
