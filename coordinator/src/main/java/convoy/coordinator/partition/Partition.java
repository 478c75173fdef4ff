package convoy.coordinator.partition;

import convoy.common.llvm.Symbol;
import convoy.common.program.LocalNames;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A part of the program as bitcode.
 *
 * @param size its IR instructions
 * @param names the symbols that it defines, or holds copies of
 */
public record Partition(String label, byte[] bitcode, long size, Set<String> names) {
    private static final int NAMED = 3;

    /** Names the largest functions: when LLVM aborts on a partition, its label is all that can be reported. */
    static String label(Stream<Symbol> symbols) {
        List<String> functions = symbols.filter(symbol -> Cluster.weight(symbol) > 0)
                .sorted(Comparator.comparingLong(symbol -> -symbol.size()))
                .map(symbol -> LocalNames.unqualified(symbol.name()))
                .toList();
        String largest = String.join(", ", functions.subList(0, Math.min(NAMED, functions.size())));
        if (functions.size() > NAMED) {
            return largest + " and " + (functions.size() - NAMED) + " more";
        }
        return functions.isEmpty() ? "global data" : largest;
    }
}
