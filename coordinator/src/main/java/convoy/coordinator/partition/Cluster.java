package convoy.coordinator.partition;

import static java.util.Objects.requireNonNull;

import convoy.common.llvm.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Definitions that stay together.
 *
 * @param leader the symbol that the others hang from
 * @param unit the input file that defines the leader
 * @param size in IR instructions
 */
record Cluster(String leader, String unit, List<Symbol> symbols, long size) {
    /** Groups what must not be parted, then hangs each symbol with a single user from it, while the size allows. */
    static List<Cluster> group(List<Symbol> symbols, Map<String, String> units, long sizeLimit) {
        SortedMap<String, Symbol> defined = new TreeMap<>();
        symbols.stream().filter(Symbol::isDefined).forEach(symbol -> defined.put(symbol.name(), symbol));
        Forest forest = new Forest(defined);
        Map<String, List<String>> users = new HashMap<>();
        for (Symbol symbol : defined.values()) {
            for (String tie : symbol.ties()) {
                if (defined.containsKey(tie)) {
                    forest.hang(tie, symbol.name(), Long.MAX_VALUE);
                }
            }
            for (String used : symbol.references()) {
                if (!used.equals(symbol.name())) {
                    users.computeIfAbsent(used, name -> new ArrayList<>()).add(symbol.name());
                }
            }
        }
        for (Symbol symbol : defined.values()) {
            List<String> usedBy = users.getOrDefault(symbol.name(), List.of());
            String unit = units.getOrDefault(symbol.name(), "");
            if (usedBy.size() == 1) {
                // Across files only small things move, so that an edit to one file rarely regroups another.
                boolean sameFile = unit.equals(units.getOrDefault(usedBy.get(0), ""));
                if (sameFile || weight(symbol) == 0) {
                    forest.hang(symbol.name(), usedBy.get(0), sizeLimit);
                }
            } else if (weight(symbol) == 0) {
                // Data costs a partition nothing, and goes with the first function of its file that uses it.
                usedBy.stream()
                        .filter(user -> unit.equals(units.get(user)))
                        .findFirst()
                        .ifPresent(user -> forest.hang(symbol.name(), user, sizeLimit));
            }
        }
        Map<String, List<Symbol>> members = new TreeMap<>();
        defined.forEach((name, symbol) -> members.computeIfAbsent(forest.root(name), root -> new ArrayList<>())
                .add(symbol));
        List<Cluster> clusters = new ArrayList<>();
        members.forEach((leader, group) -> clusters.add(new Cluster(
                leader,
                units.getOrDefault(leader, ""),
                group,
                group.stream().mapToLong(Cluster::weight).sum())));
        clusters.sort(Comparator.comparing(Cluster::unit));
        return clusters;
    }

    static long weight(Symbol symbol) {
        return symbol.kind() == Symbol.Kind.FUNCTION && symbol.isDefined() ? symbol.size() : 0;
    }

    /** Disjoint sets of names, with their sizes. */
    private static final class Forest {
        private final Map<String, String> parents = new HashMap<>();
        private final Map<String, Long> sizes = new HashMap<>();

        Forest(Map<String, Symbol> symbols) {
            symbols.forEach((name, symbol) -> sizes.put(name, weight(symbol)));
        }

        String root(String name) {
            String root = name;
            for (String parent = parents.get(root); parent != null; parent = parents.get(root)) {
                root = parent;
            }
            if (!root.equals(name)) {
                parents.put(name, root);
            }
            return root;
        }

        void hang(String child, String parent, long sizeLimit) {
            String childRoot = root(child);
            String parentRoot = root(parent);
            long added = requireNonNull(sizes.get(childRoot));
            long total = added + requireNonNull(sizes.get(parentRoot));
            if (!childRoot.equals(parentRoot) && (total <= sizeLimit || added == 0)) {
                parents.put(childRoot, parentRoot);
                sizes.put(parentRoot, total);
            }
        }
    }
}
