package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Bits;
import convoy.common.program.Program;
import convoy.common.program.Program.DataRelocation;
import convoy.common.program.Program.DataSection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Arranges a program's data in the sections that OpenASIP's loader and image generator can take. */
final class DataSections {
    /** Units in the widest memory line that is provided for. */
    private static final int LINE_UNITS = 256;

    private final Map<String, TreeMap<Long, DataSection>> spaces = new LinkedHashMap<>();

    DataSections(Program program, Machine machine) {
        program.data().stream()
                .filter(section -> section.length() > 0)
                .sorted(Comparator.comparingLong(DataSection::start))
                .collect(Collectors.groupingBy(DataSection::space, TreeMap::new, Collectors.toList()))
                .forEach((space, sections) -> add(sections, Bits.unitBytes(space(machine, space))));
        for (Program.DataLabel label : program.dataLabels()) {
            if (holding(label.space(), label.address()) == null) {
                // A symbol is an offset into a section, so a label past the data needs one of its own.
                put(new DataSection(label.space(), label.address(), 1, null, List.of()));
            }
        }
    }

    static AddressSpace space(Machine machine, String name) {
        return machine.addressSpace(name)
                .orElseThrow(() -> new ConvoyException("the machine has no address space '" + name + "'"));
    }

    List<DataSection> sections() {
        return spaces.values().stream()
                .flatMap(space -> space.values().stream())
                .toList();
    }

    @Nullable
    DataSection holding(String space, long address) {
        TreeMap<Long, DataSection> sections = spaces.get(space);
        Map.Entry<Long, DataSection> below = sections == null ? null : sections.floorEntry(address);
        return below != null && address < end(below.getValue()) ? below.getValue() : null;
    }

    /** Joins initialised sections that could share a memory line, since the image generator pads each to a line. */
    private void add(List<DataSection> sorted, int unitBytes) {
        int first = 0;
        while (first < sorted.size()) {
            int last = first;
            for (int next = first + 1; next < sorted.size() && sorted.get(first).image() != null; next++) {
                if (sorted.get(next).start() - end(sorted.get(last)) >= LINE_UNITS) {
                    break;
                }
                last = sorted.get(next).image() == null ? last : next;
            }
            put(first == last ? sorted.get(first) : join(sorted.subList(first, last + 1), unitBytes));
            first = last + 1;
        }
    }

    private static DataSection join(List<DataSection> parts, int unitBytes) {
        long start = parts.get(0).start();
        long length = parts.stream().mapToLong(DataSections::end).max().orElseThrow() - start;
        byte[] image = new byte[Math.toIntExact(length * unitBytes)];
        List<DataRelocation> relocations = new ArrayList<>();
        for (DataSection part : parts) {
            long offset = part.start() - start;
            byte[] bytes = part.image();
            if (bytes != null) {
                System.arraycopy(bytes, 0, image, (int) offset * unitBytes, bytes.length);
            }
            for (DataRelocation field : part.relocations()) {
                relocations.add(new DataRelocation(field.offset() + offset, field.length(), field.targetSpace()));
            }
        }
        return new DataSection(parts.get(0).space(), start, length, image, relocations);
    }

    private void put(DataSection section) {
        if (end(section) > 1L << 32) {
            throw new ConvoyException("data in '" + section.space() + "' lies beyond the 32-bit addresses of TPEF");
        }
        spaces.computeIfAbsent(section.space(), space -> new TreeMap<>()).put(section.start(), section);
    }

    private static long end(DataSection section) {
        return section.start() + section.length();
    }
}
