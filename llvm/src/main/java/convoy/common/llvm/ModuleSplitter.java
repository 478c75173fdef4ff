package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMPassManagerRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/**
 * Cuts parts out of a module. The module is held as bitcode in which every definition is marked as droppable; a part
 * reads only the function bodies that it keeps. Several threads may take parts out at once.
 */
public final class ModuleSplitter {
    /** Among the names of a part's internal definitions, this one stands for the module's file-scope assembly. */
    public static final String FILE_SCOPE_ASSEMBLY = "<file-scope assembly>";

    private static final String NAME = "partition";
    private static final int NO_BUILTIN = Globals.attributeKind("nobuiltin");

    /** What was taken out of the module, to be put back into the parts that it belongs to. */
    private record Removed(Map<String, Integer> linkages, Map<String, List<String>> usedLists, String assembly) {}

    private final Removed removed;
    private final boolean debugInformation;
    private final byte[] bitcode;

    /** Spoils the module for other use. */
    public ModuleSplitter(LlvmModule module) {
        this(module, remove(module));
    }

    private ModuleSplitter(LlvmModule module, Removed removed) {
        for (LLVMValueRef value : new Globals(module.ref()).all()) {
            if (LLVM.LLVMIsDeclaration(value) == 0) {
                boolean alias = Globals.kind(value) == Symbol.Kind.ALIAS;
                LLVM.LLVMSetLinkage(value, alias ? LLVM.LLVMExternalLinkage : LLVM.LLVMAvailableExternallyLinkage);
            }
        }
        this.removed = removed;
        this.debugInformation = module.hasDebugInformation();
        this.bitcode = module.toBitcode();
    }

    private static Removed remove(LlvmModule module) {
        Map<String, List<String>> usedLists = new TreeMap<>();
        SpecialLists.USED_LISTS.forEach(list -> usedLists.put(list, new SpecialLists(module).takeNames(list)));
        Globals globals = new Globals(module.ref());
        Map<String, Integer> linkages = new HashMap<>();
        for (LLVMValueRef value : globals.all()) {
            int linkage = LLVM.LLVMGetLinkage(value);
            if (linkage == LLVM.LLVMPrivateLinkage || Globals.linkage(value) == Symbol.Linkage.WEAK) {
                linkages.put(globals.name(value), linkage);
            }
            if (LLVM.LLVMIsDeclaration(value) == 0 && Globals.linkage(value) != Symbol.Linkage.COPY) {
                markAsOwn(value);
            }
        }
        String assembly = AssemblyEditor.fileScope(module);
        AssemblyEditor.setFileScope(module, "");
        return new Removed(linkages, usedLists, assembly);
    }

    /**
     * LLVM takes a declaration named {@code malloc}, say, for the C library's, and assumes that it leaves the program's
     * variables alone. That does not hold for one that the program defines in another part.
     */
    private static void markAsOwn(LLVMValueRef value) {
        if (Globals.kind(value) == Symbol.Kind.FUNCTION) {
            LLVMContextRef context = LLVM.LLVMGetTypeContext(LLVM.LLVMTypeOf(value));
            LLVM.LLVMAddAttributeAtIndex(
                    value, LLVM.LLVMAttributeFunctionIndex, LLVM.LLVMCreateEnumAttribute(context, NO_BUILTIN, 0));
        }
    }

    public boolean hasDebugInformation() {
        return debugInformation;
    }

    /** A splitter for parts that hold only some of these definitions. It has less to read for each. */
    public ModuleSplitter narrowedTo(Collection<String> names) {
        try (LlvmModule part = LlvmModule.empty(NAME)) {
            fill(part, names);
            dropDeadDebugInformation(part, Set.of());
            return new ModuleSplitter(part, removed);
        }
    }

    /** A module with just these definitions, and declarations of what they mention. */
    public LlvmModule extract(Collection<String> exported, Collection<String> internal, Collection<String> copies) {
        LlvmModule part = LlvmModule.empty(NAME);
        try {
            Set<String> own = new TreeSet<>(exported);
            own.addAll(internal);
            Set<String> kept = new TreeSet<>(own);
            kept.addAll(copies);
            fill(part, kept);
            Globals globals = new Globals(part.ref());
            for (String name : kept) {
                if (name.equals(FILE_SCOPE_ASSEMBLY)) {
                    AssemblyEditor.setFileScope(part, removed.assembly());
                } else if (own.contains(name)) {
                    LLVM.LLVMSetLinkage(find(globals, name), linkage(name, exported.contains(name)));
                } else {
                    LLVM.LLVMSetLinkage(find(globals, name), LLVM.LLVMAvailableExternallyLinkage);
                    LLVM.LLVMSetComdat(find(globals, name), null);
                }
            }
            removed.usedLists()
                    .forEach((list, names) -> new SpecialLists(part)
                            .add(list, names.stream().filter(own::contains).toList()));
            dropDeadDebugInformation(part, Set.copyOf(copies));
            return part;
        } catch (RuntimeException e) {
            part.close();
            throw e;
        }
    }

    private int linkage(String name, boolean exported) {
        int original = removed.linkages().getOrDefault(name, LLVM.LLVMExternalLinkage);
        if (exported) {
            return original == LLVM.LLVMPrivateLinkage ? LLVM.LLVMExternalLinkage : original;
        }
        return original == LLVM.LLVMPrivateLinkage ? original : LLVM.LLVMInternalLinkage;
    }

    private void fill(LlvmModule part, Collection<String> kept) {
        LlvmModule whole = part.parseSiblingLazily(NAME, bitcode);
        Globals globals = new Globals(whole.ref());
        for (LLVMValueRef alias : globals.aliases()) {
            String name = globals.name(alias);
            if (!kept.contains(name)) {
                ModuleEditor.replaceByDeclaration(whole.ref(), globals, alias);
                Optional.ofNullable(globals.find(name)).ifPresent(ModuleSplitter::markAsOwn);
            }
        }
        // Dropping definitions frees the constants that seem unused, and an unread body may use them. The C API reads
        // a body only when passes run on it, so an empty list of passes does.
        LLVMPassManagerRef noPasses = LLVM.LLVMCreateFunctionPassManagerForModule(whole.ref());
        for (String name : kept) {
            if (!name.equals(FILE_SCOPE_ASSEMBLY)) {
                LLVMValueRef value = find(globals, name);
                LLVM.LLVMSetLinkage(value, LLVM.LLVMExternalLinkage);
                if (Globals.kind(value) == Symbol.Kind.FUNCTION) {
                    LLVM.LLVMRunFunctionPassManager(noPasses, value);
                }
            }
        }
        LLVM.LLVMDisposePassManager(noPasses);
        whole.runPasses("elim-avail-extern");
        part.absorb(whole);
    }

    /** A variable is described only where it is defined. */
    private void dropDeadDebugInformation(LlvmModule part, Set<String> copies) {
        if (!debugInformation) {
            return;
        }
        Globals globals = new Globals(part.ref());
        for (LLVMValueRef value : globals.all()) {
            boolean foreign = LLVM.LLVMIsDeclaration(value) != 0 || copies.contains(globals.name(value));
            if (foreign && Globals.kind(value) == Symbol.Kind.VARIABLE) {
                LLVM.LLVMGlobalEraseMetadata(value, part.context().metadataKind("dbg"));
            }
        }
        part.runPasses("strip-dead-debug-info");
    }

    private static LLVMValueRef find(Globals globals, String name) {
        return requireNonNull(globals.find(name), name);
    }
}
