package convoy.common.llvm;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a linker needs to know of a function, variable or alias.
 *
 * @param size a function's IR instructions or a variable's bytes; 0 without a definition
 * @param references the symbols that its definition mentions, sorted
 * @param ties the symbols that must be in the same partition: an alias's target, an alias whose address it uses, the
 *     function of a label's address, another member of its comdat or named section. A symbol with ties is never copied
 * @param switchTargets how many ways its switches can go, leaving out those too small for a jump table
 */
public record Symbol(
        String name,
        Kind kind,
        Linkage linkage,
        long size,
        int addressSpace,
        List<Trait> traits,
        List<String> references,
        List<String> ties,
        long switchTargets) {
    public enum Kind {
        FUNCTION,
        VARIABLE,
        ALIAS
    }

    public enum Linkage {
        LOCAL,
        STRONG,
        WEAK,
        /** The body is a copy, for inlining, of a definition elsewhere. */
        COPY,
        UNDEFINED,
        WEAK_UNDEFINED
    }

    public enum Trait {
        /** A constant, or a function that may be inlined: a copy of it helps the optimizer. */
        COPYABLE,
        /** A function that must be inlined, and may have no definition to call. */
        ALWAYS_INLINE,
        HAS_LOOP,
        /** Passes a floating-point value as an unnamed argument. */
        PASSES_FLOATS
    }

    public static List<String> names(List<Symbol> symbols, Linkage linkage) {
        return symbols.stream()
                .filter(symbol -> symbol.linkage() == linkage)
                .map(Symbol::name)
                .toList();
    }

    public boolean isDefined() {
        return linkage == Linkage.LOCAL || isExported();
    }

    public boolean isExported() {
        return linkage == Linkage.STRONG || linkage == Linkage.WEAK;
    }

    /** The same symbol, held in one partition with the named ones. A copy elsewhere could not reach them. */
    public Symbol tiedTo(Collection<String> others) {
        List<Trait> remaining =
                traits.stream().filter(trait -> trait != Trait.COPYABLE).toList();
        List<String> allTies = Stream.concat(ties.stream(), others.stream())
                .distinct()
                .sorted()
                .toList();
        return new Symbol(name, kind, linkage, size, addressSpace, remaining, references, allTies, switchTargets);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }
}
