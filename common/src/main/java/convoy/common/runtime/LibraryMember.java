package convoy.common.runtime;

import java.util.List;
import convoy.common.llvm.Symbol;
/** One source file of the runtime as bitcode. Its name is its path below the runtime's root. */
public record LibraryMember(String name, byte[] bitcode, List<Symbol> symbols) {
    /** Start-up code is part of every program. */
    public boolean isStartUp() {
        return name.startsWith("start/");
    }

    /** Emulation routines always have 64-bit types, and are never linked into the user's IR. */
    public boolean isEmulation() {
        return isEmulation(name);
    }

    static boolean isEmulation(String name) {
        return name.startsWith("emulation/");
    }
}
