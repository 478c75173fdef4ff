package convoy.coordinator.link;

import convoy.common.llvm.Symbol;
import convoy.common.machine.Machine;
import convoy.common.program.LibraryVariant;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** Chooses the cheapest form of the library's output functions that can serve every stream a program may have. */
final class OutputVariants {
    private static final String STANDARD_ERROR = "__stderr";
    private static final String NEW_STREAM = "__convoy_new_stream";
    private static final String REOPEN = "freopen";

    private final Library plain;
    private final boolean hasStdout;

    OutputVariants(RuntimeLibrary archive, Set<String> own, Machine machine) {
        plain = new Library(archive, own, Set.of());
        hasStdout = machine.functionUnits().stream()
                .anyMatch(unit -> unit.operation("stdout").isPresent());
    }

    /** The variants for a program that needs these symbols. */
    Set<LibraryVariant> of(Collection<String> undefined) {
        Set<String> used = new HashSet<>();
        plain.closure(undefined).forEach(member -> used.addAll(Symbol.names(member.symbols(), Symbol.Linkage.STRONG)));
        Set<LibraryVariant> variants = EnumSet.noneOf(LibraryVariant.class);
        if (!hasStdout) {
            variants.add(LibraryVariant.HOSTED_OUTPUT);
        }
        if (!hasStdout || plain.overridden().contains(Names.WRITE) || used.contains(REOPEN)) {
            variants.add(LibraryVariant.HOOKED_OUTPUT);
        }
        if (used.contains(NEW_STREAM) || used.contains(REOPEN)) {
            variants.add(LibraryVariant.FILES);
        }
        if (!variants.isEmpty() || used.contains(STANDARD_ERROR)) {
            variants.add(LibraryVariant.STREAMS);
        }
        return variants;
    }
}
