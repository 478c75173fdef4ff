package convoy.common.llvm;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** Walks, finds and names the global values of a module. */
final class Globals {
    private final LLVMModuleRef module;
    private final SizeTPointer length = new SizeTPointer(1);
    private @Nullable BytePointer wanted;

    Globals(LLVMModuleRef module) {
        this.module = module;
    }

    List<LLVMValueRef> all() {
        List<LLVMValueRef> all = new ArrayList<>(functions());
        all.addAll(chain(LLVM.LLVMGetFirstGlobal(module), LLVM::LLVMGetNextGlobal));
        all.addAll(aliases());
        return all;
    }

    List<LLVMValueRef> functions() {
        return chain(LLVM.LLVMGetFirstFunction(module), LLVM::LLVMGetNextFunction);
    }

    /** With the indirect functions, which likewise stand for another symbol of their module. */
    List<LLVMValueRef> aliases() {
        List<LLVMValueRef> aliases = chain(LLVM.LLVMGetFirstGlobalAlias(module), LLVM::LLVMGetNextGlobalAlias);
        aliases.addAll(chain(LLVM.LLVMGetFirstGlobalIFunc(module), LLVM::LLVMGetNextGlobalIFunc));
        return aliases;
    }

    /** The calls, invokes and {@code asm goto} statements of a function. */
    static List<LLVMValueRef> calls(LLVMValueRef function) {
        List<LLVMValueRef> calls = new ArrayList<>();
        for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
            for (LLVMValueRef each : IrWalk.instructions(block)) {
                int opcode = LLVM.LLVMGetInstructionOpcode(each);
                if (opcode == LLVM.LLVMCall || opcode == LLVM.LLVMInvoke || opcode == LLVM.LLVMCallBr) {
                    calls.add(each);
                }
            }
        }
        return calls;
    }

    static @Nullable LLVMComdatRef comdat(LLVMValueRef value) {
        return kind(value) == Symbol.Kind.ALIAS ? null : LLVM.LLVMGetComdat(value);
    }

    /** The section that a variable's definition asks for; empty for anything else. */
    static String dataSection(LLVMValueRef value) {
        boolean variable = kind(value) == Symbol.Kind.VARIABLE && LLVM.LLVMIsDeclaration(value) == 0;
        BytePointer section = variable ? LLVM.LLVMGetSection(value) : null;
        String name = section == null || section.get() == 0 ? "" : section.getString();
        return isLlvmsOwn(name) ? "" : name;
    }

    static String nameOf(LLVMValueRef value) {
        try (SizeTPointer size = new SizeTPointer(1)) {
            return NativeText.read(LLVM.LLVMGetValueName2(value, size), size.get());
        }
    }

    private static List<LLVMValueRef> chain(@Nullable LLVMValueRef first, UnaryOperator<LLVMValueRef> next) {
        List<LLVMValueRef> values = new ArrayList<>();
        for (LLVMValueRef value = first; value != null; value = next.apply(value)) {
            values.add(value);
        }
        return values;
    }

    @Nullable
    LLVMValueRef find(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        BytePointer text = terminated(bytes);
        LLVMValueRef value = LLVM.LLVMGetNamedFunction(module, text);
        if (value == null) {
            value = LLVM.LLVMGetNamedGlobal(module, text);
        }
        if (value == null) {
            value = LLVM.LLVMGetNamedGlobalAlias(module, text, bytes.length);
        }
        return value != null ? value : LLVM.LLVMGetNamedGlobalIFunc(module, text, bytes.length);
    }

    /** Allocating native memory costs JavaCPP far more than a look-up costs LLVM, so one buffer serves them all. */
    private BytePointer terminated(byte[] name) {
        if (wanted == null || wanted.capacity() <= name.length) {
            wanted = new BytePointer(2L * name.length + 1);
        }
        return wanted.put(name).put(name.length, (byte) 0);
    }

    String name(LLVMValueRef value) {
        return NativeText.read(LLVM.LLVMGetValueName2(value, length), length.get());
    }

    static void rename(LLVMValueRef value, String name) {
        try (BytePointer text = NativeText.of(name)) {
            LLVM.LLVMSetValueName2(value, text, text.limit());
        }
    }

    static Symbol.Kind kind(LLVMValueRef value) {
        return switch (LLVM.LLVMGetValueKind(value)) {
            case LLVM.LLVMFunctionValueKind -> Symbol.Kind.FUNCTION;
            case LLVM.LLVMGlobalAliasValueKind, LLVM.LLVMGlobalIFuncValueKind -> Symbol.Kind.ALIAS;
            default -> Symbol.Kind.VARIABLE;
        };
    }

    static Symbol.Linkage linkage(LLVMValueRef value) {
        return switch (LLVM.LLVMGetLinkage(value)) {
            case LLVM.LLVMInternalLinkage, LLVM.LLVMPrivateLinkage -> Symbol.Linkage.LOCAL;
            case LLVM.LLVMAvailableExternallyLinkage -> Symbol.Linkage.COPY;
            case LLVM.LLVMExternalWeakLinkage -> Symbol.Linkage.WEAK_UNDEFINED;
            case LLVM.LLVMExternalLinkage ->
                LLVM.LLVMIsDeclaration(value) != 0 ? Symbol.Linkage.UNDEFINED : Symbol.Linkage.STRONG;
            default -> Symbol.Linkage.WEAK;
        };
    }

    /** Intrinsics, and lists such as {@code llvm.used}, are no symbols of the program. */
    static boolean isLlvmsOwn(String name) {
        return name.startsWith("llvm.");
    }

    static int attributeKind(String name) {
        return LLVM.LLVMGetEnumAttributeKindForName(name, name.length());
    }

    static boolean hasAttribute(LLVMValueRef function, int kind) {
        return LLVM.LLVMGetEnumAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, kind) != null;
    }
}
