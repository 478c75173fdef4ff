package convoy.coordinator.reassemble;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.program.LocalNames;
import convoy.common.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Names a program's procedures and data: as the source does where that is unambiguous. */
final class Labels {
    private final List<Definition> procedures;
    private final List<Definition> data;
    private final Map<Definition, String> names = new HashMap<>();

    Labels(List<Definition> procedures, List<Definition> data) {
        this.procedures = procedures;
        this.data = data;
        List<Definition> all = new ArrayList<>(procedures);
        all.addAll(data);
        Map<String, Integer> uses = new HashMap<>();
        all.forEach(definition -> uses.merge(LocalNames.unqualified(definition.name()), 1, Integer::sum));
        Set<String> taken = new HashSet<>();
        for (Definition definition : all) {
            String plain = LocalNames.unqualified(definition.name());
            String preferred = uses.getOrDefault(plain, 0) == 1 ? plain : definition.name();
            String name = preferred;
            for (int number = 2; !taken.add(name); number++) {
                name = preferred + "." + number;
            }
            names.put(definition, name);
        }
    }

    private String name(Definition definition) {
        return requireNonNull(names.get(definition));
    }

    List<Program.CodeLabel> ofProcedures() {
        return procedures.stream()
                .map(procedure -> new Program.CodeLabel(name(procedure), (int) procedure.address()))
                .toList();
    }

    /** String literals and the like, whose names start with a dot, get no label. */
    List<Program.DataLabel> ofData() {
        return data.stream()
                .filter(definition -> !definition.name().startsWith("."))
                .map(definition -> new Program.DataLabel(
                        name(definition),
                        definition.datum().space(),
                        definition.address(),
                        LocalNames.unqualified(definition.name()).equals(definition.name())))
                .toList();
    }

    /** The text of {@code --map}. */
    String map(AddressSpace codeSpace, List<DataLayout> layouts, long stackTop) {
        StringBuilder text = new StringBuilder();
        list(text, "instructions in " + codeSpace.name(), procedures);
        for (DataLayout layout : layouts) {
            list(text, "data in " + layout.space().name(), layout.data());
        }
        long heap = data.get(data.size() - 1).address();
        return text.append(
                        String.format(Locale.ROOT, "heap grows up from %d\nstack grows down from %d\n", heap, stackTop))
                .toString();
    }

    private void list(StringBuilder text, String title, List<Definition> definitions) {
        long total = definitions.stream().mapToLong(Definition::size).sum();
        text.append(title + ": " + total + "\n   address       size  symbol\n");
        for (Definition definition : definitions) {
            LinkObject owner = definition.owner();
            text.append(String.format(
                    Locale.ROOT,
                    "%10d %10d  %s%s\n",
                    definition.address(),
                    definition.size(),
                    name(definition),
                    owner.library() ? "  (" + owner.name() + ")" : ""));
        }
        text.append('\n');
    }
}
