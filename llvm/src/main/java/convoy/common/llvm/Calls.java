package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The direct calls of a function, and the attributes that hold for them. */
final class Calls {
    private Calls() {}

    static List<LLVMValueRef> of(LLVMValueRef function) {
        return uses(function).stream()
                .filter(Calls::isCallee)
                .map(use -> LLVMGetUser(use))
                .toList();
    }

    /** Whether the function's address goes nowhere else. */
    static boolean areAllUses(LLVMValueRef function) {
        return uses(function).stream().allMatch(Calls::isCallee);
    }

    static List<LLVMUseRef> uses(LLVMValueRef value) {
        List<LLVMUseRef> uses = new ArrayList<>();
        for (LLVMUseRef use = LLVMGetFirstUse(value); use != null; use = LLVMGetNextUse(use)) {
            uses.add(use);
        }
        return uses;
    }

    static boolean isCallee(LLVMUseRef use) {
        LLVMValueRef user = LLVMGetUser(use);
        return LLVMIsACallInst(user) != null
                && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1).equals(use);
    }

    /** Whether the call or the function that it calls has a function attribute. */
    static boolean has(LLVMValueRef call, String attribute) {
        int kind = Globals.attributeKind(attribute);
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
        return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind) != null
                || (callee != null && Globals.hasAttribute(callee, kind));
    }

    /** An attribute with the value 0, which for {@code memory} means none. */
    static LLVMAttributeRef attribute(LlvmModule module, String name) {
        return LLVMCreateEnumAttribute(module.context().ref(), Globals.attributeKind(name), 0);
    }
}
