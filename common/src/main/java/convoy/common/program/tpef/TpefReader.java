package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Bits;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a TPEF file of version 1 or 2. Whether the machine can run each instruction is checked elsewhere. */
public final class TpefReader {
    private record Relocation(long offset, String space, int bits) {}

    private final String fileName;
    private final SectionTable file;
    private final Machine machine;
    private final Map<Integer, String> spaceNames = new HashMap<>();
    private final Map<Integer, List<Relocation>> relocations = new HashMap<>();
    private final Map<Integer, Program.DataSection> data = new LinkedHashMap<>();
    private final List<Program.CodeLabel> procedures = new ArrayList<>();
    private final List<Program.CodeLabel> codeLabels = new ArrayList<>();
    private final List<Integer> inlinable = new ArrayList<>();
    private final List<Program.DataLabel> dataLabels = new ArrayList<>();
    private final Map<Integer, StringBuilder> probeMaps = new LinkedHashMap<>();
    private final StringBuilder lines = new StringBuilder();
    private final StringBuilder debugInfo = new StringBuilder();
    private Terminal.@Nullable Register stackPointer;

    private TpefReader(String fileName, SectionTable file, Machine machine) {
        this.fileName = fileName;
        this.file = file;
        this.machine = machine;
    }

    public static Program read(String name, byte[] tpef, Machine machine) {
        return new TpefReader(name, new SectionTable(name, tpef), machine).program();
    }

    public static Program read(Path file, Machine machine) {
        return read(file.toString(), UserFiles.read(file), machine);
    }

    private Program program() {
        Section spaces = file.only(Tpef.SPACES, "address space");
        file.forEachEntry(spaces, Tpef.SPACE_SIZE, entry -> {
            int id = entry.u8();
            entry.number(3);
            spaceNames.put(id, file.string(spaces, entry));
        });
        for (Section table : file.ofType(Tpef.RELOCATIONS)) {
            List<Relocation> fields = relocations.computeIfAbsent(table.patched(), id -> new ArrayList<>());
            file.forEachEntry(table, Tpef.RELOCATION_SIZE, entry -> {
                long offset = entry.u32();
                entry.number(5);
                fields.add(new Relocation(offset, space(entry.u8(), entry).name(), entry.u8()));
            });
        }
        Section codeSection = file.only(Tpef.CODE, "code");
        Map<Long, String> addressFields = new HashMap<>();
        relocationsOf(codeSection).forEach(field -> addressFields.put(field.offset(), field.space()));
        CodeReader code = new CodeReader(file, codeSection, machine, addressFields);
        file.all().stream().filter(Section::isData).forEach(section -> data.put(section.id(), data(section)));
        for (Section table : file.ofType(Tpef.SYMBOLS)) {
            file.forEachEntry(table, Tpef.SYMBOL_SIZE, entry -> symbol(file.string(table, entry), entry, code));
        }
        procedures.sort(Comparator.comparingInt(Program.CodeLabel::address));
        return new Program(
                List.copyOf(
                        lines.isEmpty()
                                ? code.instructions
                                : unpack(lines, table -> LineTable.apply(table, code.instructions))),
                List.copyOf(procedures),
                List.copyOf(codeLabels),
                List.copyOf(data.values()),
                List.copyOf(dataLabels),
                stackPointer,
                probeMaps.entrySet().stream()
                        .map(map -> new Program.CodeLabel(map.getValue().toString(), map.getKey()))
                        .toList(),
                List.copyOf(inlinable),
                debugInfo.isEmpty() ? new byte[0] : unpack(debugInfo, bytes -> bytes));
    }

    private <T> T unpack(CharSequence attachment, Function<byte[], T> reader) {
        try {
            return reader.apply(Attachment.content(attachment));
        } catch (ConvoyException e) {
            throw new ConvoyException(fileName + ": its debug information is unreadable: " + e.getMessage(), e);
        }
    }

    private List<Relocation> relocationsOf(Section section) {
        return relocations.getOrDefault(section.id(), List.of());
    }

    private AddressSpace space(int id, Input place) {
        String name = spaceNames.getOrDefault(id, "");
        return machine.addressSpace(name)
                .orElseThrow(() -> place.error(
                        "the machine has no address space '" + name + "'; was the program made for another machine?"));
    }

    private Program.DataSection data(Section section) {
        Input place = file.open(section);
        AddressSpace space = space(section.space(), place);
        int unitBytes = Bits.unitBytes(space);
        if (section.size() % unitBytes != 0) {
            throw place.error("the data is not a whole number of " + space.width() + "-bit units");
        }
        if (section.hasBody() && (section.type() == Tpef.LITTLE_ENDIAN_DATA) && !machine.littleEndian()) {
            throw place.error("the data is little-endian, but the machine is big-endian");
        }
        List<Program.DataRelocation> fields = new ArrayList<>();
        for (Relocation field : relocationsOf(section)) {
            int length = field.bits() / space.width();
            if (length == 0 || field.offset() + (long) length * unitBytes > section.body().length) {
                throw place.error("a relocation at " + field.offset() + " lies outside the data");
            }
            fields.add(new Program.DataRelocation(field.offset() / unitBytes, length, field.space()));
        }
        return new Program.DataSection(
                space.name(),
                section.start(),
                section.size() / unitBytes,
                section.hasBody() ? section.body() : null,
                List.copyOf(fields));
    }

    private void symbol(String name, Input entry, CodeReader code) {
        long value = entry.u32();
        entry.u32();
        int kind = entry.u8();
        entry.u8();
        int type = kind & 0xF;
        boolean global = (kind & 0xF0) == Tpef.GLOBAL;
        if (type == Tpef.DATA_SYMBOL) {
            Program.DataSection section = data.get(entry.u16());
            if (section == null) {
                throw entry.error("data label '" + name + "' is not in a data section");
            }
            long address = section.start() + value / Bits.unitBytes(DataSections.space(machine, section.space()));
            dataLabels.add(new Program.DataLabel(name, section.space(), address, global));
        } else if (type == Tpef.PROCEDURE_SYMBOL || (type == Tpef.CODE_SYMBOL && global)) {
            Integer address = code.addresses.get(value);
            if (address == null) {
                throw entry.error("label '" + name + "' is not at the start of an instruction");
            }
            (type == Tpef.CODE_SYMBOL ? codeLabels : procedures).add(new Program.CodeLabel(name, address));
        } else if (type == Tpef.FILE_SYMBOL && name.equals(Tpef.INLINABLE) && (int) value >= 0) {
            inlinable.add((int) value);
        } else if (type == Tpef.FILE_SYMBOL && name.startsWith(Tpef.PROBE_MAP_PREFIX)) {
            probeMaps
                    .computeIfAbsent((int) value, address -> new StringBuilder())
                    .append(name, Tpef.PROBE_MAP_PREFIX.length(), name.length());
        } else if (type == Tpef.FILE_SYMBOL && name.startsWith(Tpef.LINES_PREFIX)) {
            lines.append(name, Tpef.LINES_PREFIX.length(), name.length());
        } else if (type == Tpef.FILE_SYMBOL && name.startsWith(Tpef.DEBUG_PREFIX)) {
            debugInfo.append(name, Tpef.DEBUG_PREFIX.length(), name.length());
        } else if (type == Tpef.FILE_SYMBOL && name.startsWith(Tpef.STACK_POINTER_PREFIX)) {
            stackPointer = new Terminal.Register(name.substring(Tpef.STACK_POINTER_PREFIX.length()), (int) value);
        }
    }
}
