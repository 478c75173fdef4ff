package convoy.coordinator.reassemble;

import convoy.common.ConvoyException;
import convoy.common.job.LinkOptions;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.LocalNames;
import convoy.common.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Places the data of one address space: small objects first, so that most addresses fit narrow immediates. */
public final class DataLayout {
    /** Zeroed objects of this size come last and are not stored in the file. */
    private static final long LARGE = 16 << 10;

    /** Sections start at multiples of this, so that two never share a line of the memory image. */
    private static final long LINE = 256;

    private static final long MAX_STORED = 256L << 20;

    private final AddressSpace space;
    private final List<Definition> data;
    private final long start;
    private final long end;

    /** Where the large zeroed objects begin. */
    private final long zeros;

    DataLayout(AddressSpace space, List<Definition> contents, Machine machine, LinkOptions options) {
        this.space = space;
        this.start = start(space, machine, options);
        this.data = new ArrayList<>(contents);
        data.sort(Comparator.comparing(DataLayout::isLargeAndZero).thenComparingLong(DataLayout::rank));
        long next = start;
        long stored = start;
        for (Definition definition : data) {
            next = alignUp(next, definition.datum().alignment());
            definition.place(next);
            // Distinct objects have distinct addresses, even empty ones.
            next += Math.max(1, definition.size());
            if (!isLargeAndZero(definition)) {
                stored = next;
            }
            if (next < 0 || next - 1 > lastAddress(space, machine)) {
                throw tooLarge(machine);
            }
        }
        this.end = next;
        this.zeros = stored;
        if (zeros - start > MAX_STORED) {
            throw new ConvoyException("the program has more than " + (MAX_STORED >> 20) + " MiB of initialised data");
        }
    }

    /** The address of the first object. None lies near null, unless {@code --data-start} asks for that. */
    public static long start(AddressSpace space, Machine machine, LinkOptions options) {
        long usual = Math.max(space.minAddress(), Program.NULL_UNITS);
        long start = usual;
        for (LinkOptions.DataStart given : options.dataStarts()) {
            if (given.space().isEmpty() || given.space().equals(space.name())) {
                if (given.address() < space.minAddress() || given.address() > lastAddress(space, machine)) {
                    throw new ConvoyException("--data-start: " + given.address() + " is outside the address space '"
                            + space.name() + "' (" + space.minAddress() + " to " + lastAddress(space, machine) + ")");
                }
                start = given.address();
            }
        }
        return start == 0 ? usual : start;
    }

    /** The highest address that both the space and a pointer have. */
    public static long lastAddress(AddressSpace space, Machine machine) {
        long widest = machine.wordBits() == Long.SIZE ? Long.MAX_VALUE : (1L << machine.wordBits()) - 1;
        return space.maxAddress() < 0 ? widest : Math.min(space.maxAddress(), widest);
    }

    private static boolean isLargeAndZero(Definition definition) {
        return definition.size() >= LARGE
                && definition.datum().image() == null
                && definition.datum().pointers().isEmpty();
    }

    /** By size; among objects of about the same size, the most strictly aligned first, which saves padding. */
    private static long rank(Definition definition) {
        long alignmentBits = Relocator.bitsOf(definition.datum().alignment());
        return (long) Relocator.bitsOf(Math.max(definition.size(), 15)) * Long.SIZE - alignmentBits;
    }

    static long alignUp(long address, long alignment) {
        return alignment <= 1 ? address : (address + alignment - 1) / alignment * alignment;
    }

    private ConvoyException tooLarge(Machine machine) {
        Definition largest = Collections.max(data, Comparator.comparingLong(Definition::size));
        return new ConvoyException("the program's data is too large for the address space '" + space.name() + "': "
                + data.stream().mapToLong(Definition::size).sum() + " bytes do not fit between addresses " + start
                + " and " + lastAddress(space, machine) + "; the largest object is '"
                + LocalNames.unqualified(largest.name()) + "', with " + largest.size() + " bytes");
    }

    AddressSpace space() {
        return space;
    }

    /** By ascending address. */
    List<Definition> data() {
        return data;
    }

    /** The first address after the data. */
    long end() {
        return end;
    }

    /** Start-up code clears no memory, but a memory image has zeros between stored sections; so the last line is stored. */
    List<Program.DataSection> sections(Relocator relocator) {
        if (data.isEmpty()) {
            return List.of();
        }
        long first = start / Integer.BYTES * Integer.BYTES < space.minAddress()
                ? start
                : start / Integer.BYTES * Integer.BYTES;
        long gapStart = end == zeros ? end : alignUp(Math.max(zeros, start + 1), LINE);
        byte[] image = new byte[(int) (gapStart - first)];
        List<Program.DataRelocation> relocations = new ArrayList<>();
        for (Definition definition : data) {
            if (!isLargeAndZero(definition)) {
                relocator.write(definition, image, (int) (definition.address() - first), relocations);
            }
        }
        var stored = new Program.DataSection(space.name(), first, image.length, image, relocations);
        if (gapStart == end) {
            return List.of(stored);
        }
        long lastLine = (end - 1) / LINE * LINE;
        return List.of(
                stored,
                new Program.DataSection(space.name(), gapStart, lastLine - gapStart, null, List.of()),
                new Program.DataSection(
                        space.name(), lastLine, end - lastLine, new byte[(int) (end - lastLine)], List.of()));
    }
}
