package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A simulator stops on entering the halting function, too early for that function to record the status it is given. */
public final class ExitStatus {
    private ExitStatus() {}

    /** Has every call that passes the function a status first store it in the variable. */
    public static void storeBeforeCalls(LlvmModule module, String function, String variable) {
        Globals globals = new Globals(module.ref());
        LLVMValueRef halt = globals.find(function);
        LLVMTypeRef type = LLVMInt32TypeInContext(module.context().ref());
        for (LLVMUseRef use = halt == null ? null : LLVMGetFirstUse(halt); use != null; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
            if (call != null
                    && LLVMGetNumArgOperands(call) == 1
                    && LLVMTypeOf(LLVMGetOperand(call, 0)).equals(type)) {
                LLVMValueRef status = globals.find(variable);
                LLVMBuilderRef builder =
                        LLVMCreateBuilderInContext(module.context().ref());
                LLVMPositionBuilderBefore(builder, call);
                LLVMValueRef store = LLVMBuildStore(
                        builder,
                        LLVMGetOperand(call, 0),
                        status != null ? status : LLVMAddGlobal(module.ref(), type, variable));
                LLVMSetVolatile(store, 1);
                LLVMDisposeBuilder(builder);
            }
        }
    }
}
