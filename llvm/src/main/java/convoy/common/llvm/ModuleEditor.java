package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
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
                Globals.rename(value, (name.isEmpty() ? "unnamed." + unnamed++ : stableName(value, name)) + suffix);
            }
            // LLVM's linker drops a link-once definition that only a later module needs.
            switch (LLVM.LLVMGetLinkage(value)) {
                case LLVM.LLVMLinkOnceAnyLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakAnyLinkage);
                case LLVM.LLVMLinkOnceODRLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakODRLinkage);
                default -> {}
            }
        }
    }

    /** Clang numbers a file's string literals, so a new one would rename all that follow. */
    private static String stableName(LLVMValueRef value, String name) {
        if (!name.startsWith(".str") || LLVM.LLVMIsAGlobalVariable(value) == null) {
            return name;
        }
        LLVMValueRef text = LLVM.LLVMGetInitializer(value);
        if (text == null || LLVM.LLVMIsAConstantDataArray(text) == null || LLVM.LLVMIsConstantString(text) == 0) {
            return name;
        }
        try (SizeTPointer length = new SizeTPointer(1)) {
            return ".str."
                    + Integer.toHexString(
                            Arrays.hashCode(NativeText.bytes(LLVM.LLVMGetAsString(text, length), length.get())));
        }
    }

    public void rename(String name, String other) {
        Globals.rename(requireNonNull(globals.find(name)), other);
    }

    /** Makes a local symbol reachable from other objects of the same program or library, and from nowhere else. */
    public void promote(String name, String other) {
        LLVMValueRef value = requireNonNull(globals.find(name));
        Globals.rename(value, other);
        LLVM.LLVMSetLinkage(value, LLVM.LLVMExternalLinkage);
        LLVM.LLVMSetVisibility(value, LLVM.LLVMHiddenVisibility);
    }

    /** Hides definitions from a later link. The preserved ones stay as they are, with the rest of their comdats. */
    public void internalizeUnless(Predicate<String> preserved) {
        List<LLVMValueRef> candidates = new ArrayList<>();
        Set<LLVMComdatRef> visible = new HashSet<>();
        for (LLVMValueRef value : globals.all()) {
            String name = globals.name(value);
            Symbol.Linkage linkage = Globals.linkage(value);
            if (LLVM.LLVMIsDeclaration(value) != 0 || linkage == Symbol.Linkage.COPY || Globals.isLlvmsOwn(name)) {
                continue;
            }
            if (linkage == Symbol.Linkage.LOCAL || !preserved.test(name)) {
                candidates.add(value);
            } else if (Globals.comdat(value) != null) {
                visible.add(Globals.comdat(value));
            }
        }
        for (LLVMValueRef value : candidates) {
            if (!visible.contains(Globals.comdat(value))) {
                if (Globals.comdat(value) != null) {
                    LLVM.LLVMSetComdat(value, null);
                }
                if (Globals.linkage(value) != Symbol.Linkage.LOCAL) {
                    LLVM.LLVMSetLinkage(value, LLVM.LLVMInternalLinkage);
                }
            }
        }
    }

    /** The variables in sections that the programmer named, which code may find by the section alone. */
    public List<String> variablesInNamedSections() {
        return globals.all().stream()
                .filter(value -> !Globals.dataSection(value).isEmpty())
                .map(globals::name)
                .toList();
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
        if (Globals.kind(declaration) == Symbol.Kind.VARIABLE) {
            LLVM.LLVMSetThreadLocalMode(declaration, threadLocalMode(alias));
        }
        LLVM.LLVMSetVisibility(declaration, LLVM.LLVMGetVisibility(alias));
        LLVM.LLVMReplaceAllUsesWith(alias, declaration);
        // The C API cannot delete an alias. A local one that nothing uses is left behind by the next link.
        Globals.rename(alias, "");
        LLVM.LLVMSetLinkage(alias, LLVM.LLVMPrivateLinkage);
        Globals.rename(declaration, name);
    }

    /** The C API tells this only of variables. */
    private static int threadLocalMode(LLVMValueRef alias) {
        LLVMValueRef target = alias;
        while (LLVM.LLVMIsAGlobalAlias(target) != null || LLVM.LLVMIsAConstantExpr(target) != null) {
            target = LLVM.LLVMGetOperand(target, 0);
        }
        return LLVM.LLVMIsAGlobalVariable(target) == null
                ? LLVM.LLVMNotThreadLocal
                : LLVM.LLVMGetThreadLocalMode(target);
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

    public boolean defines(String name) {
        LLVMValueRef value = globals.find(name);
        return value != null && LLVM.LLVMIsDeclaration(value) == 0;
    }

    /** Whether the name of one of the module's intrinsics starts in one of these ways. */
    public boolean declaresIntrinsic(String... prefixes) {
        return globals.functions().stream()
                .map(globals::name)
                .anyMatch(name -> Arrays.stream(prefixes).anyMatch(name::startsWith));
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

    /** Leaves only the functions that ask for it to be inlined. */
    public void forbidInlining() {
        int always = Globals.attributeKind("alwaysinline");
        for (LLVMValueRef function : globals.functions()) {
            if (LLVM.LLVMIsDeclaration(function) == 0 && !Globals.hasAttribute(function, always)) {
                addAttribute(function, "noinline");
            }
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

    public String triple() {
        return LLVM.LLVMGetTarget(module.ref()).getString(StandardCharsets.UTF_8);
    }

    /** What a data layout says of the target. */
    public record Layout(boolean littleEndian, int pointerBits) {}

    public Layout layout() {
        LLVMTargetDataRef layout = LLVM.LLVMGetModuleDataLayout(module.ref());
        return new Layout(
                LLVM.LLVMByteOrder(layout) == LLVM.LLVMLittleEndian, LLVM.LLVMPointerSize(layout) * Byte.SIZE);
    }

    public void setTarget(String triple, String dataLayout) {
        LLVM.LLVMSetTarget(module.ref(), triple);
        LLVM.LLVMSetDataLayout(module.ref(), dataLayout);
    }

    /** Also forgets the processor that the functions were compiled for. */
    public void retarget(String triple, String dataLayout) {
        setTarget(triple, dataLayout);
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
}
