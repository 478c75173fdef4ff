package convoy.hardware.cost;

import convoy.hardware.encoding.Code;
import java.util.List;

/**
 * A register file or an immediate unit. All but the smallest are LUT RAM: a bank for each write port, copied as the
 * read ports need, and a table of the bank that has each register's value.
 *
 * @param reads the ports that are on a bus, as are the {@code writes}
 * @param guardAges as {@link Control#guardAges} gives them
 */
record Registers(
        Part.Kind kind,
        String name,
        int size,
        int width,
        int reads,
        int writes,
        boolean hasZero,
        List<Integer> guardAges) {
    private static final int FEW = 2;
    /** Four LUTs make a RAM of 64 words of three bits, or 32 of six; or a third as many bits with three read ports. */
    private static final int SLICE_LUTS = 4;

    private static final int SLICE_WORDS = 64;

    private boolean inRam() {
        return size > FEW && width > FEW && writes > 0;
    }

    private int depth() {
        return 1 << Math.max(1, Code.indexWidth(size));
    }

    private int rows() {
        return ceiling(depth(), SLICE_WORDS);
    }

    Part part() {
        int history = guardAges.stream().mapToInt(age -> Math.max(age, 0)).sum();
        Counts luts = Counts.NONE.plus(Term.FILE_PORT, (double) writes * (1 + guardAges.size()));
        if (!inRam()) {
            int bits = writes == 0 ? 0 : reads == 0 ? guardAges.size() : size * width;
            luts = luts.plus(Term.WRITE_MUX_LUT, (double) bits * Math.floorDiv(writes, 2))
                    .plus(Term.TABLE_WRITE, (double) size * writes)
                    .plusMux(Term.READ_MUX_LUT, Term.READ_MUX_INPUT, writes == 0 ? 0 : (double) reads * width, size);
            return new Part(kind, name, luts, bits + history, 0);
        }
        int table = reads == 0 ? 0 : depth() * Code.indexWidth(writes);
        luts = luts.plus(Term.STORAGE_LUT, (double) SLICE_LUTS * slices() * rows() * writes)
                .plusMux(Term.READ_MUX_LUT, Term.READ_MUX_INPUT, (double) reads * width, writes * rows())
                // The reset clears a zero register through a write port.
                .plus(Term.WRITE_MUX_LUT, hasZero ? width : 0)
                .plus(Term.TABLE_WRITE, table == 0 ? 0 : (double) depth() * writes)
                .plus(Term.TABLE_READ, (double) reads * table);
        return new Part(kind, name, luts, table + guardAges.size() + history, 0);
    }

    /** For one bank of up to 64 words. */
    private int slices() {
        int bits = depth() < SLICE_WORDS ? 2 : 1;
        return Math.min(reads * ceiling(width, 3 * bits), ceiling(reads, 3) * ceiling(width, bits));
    }

    /** To a read port's data, given the route to its index. */
    Route read(Route index) {
        Route start = index.through(name);
        if (!inRam()) {
            return start.plus(Term.FILE_LEVEL_DELAY, Counts.muxLevels(size));
        }
        Route data = start.plus(Term.RAM_DELAY, 1).plus(Term.FILE_LEVEL_DELAY, Counts.muxLevels(writes * rows()));
        return writes == 1
                ? data
                : data.orLonger(
                        start.plus(Term.FILE_LEVEL_DELAY, Counts.muxLevels(depth()) + Counts.muxLevels(writes)));
    }

    /** From a write port's data to the registers, or to the guards' next values. */
    Route written(Route data) {
        return data.through(name).plus(Term.FILE_LEVEL_DELAY, Math.max(1, Counts.muxLevels(writes)));
    }

    boolean forwardsGuards() {
        return guardAges.contains(-1);
    }

    private static int ceiling(int count, int each) {
        return (count + each - 1) / each;
    }
}
