package convoy.hardware.image;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Bits;
import convoy.common.program.Program;
import convoy.common.program.Program.DataRelocation;
import convoy.common.program.Program.DataSection;
import java.util.List;

/** Lays a program's initialised data out in the words of one memory. */
public final class DataImage {
    private final Machine machine;
    private final AddressSpace space;
    private final int unitsPerWord;
    private final long start;
    private final Image image;

    private DataImage(Machine machine, AddressSpace space, int unitsPerWord, long start, long end) {
        this.machine = machine;
        this.space = space;
        this.unitsPerWord = unitsPerWord;
        this.start = start;
        try {
            image = new Image(unitsPerWord * space.width(), (end - start + unitsPerWord - 1) / unitsPerWord);
        } catch (ConvoyException e) {
            throw new ConvoyException(
                    "'" + space.name() + "' from address " + start + " to " + end + ": " + e.getMessage(), e);
        }
    }

    /** The image from address {@code start} to the last initialised unit. */
    public static Image of(Machine machine, Program program, AddressSpace space, int unitsPerWord, long start) {
        List<DataSection> sections = sections(program, space);
        long end = start;
        for (DataSection section : sections) {
            if (section.start() < start) {
                throw new ConvoyException("the image of '" + space.name() + "' is to start at address " + start
                        + ", but the program has data at " + section.start());
            }
            end = Math.max(end, section.start() + section.length());
        }
        if (!sections.isEmpty() && end - 1 > space.maxAddress()) {
            throw new ConvoyException("the program has data up to address " + (end - 1) + ", but '" + space.name()
                    + "' ends at " + space.maxAddress());
        }
        DataImage data = new DataImage(machine, space, unitsPerWord, start, end);
        sections.forEach(data::add);
        return data.image;
    }

    static List<DataSection> sections(Program program, AddressSpace space) {
        return program.data().stream()
                .filter(section -> section.image() != null && section.space().equals(space.name()))
                .toList();
    }

    private void add(DataSection section) {
        for (long offset = 0; offset < section.length(); offset++) {
            put(section.start() + offset, section.valueAt(offset, 1, space, false));
        }
        AddressSpace code = machine.codeSpace().orElse(null);
        for (DataRelocation field : section.relocations()) {
            if (code != null && field.targetSpace().equals(code.name())) {
                relocate(section, field, code.minAddress());
            }
        }
    }

    private void relocate(DataSection section, DataRelocation field, long firstInstruction) {
        long value = firstInstruction + section.valueAt(field.offset(), field.length(), space, machine.littleEndian());
        long address = section.start() + field.offset();
        if ((value & ~Bits.mask(field.length() * space.width())) != 0) {
            throw new ConvoyException(
                    "the address " + value + " does not fit its place at " + address + " in '" + space.name() + "'");
        }
        for (int i = 0; i < field.length(); i++, value >>>= space.width()) {
            put(address + (machine.littleEndian() ? i : field.length() - 1 - i), value);
        }
    }

    private void put(long address, long unit) {
        int lane = (int) ((address - start) % unitsPerWord);
        int column = (machine.littleEndian() ? unitsPerWord - 1 - lane : lane) * space.width();
        image.put((int) ((address - start) / unitsPerWord), column, space.width(), unit);
    }
}
