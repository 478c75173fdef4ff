package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.bytedeco.llvm.LLVM.LLVMPassManagerRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/**
 * Cuts parts out of a module. The module is held as bitcode in which every definition is marked as droppable; a part
 * reads only the function bodies that it keeps.
 */
public final class ModuleSplitter {
    private static final String NAME = "partition";

    private final byte[] bitcode;
    private final boolean debugInformation;

    /** Spoils the module for other use. */
    public ModuleSplitter(LlvmModule module) {
        for (LLVMValueRef value : new Globals(module.ref()).all()) {
            if (LLVM.LLVMIsDeclaration(value) == 0) {
                boolean alias = Globals.kind(value) == Symbol.Kind.ALIAS;
                LLVM.LLVMSetLinkage(value, alias ? LLVM.LLVMExternalLinkage : LLVM.LLVMAvailableExternallyLinkage);
            }
        }
        this.bitcode = module.toBitcode();
        this.debugInformation = LLVM.LLVMGetNamedMetadataNumOperands(module.ref(), "llvm.dbg.cu") > 0;
    }

    /** A module with just these definitions, and declarations of what they mention. */
    public LlvmModule extract(Collection<String> exported, Collection<String> internal, Collection<String> copies) {
        LlvmModule part = LlvmModule.empty(NAME);
        try {
            LlvmModule whole = part.parseSiblingLazily(NAME, bitcode);
            Globals globals = new Globals(whole.ref());
            Set<String> kept = new TreeSet<>(exported);
            kept.addAll(internal);
            kept.addAll(copies);
            for (LLVMValueRef alias : globals.aliases()) {
                if (!kept.contains(globals.name(alias))) {
                    ModuleEditor.replaceByDeclaration(whole.ref(), globals, alias);
                }
            }
            setLinkage(globals, kept, LLVM.LLVMExternalLinkage);
            readBodies(whole, globals, kept);
            whole.runPasses("elim-avail-extern");
            part.absorb(whole);

            globals = new Globals(part.ref());
            setLinkage(globals, internal, LLVM.LLVMInternalLinkage);
            setLinkage(globals, copies, LLVM.LLVMAvailableExternallyLinkage);
            if (debugInformation) {
                part.runPasses("strip-dead-debug-info");
            }
            return part;
        } catch (RuntimeException e) {
            part.close();
            throw e;
        }
    }

    /**
     * Dropping definitions frees the constants that seem unused, and an unread body may use them. The C API reads a
     * body only when passes run on it, so an empty list of passes does.
     */
    private static void readBodies(LlvmModule module, Globals globals, Collection<String> names) {
        LLVMPassManagerRef noPasses = LLVM.LLVMCreateFunctionPassManagerForModule(module.ref());
        for (String name : names) {
            LLVMValueRef value = requireNonNull(globals.find(name), name);
            if (Globals.kind(value) == Symbol.Kind.FUNCTION) {
                LLVM.LLVMRunFunctionPassManager(noPasses, value);
            }
        }
        LLVM.LLVMDisposePassManager(noPasses);
    }

    private static void setLinkage(Globals globals, Collection<String> names, int linkage) {
        for (String name : names) {
            LLVM.LLVMSetLinkage(requireNonNull(globals.find(name), name), linkage);
        }
    }
}
