package convoy.common.program;

import convoy.common.machine.AddressSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A linked program. Instruction {@code n} has address {@code n}.
 *
 * @param procedures by ascending address; each runs to the next
 * @param stackPointer known for compiled programs, so that the simulator can watch the stack
 * @param probeMaps of compiled programs: at the start of each procedure, its encoded {@code ProbeMap}
 * @param inlinable the addresses of the procedures that the compiler was free to inline as well
 * @param debugInfo an encoded {@code DebugInfo}, or nothing
 */
public record Program(
        List<Instruction> instructions,
        List<CodeLabel> procedures,
        List<CodeLabel> codeLabels,
        List<DataSection> data,
        List<DataLabel> dataLabels,
        Terminal.@Nullable Register stackPointer,
        List<CodeLabel> probeMaps,
        List<Integer> inlinable,
        byte[] debugInfo) {
    /** A data label by which a program says that a store or a jump to null is an error. Its address means nothing. */
    public static final String NULL_IS_RESERVED = "__null_is_reserved";

    /** How many addresses count as null in such a program, so that a small offset from a null pointer does too. */
    public static final int NULL_UNITS = 16;

    public Program(
            List<Instruction> instructions,
            List<CodeLabel> procedures,
            List<CodeLabel> codeLabels,
            List<DataSection> data,
            List<DataLabel> dataLabels,
            Terminal.@Nullable Register stackPointer) {
        this(instructions, procedures, codeLabels, data, dataLabels, stackPointer, List.of(), List.of(), new byte[0]);
    }

    public record CodeLabel(String name, int address) {}

    public record DataLabel(String name, String space, long address, boolean global) {}

    /**
     * A run of memory.
     *
     * @param length in addressable units
     * @param image each unit in whole bytes, most significant first; null if the section is uninitialised
     */
    public record DataSection(
            String space, long start, long length, byte @Nullable [] image, List<DataRelocation> relocations) {

        /** The number in {@code units} units from {@code offset} on; 0 if the section is uninitialised. */
        public long valueAt(long offset, int units, AddressSpace itsSpace, boolean littleEndian) {
            int unitBytes = Bits.unitBytes(itsSpace);
            long value = 0;
            for (int i = 0; image != null && i < units; i++) {
                int at = (int) (offset + (littleEndian ? units - 1 - i : i)) * unitBytes;
                long unit = 0;
                for (int b = 0; b < unitBytes; b++) {
                    unit = unit << 8 | (image[at + b] & 0xFF);
                }
                value = value << itsSpace.width() | unit;
            }
            return value;
        }
    }

    /** Marks {@code length} units, {@code offset} units into a section, as an address in {@code targetSpace}. */
    public record DataRelocation(long offset, int length, String targetSpace) {}
}
