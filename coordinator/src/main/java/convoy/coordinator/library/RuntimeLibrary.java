package convoy.coordinator.library;

import convoy.common.OwnFiles;
import convoy.common.frontend.Abi;
import convoy.common.llvm.Symbol;
import convoy.common.store.DiskCache;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The runtime's archive for one ABI. Immutable. */
public final class RuntimeLibrary {
    private static final Map<Abi, RuntimeLibrary> LOADED = new EnumMap<>(Abi.class);

    private final List<LibraryMember> members;
    private final Map<String, LibraryMember> definers = new HashMap<>();

    public RuntimeLibrary(List<LibraryMember> members) {
        this.members = List.copyOf(members);
        for (Symbol.Linkage strength : List.of(Symbol.Linkage.STRONG, Symbol.Linkage.WEAK)) {
            for (LibraryMember member : members) {
                for (Symbol symbol : member.symbols()) {
                    if (symbol.linkage() == strength && !member.isStartUp()) {
                        definers.putIfAbsent(symbol.name(), member);
                    }
                }
            }
        }
    }

    /** Reads the archive that the build made. Where there is none, as in an IDE, compiles it into the user's cache. */
    public static synchronized RuntimeLibrary of(Abi abi) throws InterruptedException {
        RuntimeLibrary library = LOADED.get(abi);
        if (library == null) {
            Optional<byte[]> built = OwnFiles.read(LibraryBuilder.resourceName(abi));
            byte[] archive =
                    built.isPresent() ? built.get() : new LibraryBuilder(DiskCache.defaultDirectory()).archive(abi);
            library = new RuntimeLibrary(LibraryBuilder.decode(archive));
            LOADED.put(abi, library);
        }
        return library;
    }

    public List<LibraryMember> members() {
        return members;
    }

    /** The member to link for a symbol. Start-up code is not searched. */
    public Optional<LibraryMember> definer(String symbol) {
        return Optional.ofNullable(definers.get(symbol));
    }
}
