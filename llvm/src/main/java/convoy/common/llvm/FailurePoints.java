package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Keeps the places where a program can fail through optimization, so that a simulator sees them and can name them. */
public final class FailurePoints {
    private static final String TRAP = "__convoy_trap";
    private static final String UNREACHABLE = "__convoy_unreachable";

    private FailurePoints() {}

    /** Before optimization, which would delete a path that uses a null pointer, and merge all calls of {@code abort}. */
    public static void preserve(LlvmModule module) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            add(module, function, "null_pointer_is_valid");
        }
        for (String name : List.of("llvm.trap", "llvm.debugtrap", "llvm.ubsantrap")) {
            LLVMValueRef intrinsic = LLVMGetNamedFunction(module.ref(), name);
            if (intrinsic != null) {
                LLVMReplaceAllUsesWith(intrinsic, routine(module, TRAP));
            }
        }
        for (String name : List.of("abort", "__convoy_assert_failed", TRAP)) {
            LLVMValueRef function = LLVMGetNamedFunction(module.ref(), name);
            if (function != null) {
                add(module, function, "nomerge");
            }
        }
    }

    /** After optimization: where control can arrive at an {@code unreachable}, it must not run on into other code. */
    public static void seal(LlvmModule module) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(module.context().ref());
        try {
            for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
                for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
                    if (LLVMGetInstructionOpcode(end) == LLVMUnreachable && canArrive(block, end)) {
                        LLVMValueRef routine = routine(module, UNREACHABLE);
                        LLVMPositionBuilderBefore(builder, end);
                        LLVMBuildCall2(
                                builder, LLVMGlobalGetValueType(routine), routine, (PointerPointer<?>) null, 0, "");
                    }
                }
            }
        } finally {
            LLVMDisposeBuilder(builder);
        }
    }

    private static boolean canArrive(LLVMBasicBlockRef block, LLVMValueRef end) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(end);
        if (previous != null) {
            return LLVMIsACallInst(previous) == null || !Calls.has(previous, "noreturn");
        }
        // The backend makes no jump to the empty default of a switch that covers all its values.
        LLVMUseRef first = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
        for (LLVMUseRef use = first; use != null; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsASwitchInst(user) == null || !LLVMGetOperandUse(user, 1).equals(use)) {
                return true;
            }
        }
        return first == null;
    }

    private static LLVMValueRef routine(LlvmModule module, String name) {
        LLVMValueRef routine = LLVMGetNamedFunction(module.ref(), name);
        if (routine == null) {
            LLVMTypeRef nothing = LLVMVoidTypeInContext(module.context().ref());
            routine = LLVMAddFunction(module.ref(), name, LLVMFunctionType(nothing, (PointerPointer<?>) null, 0, 0));
            for (String attribute : List.of("noreturn", "nounwind", "cold")) {
                add(module, routine, attribute);
            }
        }
        return routine;
    }

    private static void add(LlvmModule module, LLVMValueRef function, String attribute) {
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, Calls.attribute(module, attribute));
    }
}
