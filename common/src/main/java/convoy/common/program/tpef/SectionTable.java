package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A file taken apart into its sections, with no regard yet for what they mean. */
final class SectionTable {
    private static final Set<Integer> SEQUENTIAL_TYPES = Set.of(4, 5, 6);
    private static final Set<Integer> SECTION_TYPES = Set.of(
            Tpef.NULL_SECTION,
            Tpef.STRINGS,
            Tpef.SYMBOLS,
            Tpef.DEBUG,
            Tpef.RELOCATIONS,
            Tpef.LINE_NUMBERS,
            Tpef.SPACES,
            Tpef.RESOURCES,
            Tpef.CODE,
            Tpef.BIG_ENDIAN_DATA,
            Tpef.UNINITIALISED_DATA,
            Tpef.LITTLE_ENDIAN_DATA);
    private static final int MAX_NAME_BYTES = 1 << 14;

    final int version;
    private final String file;
    private final Map<Integer, Section> sections = new LinkedHashMap<>();
    private long nameBudget;

    SectionTable(String file, byte[] bytes) {
        this.file = file;
        // Names may overlap, which must not let a small file claim much memory.
        nameBudget = 64L * bytes.length;
        Input input = new Input(file, "header", bytes);
        if (bytes.length < 8 || input.number(8) != Tpef.MAGIC) {
            throw new ConvoyException(file + ": not a TPEF program");
        }
        version = input.u8();
        if (version != 1 && version != 2) {
            throw input.error("TPEF version " + version + " is unknown");
        }
        input.u16();
        if (SEQUENTIAL_TYPES.contains(input.u8())) {
            throw input.error("the program is sequential code, not scheduled for a machine");
        }
        long first = input.u32();
        input.u16();
        long headerSize = input.u16();
        int count = input.u16();
        long bodyBytes = 0;
        for (int i = 0; i < count; i++) {
            input.seek(first + i * headerSize);
            Section section = section(input);
            bodyBytes += section.body().length;
            if (sections.put(section.id(), section) != null || bodyBytes > bytes.length) {
                throw input.error("sections overlap or share an id");
            }
        }
    }

    private static Section section(Input input) {
        input.u32();
        int type = input.u8();
        if (!SECTION_TYPES.contains(type)) {
            throw input.error("section type " + type + " is unknown");
        }
        input.u8();
        long start = input.u32();
        long offset = input.u32();
        long size = input.u32();
        int id = input.u16();
        int space = input.u8();
        input.u8();
        int link = input.u16();
        int patched = input.u16();
        input.u16();
        int elementSize = (int) input.u32();
        boolean empty = type == Tpef.NULL_SECTION || type == Tpef.UNINITIALISED_DATA || size == 0;
        byte[] body = empty ? new byte[0] : input.bytesAt(offset, size);
        return new Section(id, type, start, space, link, patched, elementSize, size, body);
    }

    Collection<Section> all() {
        return sections.values();
    }

    List<Section> ofType(int type) {
        return all().stream().filter(section -> section.type() == type).toList();
    }

    Section only(int type, String what) {
        List<Section> found = ofType(type);
        if (found.size() != 1) {
            throw new ConvoyException(file + ": has " + found.size() + " " + what + " sections instead of one");
        }
        return found.get(0);
    }

    Input open(Section section) {
        return new Input(file, "section " + section.id(), section.body());
    }

    /** Hands the reader each entry of a table. */
    void forEachEntry(Section table, int entrySize, Consumer<Input> reader) {
        Input input = open(table);
        if (input.hasMore() && table.elementSize() < entrySize) {
            throw input.error("the entries are too short");
        }
        for (long offset = 0; offset < table.body().length; offset += table.elementSize()) {
            input.seek(offset);
            reader.accept(input);
        }
    }

    /** Reads a string offset, and returns that string from the section that the table links to. */
    String string(Section table, Input entry) {
        long offset = entry.u32();
        Section strings = sections.get(table.link());
        if (strings != null && strings.type() == Tpef.STRINGS) {
            byte[] body = strings.body();
            for (long end = offset; end < body.length && end - offset < MAX_NAME_BYTES && nameBudget-- > 0; end++) {
                if (body[(int) end] == 0) {
                    return new String(body, (int) offset, (int) (end - offset), StandardCharsets.UTF_8);
                }
            }
        }
        throw entry.error("a name lies outside the string table or is too long");
    }
}
