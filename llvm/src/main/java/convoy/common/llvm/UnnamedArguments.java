package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Promotes an {@code _Atomic float} that is passed to a variadic function, which Clang 20 leaves as a {@code float}. */
public final class UnnamedArguments {
    private UnnamedArguments() {}

    public static void promoteFloats(LlvmModule module) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(module.context().ref());
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMValueRef call : Globals.calls(function)) {
                for (int i = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
                        i < LLVMGetNumArgOperands(call);
                        i++) {
                    LLVMValueRef argument = LLVMGetOperand(call, i);
                    if (LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMFloatTypeKind) {
                        LLVMPositionBuilderBefore(builder, call);
                        LLVMSetOperand(
                                call,
                                i,
                                LLVMBuildFPExt(
                                        builder,
                                        argument,
                                        LLVMDoubleTypeInContext(module.context().ref()),
                                        ""));
                    }
                }
            }
        }
        LLVMDisposeBuilder(builder);
    }
}
