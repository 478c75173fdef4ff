package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** The changes that linking makes to a module's symbols. A name that the module lacks is ignored. */
public final class ModuleEditor {
    private final LlvmModule module;
    private final Globals globals;

    public ModuleEditor(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
    }

    /** Gives each local symbol a name that no other file's can have; LLVM's linker would number them by position. */
    public void qualifyLocals(String suffix) {
        int unnamed = 0;
        for (LLVMValueRef value : globals.all()) {
            String name = globals.name(value);
            if (name.isEmpty() || Globals.linkage(value) == Symbol.Linkage.LOCAL) {
                Globals.rename(value, (name.isEmpty() ? "unnamed." + unnamed++ : name) + suffix);
            }
            // LLVM's linker drops a link-once definition that only a later module needs.
            switch (LLVM.LLVMGetLinkage(value)) {
                case LLVM.LLVMLinkOnceAnyLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakAnyLinkage);
                case LLVM.LLVMLinkOnceODRLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakODRLinkage);
                default -> {}
            }
        }
    }

    /** Settles the definitions of a whole program: the named ones become external and all others internal. */
    public void internalizeAllBut(Set<String> exported) {
        for (LLVMValueRef value : globals.all()) {
            String name = globals.name(value);
            boolean defined = LLVM.LLVMIsDeclaration(value) == 0 && Globals.linkage(value) != Symbol.Linkage.COPY;
            if (defined && !Globals.isLlvmsOwn(name)) {
                if (Globals.kind(value) != Symbol.Kind.ALIAS) {
                    LLVM.LLVMSetComdat(value, null);
                }
                LLVM.LLVMSetVisibility(value, LLVM.LLVMDefaultVisibility);
                LLVM.LLVMSetLinkage(
                        value, exported.contains(name) ? LLVM.LLVMExternalLinkage : LLVM.LLVMInternalLinkage);
            }
        }
    }

    /** Turns the named definitions into copies for inlining, and all others into declarations. */
    public void keepOnlyCopiesOf(Set<String> names) {
        for (LLVMValueRef alias : globals.aliases()) {
            replaceByDeclaration(module.ref(), globals, alias);
        }
        for (LLVMValueRef value : globals.all()) {
            if (LLVM.LLVMIsDeclaration(value) == 0) {
                boolean copied = names.contains(globals.name(value));
                LLVM.LLVMSetLinkage(value, copied ? LLVM.LLVMExternalLinkage : LLVM.LLVMAvailableExternallyLinkage);
            }
        }
        module.runPasses("elim-avail-extern");
        for (String name : names) {
            LLVMValueRef copy = requireNonNull(globals.find(name));
            LLVM.LLVMSetLinkage(copy, LLVM.LLVMAvailableExternallyLinkage);
            // LLVM does not inline freestanding code into hosted code.
            removeAttribute(copy, "no-builtins");
        }
    }

    static void replaceByDeclaration(LLVMModuleRef module, Globals globals, LLVMValueRef alias) {
        String name = globals.name(alias);
        LLVMTypeRef type = LLVM.LLVMGlobalGetValueType(alias);
        int space = LLVM.LLVMGetPointerAddressSpace(LLVM.LLVMTypeOf(alias));
        LLVMValueRef declaration = LLVM.LLVMGetTypeKind(type) == LLVM.LLVMFunctionTypeKind
                ? LLVM.LLVMAddFunction(module, "", type)
                : LLVM.LLVMAddGlobalInAddressSpace(module, type, "", space);
        LLVM.LLVMReplaceAllUsesWith(alias, declaration);
        // The C API cannot delete an alias. A local one that nothing uses is left behind by the next link.
        Globals.rename(alias, "");
        LLVM.LLVMSetLinkage(alias, LLVM.LLVMPrivateLinkage);
        Globals.rename(declaration, name);
    }

    /** Decides a weak reference: to an ordinary one if something will define the symbol, otherwise to null. */
    public void settleWeakReference(String name, boolean willBeDefined) {
        LLVMValueRef value = globals.find(name);
        if (value != null) {
            if (!willBeDefined) {
                LLVM.LLVMReplaceAllUsesWith(value, LLVM.LLVMConstNull(LLVM.LLVMTypeOf(value)));
            }
            LLVM.LLVMSetLinkage(value, LLVM.LLVMExternalLinkage);
        }
    }

    public boolean declares(String name) {
        return globals.find(name) != null;
    }

    public void makeWeak(String name) {
        LLVM.LLVMSetLinkage(requireNonNull(globals.find(name)), LLVM.LLVMWeakAnyLinkage);
    }

    public void forbidInlining(String name) {
        LLVMValueRef function = globals.find(name);
        if (function != null && Globals.kind(function) == Symbol.Kind.FUNCTION) {
            LLVM.LLVMRemoveEnumAttributeAtIndex(
                    function, LLVM.LLVMAttributeFunctionIndex, Globals.attributeKind("alwaysinline"));
            addAttribute(function, "noinline");
        }
    }

    /** Gives every function the attribute that Clang gives it under {@code -Os}. */
    public void optimizeForSize() {
        int unoptimized = Globals.attributeKind("optnone");
        for (LLVMValueRef function : globals.functions()) {
            if (LLVM.LLVMIsDeclaration(function) == 0 && !Globals.hasAttribute(function, unoptimized)) {
                addAttribute(function, "optsize");
            }
        }
    }

    private void addAttribute(LLVMValueRef function, String name) {
        LLVMAttributeRef attribute =
                LLVM.LLVMCreateEnumAttribute(module.context().ref(), Globals.attributeKind(name), 0);
        LLVM.LLVMAddAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, attribute);
    }

    public String dataLayout() {
        return LLVM.LLVMGetDataLayoutStr(module.ref()).getString(StandardCharsets.UTF_8);
    }

    /** What a data layout says of the target. */
    public record Layout(boolean littleEndian, int pointerBits, int longAlignment) {}

    public Layout layout() {
        LLVMTargetDataRef layout = LLVM.LLVMGetModuleDataLayout(module.ref());
        return new Layout(
                LLVM.LLVMByteOrder(layout) == LLVM.LLVMLittleEndian,
                LLVM.LLVMPointerSize(layout) * Byte.SIZE,
                LLVM.LLVMABIAlignmentOfType(
                        layout, LLVM.LLVMInt64TypeInContext(module.context().ref())));
    }

    public void retarget(String triple, String dataLayout) {
        LLVM.LLVMSetTarget(module.ref(), triple);
        LLVM.LLVMSetDataLayout(module.ref(), dataLayout);
        for (LLVMValueRef function : globals.functions()) {
            removeAttribute(function, "target-cpu");
            removeAttribute(function, "target-features");
        }
    }

    private static void removeAttribute(LLVMValueRef function, String name) {
        LLVM.LLVMRemoveStringAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, name, name.length());
    }

    public void setSourceName(String name) {
        try (BytePointer text = NativeText.of(name)) {
            LLVM.LLVMSetSourceFileName(module.ref(), text, text.limit());
        }
    }

    public boolean hasFileScopeAssembly() {
        try (var length = new org.bytedeco.javacpp.SizeTPointer(1)) {
            LLVM.LLVMGetModuleInlineAsm(module.ref(), length);
            return length.get() > 0;
        }
    }
}
