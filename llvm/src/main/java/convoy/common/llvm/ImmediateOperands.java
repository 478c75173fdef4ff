package convoy.common.llvm;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/**
 * Lets unoptimized assembly have an immediate operand that is written as a variable, such as the parameter of a function
 * that is always inlined. The locals of such a function cannot stay in memory.
 */
public final class ImmediateOperands {
    private ImmediateOperands() {}

    public static void propagate(LlvmModule module, Predicate<String> isImmediate) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            if (Globals.calls(function).stream().anyMatch(call -> lacksConstant(call, isImmediate))) {
                module.runPassesOn(Globals.nameOf(function), "mem2reg");
            }
        }
    }

    private static boolean lacksConstant(LLVMValueRef call, Predicate<String> isImmediate) {
        LLVMValueRef callee = LLVM.LLVMGetCalledValue(call);
        if (LLVM.LLVMIsAInlineAsm(callee) == null) {
            return false;
        }
        // Clobbers, and outputs that are returned, have no argument.
        List<String> constraints = Arrays.stream(
                        IrReaderValues.text(length -> LLVM.LLVMGetInlineAsmConstraintString(callee, length))
                                .split(",", -1))
                .filter(constraint -> !constraint.matches("~.*|=[^*]*|"))
                .toList();
        for (int i = 0; i < Math.min(constraints.size(), LLVM.LLVMGetNumArgOperands(call)); i++) {
            if (!constraints.get(i).contains("*")
                    && isImmediate.test(constraints.get(i))
                    && LLVM.LLVMIsConstant(LLVM.LLVMGetOperand(call, i)) == 0) {
                return true;
            }
        }
        return false;
    }
}
