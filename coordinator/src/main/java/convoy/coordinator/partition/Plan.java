package convoy.coordinator.partition;

import static java.util.Objects.requireNonNull;

import convoy.common.llvm.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What one partition holds.
 *
 * @param exported its definitions that other code uses
 * @param internal its other definitions
 * @param copies small definitions of other partitions, present only to be inlined or folded
 */
record Plan(String label, long size, Set<String> exported, Set<String> internal, Set<String> copies) {
    static final int MAX_COPIED_BYTES = 256;
    private static final int MAX_COPY_DEPTH = 3;

    static List<Plan> of(List<List<Cluster>> runs, List<Symbol> symbols, Predicate<Symbol> worthCopying) {
        Map<String, Symbol> byName = new HashMap<>();
        symbols.forEach(symbol -> byName.put(symbol.name(), symbol));
        Set<String> shared = new HashSet<>();
        List<Plan> plans = new ArrayList<>();
        for (List<Cluster> run : runs) {
            Set<String> own = new TreeSet<>();
            run.forEach(cluster -> cluster.symbols().forEach(symbol -> own.add(symbol.name())));
            Set<String> copies = new TreeSet<>();
            Collection<String> users = own;
            for (int depth = 0; !users.isEmpty(); depth++) {
                List<String> copied = new ArrayList<>();
                for (String user : users) {
                    for (String name : requireNonNull(byName.get(user)).references()) {
                        if (!own.contains(name)) {
                            shared.add(name);
                            Symbol used = requireNonNull(byName.get(name));
                            boolean wanted = used.has(Symbol.Trait.ALWAYS_INLINE)
                                    || (depth < MAX_COPY_DEPTH && worthCopying.test(used));
                            if (wanted && used.has(Symbol.Trait.COPYABLE) && copies.add(name)) {
                                copied.add(name);
                            }
                        }
                    }
                }
                users = copied;
            }
            String label = Partition.label(run.stream().flatMap(cluster -> cluster.symbols().stream()));
            plans.add(new Plan(label, Cuts.size(run), new TreeSet<>(), own, copies));
        }
        for (Plan plan : plans) {
            for (String name : plan.internal()) {
                if (shared.contains(name) || requireNonNull(byName.get(name)).isExported()) {
                    plan.exported().add(name);
                }
            }
            plan.internal().removeAll(plan.exported());
        }
        return plans;
    }

    Plan renamed(Map<String, String> names) {
        UnaryOperator<Set<String>> rename = old ->
                old.stream().map(name -> names.getOrDefault(name, name)).collect(Collectors.toCollection(TreeSet::new));
        return new Plan(label, size, rename.apply(exported), internal, rename.apply(copies));
    }

    Set<String> contents() {
        Set<String> all = new TreeSet<>(exported);
        all.addAll(internal);
        all.addAll(copies);
        return all;
    }
}
