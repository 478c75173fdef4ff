package convoy.common.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A linked program. Instruction {@code n} has address {@code n}.
 *
 * @param procedures by ascending address; each runs to the next
 * @param stackPointer known for compiled programs, so that the simulator can watch the stack
 */
public record Program(
        List<Instruction> instructions,
        List<CodeLabel> procedures,
        List<CodeLabel> codeLabels,
        List<DataSection> data,
        List<DataLabel> dataLabels,
        Terminal.@Nullable Register stackPointer) {

    public record CodeLabel(String name, int address) {}

    public record DataLabel(String name, String space, long address, boolean global) {}

    /**
     * A run of memory.
     *
     * @param length in addressable units
     * @param image each unit in whole bytes, most significant first; null if the section is uninitialised
     */
    public record DataSection(
            String space, long start, long length, byte @Nullable [] image, List<DataRelocation> relocations) {}

    /** Marks {@code length} units, {@code offset} units into a section, as an address in {@code targetSpace}. */
    public record DataRelocation(long offset, int length, String targetSpace) {}
}
