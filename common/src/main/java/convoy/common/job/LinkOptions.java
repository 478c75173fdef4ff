package convoy.common.job;

import convoy.common.sim.Measure;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every option that only the coordinator reads.
 *
 * @param partitions how many partitions to cut the user's code into, or 0 to go by its size
 * @param wideTypes whether {@code long long} and {@code double} have 64 bits on a 32-bit machine too, as under {@code
 *     --abi=c99}
 * @param keep symbols that stay in the program even if nothing uses them
 * @param initialStackPointer where the stack starts, or {@link #TOP_OF_MEMORY}
 * @param map whether the result lists where everything went
 * @param internalize if false, every external symbol is kept
 * @param saveTemporaries whether the result holds each partition's IR
 * @param abiFromObjects whether the link takes the ABI that its objects were made with, whatever {@code wideTypes} says
 * @param criticalPath whether the statistics hold it. A client of 0.1.0, which cannot ask, could not read such a result
 * @param measure its function is never inlined, and a simulation of the job counts nothing else
 */
public record LinkOptions(
        int partitions,
        boolean wideTypes,
        List<String> keep,
        long initialStackPointer,
        List<DataStart> dataStarts,
        boolean map,
        boolean internalize,
        boolean saveTemporaries,
        boolean abiFromObjects,
        boolean criticalPath,
        @Nullable Measure measure) {
    public static final long TOP_OF_MEMORY = -1;
    public static final int MAX_PARTITIONS = 4096;

    public LinkOptions(int partitions) {
        this(partitions, TOP_OF_MEMORY, List.of(), false);
    }

    public LinkOptions(int partitions, long initialStackPointer, List<DataStart> dataStarts, boolean map) {
        this(partitions, true, List.of(), initialStackPointer, dataStarts, map, true, false, true, false, null);
    }

    /** As 0.1.0 stored them. Such a job keeps its ABI. */
    public LinkOptions(
            int partitions,
            boolean wideTypes,
            List<String> keep,
            long initialStackPointer,
            List<DataStart> dataStarts,
            boolean map,
            boolean internalize,
            boolean saveTemporaries) {
        this(
                partitions,
                wideTypes,
                keep,
                initialStackPointer,
                dataStarts,
                map,
                internalize,
                saveTemporaries,
                false,
                false,
                null);
    }

    /** As {@code --abi}: sources get these types, and objects must have them. */
    public LinkOptions withWideTypes(boolean wide) {
        return changed(copy -> {
            copy.wideTypes = wide;
            copy.abiFromObjects = false;
        });
    }

    public LinkOptions withPartitions(int count) {
        return changed(copy -> copy.partitions = count);
    }

    /** Adds to those that are there. */
    public LinkOptions keeping(Collection<String> symbols) {
        List<String> all =
                Stream.concat(keep.stream(), symbols.stream()).distinct().toList();
        return changed(copy -> copy.keep = all);
    }

    public LinkOptions withInternalize(boolean on) {
        return changed(copy -> copy.internalize = on);
    }

    public LinkOptions withTemporaries(boolean on) {
        return changed(copy -> copy.saveTemporaries = on);
    }

    public LinkOptions withCriticalPath(boolean on) {
        return changed(copy -> copy.criticalPath = on);
    }

    public LinkOptions measuring(@Nullable Measure part) {
        return changed(copy -> copy.measure = part);
    }

    /** The lowest address for global data in the named address space, or in every one if the name is empty. */
    public record DataStart(String space, long address) {}

    private LinkOptions changed(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new LinkOptions(
                copy.partitions,
                copy.wideTypes,
                copy.keep,
                initialStackPointer,
                dataStarts,
                map,
                copy.internalize,
                copy.saveTemporaries,
                copy.abiFromObjects,
                copy.criticalPath,
                copy.measure);
    }

    /** The components that a copy can differ in. */
    private final class Copy {
        int partitions = partitions();
        boolean wideTypes = wideTypes();
        List<String> keep = keep();
        boolean internalize = internalize();
        boolean saveTemporaries = saveTemporaries();
        boolean abiFromObjects = abiFromObjects();
        boolean criticalPath = criticalPath();

        @Nullable
        Measure measure = measure();
    }
}
