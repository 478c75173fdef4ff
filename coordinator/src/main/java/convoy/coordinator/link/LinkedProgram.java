package convoy.coordinator.link;

import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Symbol;
import convoy.coordinator.library.LibraryMember;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The whole program but for the C library. Whoever receives it closes the module.
 *
 * @param roots the symbols that stay even if nothing refers to them
 * @param units for each symbol that an input defines, that input's stable name
 * @param users for each symbol that an input leaves undefined, the first such input's name as the user wrote it
 * @param evenFunctions those that need an even address
 * @param inlinable the functions that may be inlined, by their names in the source
 */
public record LinkedProgram(
        LlvmModule module,
        List<Symbol> symbols,
        Library library,
        List<String> roots,
        Map<String, String> units,
        Map<String, String> users,
        Set<String> evenFunctions,
        Set<String> inlinable) {
    /** The library members that the IR names. Optimization and lowering may yet add or remove some. */
    public List<LibraryMember> likelyMembers() {
        return library.closure(Symbol.names(symbols, Symbol.Linkage.UNDEFINED));
    }
}
