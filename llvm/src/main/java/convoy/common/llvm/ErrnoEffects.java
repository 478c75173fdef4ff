package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Tells LLVM which functions of the C library write an {@code errno} that the program can see. */
public final class ErrnoEffects {
    private static final List<String> ALLOCATORS =
            List.of("malloc", "calloc", "realloc", "aligned_alloc", "memalign", "strdup", "strndup");

    /** Their only effect is on {@code errno}. */
    private static final Pattern MATHEMATICS = Pattern.compile(
            "(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma"
                    + "|fmod|remainder|fdim|fma|nextafter|ldexp|scalbl?n|ll?(rint|round)|c(abs|arg))[fl]?");

    private ErrnoEffects() {}

    /**
     * LLVM takes it that its built-in allocators touch no variable of the program, and that they succeed if it can do
     * without the memory. This leaves it only the knowledge that the memory is fresh.
     */
    public static void ofAllocation(LlvmModule module) {
        for (String name : ALLOCATORS) {
            LLVMValueRef function = LLVMGetNamedFunction(module.ref(), name);
            if (function != null) {
                LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, Calls.attribute(module, "nobuiltin"));
                LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
                if (LLVMIsDeclaration(function) != 0 && LLVMGetTypeKind(result) == LLVMPointerTypeKind) {
                    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, Calls.attribute(module, "noalias"));
                }
            }
        }
    }

    /** For a program that never reads {@code errno}: calls of {@code math.h} may then be moved, shared and dropped. */
    public static void ignoreInMathematics(LlvmModule module) {
        Globals globals = new Globals(module.ref());
        for (LLVMValueRef function : globals.functions()) {
            String name = globals.name(function);
            if (LLVMIsDeclaration(function) == 0 || !MATHEMATICS.matcher(name).matches()) {
                continue;
            }
            for (LLVMValueRef call : Calls.of(function)) {
                if (!Calls.has(call, "nobuiltin") && takesOnlyNumbers(call)) {
                    for (String attribute : List.of("memory", "nounwind", "willreturn")) {
                        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, Calls.attribute(module, attribute));
                    }
                    if (name.startsWith("sqrt")) {
                        callSquareRootIntrinsic(module, call);
                    }
                }
            }
        }
    }

    /** A complex number may be passed in memory. */
    private static boolean takesOnlyNumbers(LLVMValueRef call) {
        for (int i = 0; i < LLVMGetNumArgOperands(call); i++) {
            if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMPointerTypeKind) {
                return false;
            }
        }
        return true;
    }

    private static void callSquareRootIntrinsic(LlvmModule module, LLVMValueRef call) {
        LLVMTypeRef type = LLVMTypeOf(call);
        if (LLVMGetTypeKind(type) != LLVMFloatTypeKind && LLVMGetTypeKind(type) != LLVMDoubleTypeKind) {
            return;
        }
        String name = "llvm.sqrt";
        try (PointerPointer<LLVMTypeRef> types = new PointerPointer<>(new LLVMTypeRef[] {type})) {
            LLVMValueRef root =
                    LLVMGetIntrinsicDeclaration(module.ref(), LLVMLookupIntrinsicID(name, name.length()), types, 1);
            if (LLVMGlobalGetValueType(root).equals(LLVMGetCalledFunctionType(call))) {
                LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, root);
            }
        }
    }
}
