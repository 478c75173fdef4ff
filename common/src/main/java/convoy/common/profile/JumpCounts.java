package convoy.common.profile;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The transfers of control in one run. A transfer leads from the last instruction that runs before it, which is a jump's
 * last delay slot, to its target. How often each instruction ran follows from these.
 */
public final class JumpCounts {
    private final Map<Long, long[]> transfers = new HashMap<>();

    // Most jumps have one target, whose counter is found without hashing.
    private final long[] latestTargets;
    private final long[][] latestCounters;

    private final NavigableMap<Integer, Map<Integer, Long>> sourcesByTarget = new TreeMap<>();
    private final long[] departures;
    private final long[] runs;
    private long cycles;

    /** For a program of so many instructions. */
    public JumpCounts(int length) {
        latestTargets = new long[length];
        latestCounters = new long[length][];
        departures = new long[length];
        runs = new long[length];
    }

    public void transfer(int from, long to) {
        if (latestCounters[from] == null || latestTargets[from] != to) {
            latestTargets[from] = to;
            latestCounters[from] = transfers.computeIfAbsent(key(from, (int) to), unused -> new long[1]);
        }
        latestCounters[from][0]++;
    }

    /** Reversing the target's bits keeps a loop's two nearly equal addresses from cancelling in the hash. */
    private static long key(int from, int to) {
        return (long) from << Integer.SIZE | Integer.toUnsignedLong(Integer.reverse(to));
    }

    /** Ends the run, whose last instruction was at {@code last}. The counts can be read from now on. */
    public void finish(int last, long length) {
        cycles = length;
        long[] arrivals = new long[runs.length];
        transfers.forEach((key, counter) -> {
            int from = (int) (key >> Integer.SIZE);
            int to = Integer.reverse(key.intValue());
            if (to >= 0 && to < runs.length) {
                departures[from] += counter[0];
                arrivals[to] += counter[0];
                sourcesByTarget.computeIfAbsent(to, unused -> new HashMap<>()).put(from, counter[0]);
            }
        });
        long falling = 1;
        for (int address = 0; address < runs.length; address++) {
            runs[address] = falling + arrivals[address];
            falling = Math.max(0, runs[address] - departures[address] - (address == last ? 1 : 0));
        }
    }

    long cycles() {
        return cycles;
    }

    int length() {
        return runs.length;
    }

    long runs(int address) {
        return runs[address];
    }

    long departures(int from) {
        return departures[from];
    }

    long transfers(int from, int to) {
        return sourcesByTarget.getOrDefault(to, Map.of()).getOrDefault(from, 0L);
    }

    /** How often control came from elsewhere into the instructions from {@code first} to {@code last}. */
    long entries(int first, int last) {
        long falling = first == 0 ? 1 : runs[first - 1] - departures[first - 1];
        return falling
                + sourcesByTarget.subMap(first, true, last, true).values().stream()
                        .flatMap(sources -> sources.entrySet().stream())
                        .filter(source -> source.getKey() < first || source.getKey() > last)
                        .mapToLong(Map.Entry::getValue)
                        .sum();
    }
}
