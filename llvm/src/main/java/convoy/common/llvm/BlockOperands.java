package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Aligns the variables that are copied or filled as blocks, so that whole words can be moved. */
public final class BlockOperands {
    private static final List<String> ROUTINES = List.of("llvm.memcpy.", "llvm.memmove.", "llvm.memset.");

    private BlockOperands() {}

    public static void align(LlvmModule module, int wordBytes) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMValueRef call : Globals.calls(function)) {
                LLVMValueRef callee = LLVMGetCalledValue(call);
                if (LLVMIsAFunction(callee) != null
                        && LLVMGetIntrinsicID(callee) != 0
                        && ROUTINES.stream().anyMatch(Globals.nameOf(callee)::startsWith)) {
                    raise(LLVMGetOperand(call, 0), wordBytes);
                    raise(LLVMGetOperand(call, 1), wordBytes);
                }
            }
        }
    }

    /** An alignment of zero stands for that of the type, which may be greater than a word's. */
    private static void raise(LLVMValueRef object, int wordBytes) {
        if ((LLVMIsAAllocaInst(object) != null || isLaidOutHere(object))
                && LLVMGetAlignment(object) > 0
                && LLVMGetAlignment(object) < wordBytes) {
            LLVMSetAlignment(object, wordBytes);
        }
    }

    /** The variables of a named section must stay as close together as they are. */
    private static boolean isLaidOutHere(LLVMValueRef object) {
        return LLVMIsAGlobalVariable(object) != null
                && List.of(Symbol.Linkage.LOCAL, Symbol.Linkage.STRONG).contains(Globals.linkage(object))
                && Globals.dataSection(object).isEmpty();
    }
}
