package convoy.coordinator.library;

import convoy.common.llvm.Symbol;
import java.util.List;

/**
 * A piece of the runtime as bitcode: mostly one function, with what only it uses.
 *
 * @param name its source's path below the runtime's root, then its symbol
 * @param constructors library functions that must run before {@code main} if the member is linked
 * @param destructors those that must run after it
 */
public record LibraryMember(
        String name, byte[] bitcode, List<Symbol> symbols, List<String> constructors, List<String> destructors) {
    /** One piece of start-up code is part of every program. */
    public boolean isStartUp() {
        return isStartUp(name);
    }

    static boolean isStartUp(String name) {
        return name.startsWith("start/");
    }

    /** Whether this is the start-up code that gets {@code argv} from the host. */
    public boolean fetchesArguments() {
        return name.equals("start/start_with_arguments.c");
    }

    /** Emulation routines always have 64-bit types, and are never linked into the user's IR. */
    public boolean isEmulation() {
        return isEmulation(name);
    }

    static boolean isEmulation(String name) {
        return name.startsWith("emulation/");
    }
}
