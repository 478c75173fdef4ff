package convoy.coordinator.link;

import convoy.common.llvm.Symbol;
import convoy.common.program.LibraryVariant;
import convoy.coordinator.library.LibraryMember;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The C library as one program sees it.
 *
 * @param overridden the program's own external symbols, which hide the library's
 * @param variants those that suit the program
 */
public record Library(RuntimeLibrary archive, Set<String> overridden, Set<LibraryVariant> variants) {
    /** The symbol that a reference to the name reaches. */
    public String substitute(String name) {
        for (LibraryVariant variant : variants) {
            if (archive.definer(variant.of(name)).isPresent() && !overridden.contains(name)) {
                return variant.of(name);
            }
        }
        return name;
    }

    public Optional<LibraryMember> definer(String name) {
        return overridden.contains(name) ? Optional.empty() : archive.definer(substitute(name));
    }

    /** The members that define the names, and those that their IR needs in turn. */
    public List<LibraryMember> closure(Collection<String> names) {
        Map<String, LibraryMember> members = new LinkedHashMap<>();
        Deque<String> pending = new ArrayDeque<>(names);
        while (!pending.isEmpty()) {
            LibraryMember member = definer(pending.remove()).orElse(null);
            if (member != null && members.putIfAbsent(member.name(), member) == null) {
                pending.addAll(Symbol.names(member.symbols(), Symbol.Linkage.UNDEFINED));
                pending.addAll(member.constructors());
                pending.addAll(member.destructors());
            }
        }
        return List.copyOf(members.values());
    }
}
