package convoy.common.program.asm;

import convoy.common.io.Tokens;
import convoy.common.machine.AddressSpace;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Program;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Parses data lines and gathers them into sections. */
final class DataParser {
    private static final long MAX_INITIALISED_BYTES = 256 << 20;

    /** A section that is still growing. It has an image if it is initialised. */
    private static final class Run {
        final AddressSpace space;
        final long start;
        final @Nullable ByteArrayOutputStream image;
        final List<Program.DataRelocation> relocations = new ArrayList<>();
        long length;

        Run(AddressSpace space, long start, boolean initialised) {
            this.space = space;
            this.start = start;
            this.image = initialised ? new ByteArrayOutputStream() : null;
        }
    }

    private final Tokens tokens;
    private final InstructionParser constants;
    private final boolean littleEndian;
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Long> nextAddress = new HashMap<>();
    private final Map<String, TreeMap<Long, Long>> occupied = new HashMap<>();
    private long initialisedBytes;

    DataParser(Tokens tokens, InstructionParser constants, boolean littleEndian) {
        this.tokens = tokens;
        this.constants = constants;
        this.littleEndian = littleEndian;
    }

    long address(AddressSpace space) {
        return nextAddress.getOrDefault(space.name(), space.minAddress());
    }

    void moveTo(AddressSpace space, long address) {
        nextAddress.put(space.name(), address);
    }

    /** Parses what follows {@code DA}, up to the semicolon. */
    void line(AddressSpace space) {
        long start = address(space);
        long length = tokens.number(0, 1L << 32);
        claim(space, start, length);
        boolean initialised = !tokens.peek().equals(";");
        initialisedBytes += initialised ? length * Bits.unitBytes(space) : 0;
        if (initialisedBytes > MAX_INITIALISED_BYTES) {
            throw tokens.error("more than " + (MAX_INITIALISED_BYTES >> 20) + " MiB of initialised data");
        }
        Run run = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (run == null
                || !run.space.equals(space)
                || run.start + run.length != start
                || (run.image != null) != initialised) {
            run = new Run(space, start, initialised);
            runs.add(run);
        }
        long end = run.length + length;
        ByteArrayOutputStream image = run.image;
        if (image != null) {
            while (!tokens.peek().equals(";")) {
                value(run, image, end);
            }
            image.writeBytes(new byte[(int) (end - run.length) * Bits.unitBytes(space)]);
        }
        run.length = end;
        moveTo(space, start + length);
    }

    private void claim(AddressSpace space, long start, long length) {
        if (length == 0) {
            return;
        }
        if (start + length - 1 > space.maxAddress()) {
            throw tokens.error("the data runs past the end of address space '" + space.name() + "'");
        }
        TreeMap<Long, Long> ends = occupied.computeIfAbsent(space.name(), name -> new TreeMap<>());
        Map.Entry<Long, Long> below = ends.lowerEntry(start + length);
        if (below != null && below.getValue() > start) {
            throw tokens.error("the data overlaps that at address " + below.getKey());
        }
        ends.put(start, start + length);
    }

    private void value(Run run, ByteArrayOutputStream image, long end) {
        Constant constant = constants.constant();
        int unitBits = run.space.width();
        long units = 0;
        if (tokens.accept(":")) {
            units = Bits.valueOf(constant);
            if (units < 1 || units > 1024) {
                throw tokens.error("a value's width must be from 1 to 1024 units");
            }
            constant = constants.constant();
        }
        long value = Bits.valueOf(constant);
        int needed = (Bits.needed(value, value < 0) + unitBits - 1) / unitBits;
        int length = units == 0 ? needed : (int) units;
        if (needed > length || run.length + length > end) {
            throw tokens.error(
                    value + " does not fit in " + (needed > length ? length + " units" : "the rest of its data line"));
        }
        if (constant instanceof Constant.Address address) {
            run.relocations.add(new Program.DataRelocation(run.length, length, address.space()));
        }
        for (int i = 0; i < length; i++) {
            long unit = (value >> Math.min(63, (long) unitBits * (littleEndian ? i : length - 1 - i)))
                    & Bits.mask(unitBits);
            for (int b = Bits.unitBytes(run.space) - 1; b >= 0; b--) {
                image.write((int) (unit >> Math.min(63, 8 * b)));
            }
        }
        run.length += length;
    }

    List<Program.DataSection> sections() {
        return runs.stream()
                .filter(run -> run.length > 0)
                .map(run -> new Program.DataSection(
                        run.space.name(),
                        run.start,
                        run.length,
                        run.image == null ? null : run.image.toByteArray(),
                        List.copyOf(run.relocations)))
                .toList();
    }
}
