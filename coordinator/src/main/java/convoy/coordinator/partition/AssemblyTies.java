package convoy.coordinator.partition;

import convoy.common.llvm.AssemblyText;
import convoy.common.llvm.Symbol;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Keeps assembly in one partition with what only that object can know by name: local symbols, labels and macros. */
final class AssemblyTies {
    private final Map<String, Symbol> symbols = new LinkedHashMap<>();
    private final Map<String, Set<String>> ties = new HashMap<>();

    /** Maps each name that no other object can use to the symbol that its users have to stay with. */
    private final Map<String, String> anchors = new HashMap<>();

    private AssemblyTies() {}

    /** The symbols with more ties, and one that stands for the file-scope assembly. */
    static List<Symbol> add(List<Symbol> symbols, List<AssemblyText> assembly) {
        if (assembly.isEmpty()) {
            return symbols;
        }
        AssemblyTies all = new AssemblyTies();
        symbols.forEach(symbol -> all.symbols.put(symbol.name(), symbol));
        for (AssemblyText text : assembly) {
            if (text.isFileScope()) {
                all.symbols.put(
                        text.owner(),
                        new Symbol(
                                text.owner(),
                                Symbol.Kind.VARIABLE,
                                Symbol.Linkage.LOCAL,
                                0,
                                0,
                                List.of(),
                                List.of(),
                                List.of(),
                                0));
            }
        }
        List<AssemblyText> live = assembly.stream()
                .filter(text -> all.symbols.containsKey(text.owner()))
                .toList();
        live.forEach(all::findAnchors);
        live.forEach(text -> all.tieToAnchors(text.owner(), text.allWords()));
        symbols.forEach(symbol -> all.tieToAnchors(symbol.name(), symbol.references()));
        all.ties.forEach((name, others) -> all.symbols.computeIfPresent(name, (key, symbol) -> symbol.tiedTo(others)));
        return List.copyOf(all.symbols.values());
    }

    private void findAnchors(AssemblyText text) {
        text.definitions().forEach(name -> anchors.putIfAbsent(name, text.owner()));
        for (String name : text.symbols()) {
            Symbol symbol = symbols.get(name);
            if (symbol != null && symbol.linkage() == Symbol.Linkage.LOCAL) {
                anchors.put(name, name);
                tie(name, name);
            } else if (symbol != null && symbol.isDefined() && text.isFileScope()) {
                // A directive such as .set needs the definition itself.
                tie(text.owner(), name);
            }
        }
    }

    private void tieToAnchors(String user, Collection<String> names) {
        names.stream().map(anchors::get).filter(Objects::nonNull).forEach(anchor -> tie(user, anchor));
    }

    private void tie(String symbol, String other) {
        ties.computeIfAbsent(symbol, absent -> new TreeSet<>()).add(other);
    }
}
