package convoy.coordinator.link;

import convoy.common.llvm.Symbol;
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
public record Library(RuntimeLibrary archive, Set<String> overridden, Set<Variant> variants) {
    /** A symbol {@code X} is replaced by {@code X} with the suffix, where the library has that. It has at most one such. */
    enum Variant {
        /** The program passes no float to a variadic function. */
        NO_FLOATS("__nofloat"),
        /** Its formats need only the smaller {@code printf}. */
        PLAIN_FORMATS("__plain"),
        /** An output function has to look at its stream. */
        STREAMS("__streams"),
        /** A stream may be a file. */
        FILES("__files"),
        /** Standard output may be something else than the STDOUT operation. */
        HOOKED_OUTPUT("__hooked"),
        /** The machine lacks that operation. */
        HOSTED_OUTPUT("__hosted");

        private final String suffix;

        Variant(String suffix) {
            this.suffix = suffix;
        }
    }

    /** The symbol that a reference to the name reaches. */
    public String substitute(String name) {
        for (Variant variant : variants) {
            if (archive.definer(name + variant.suffix).isPresent() && !overridden.contains(name)) {
                return name + variant.suffix;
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
