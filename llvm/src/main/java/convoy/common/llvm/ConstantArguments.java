package convoy.common.llvm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a parameter by a constant where every call passes the same one. This is the part of LLVM's {@code ipsccp}
 * that no partition can do for itself; that pass visits every instruction, and this only the calls.
 */
public final class ConstantArguments {
    /** With these, the function gets a copy or a special register, not the value that was passed. */
    private static final List<Integer> INDIRECT = Stream.of("byval", "inalloca", "preallocated", "swifterror")
            .map(Globals::attributeKind)
            .toList();

    private ConstantArguments() {}

    public static void propagate(LlvmModule module) {
        Deque<LLVMValueRef> pending = new ArrayDeque<>(new Globals(module.ref()).functions());
        while (!pending.isEmpty()) {
            LLVMValueRef function = pending.remove();
            List<LLVMValueRef> calls = allCalls(function);
            for (int i = calls.isEmpty() ? -1 : LLVM.LLVMCountParams(function) - 1; i >= 0; i--) {
                LLVMValueRef parameter = LLVM.LLVMGetParam(function, i);
                LLVMValueRef constant =
                        LLVM.LLVMGetFirstUse(parameter) == null ? null : commonConstant(calls, i, parameter);
                if (constant != null && !isIndirect(function, i)) {
                    addCallees(parameter, pending);
                    LLVM.LLVMReplaceAllUsesWith(parameter, constant);
                }
            }
        }
    }

    /** Empty unless they are all the ways in which the function can be reached. */
    private static List<LLVMValueRef> allCalls(LLVMValueRef function) {
        List<LLVMValueRef> calls = new ArrayList<>();
        if (Globals.linkage(function) != Symbol.Linkage.LOCAL) {
            return calls;
        }
        LLVMTypeRef signature = LLVM.LLVMGlobalGetValueType(function);
        for (LLVMUseRef use = LLVM.LLVMGetFirstUse(function); use != null; use = LLVM.LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVM.LLVMGetUser(use);
            if (!Bodies.isCallee(use) || !signature.equals(LLVM.LLVMGetCalledFunctionType(call))) {
                return List.of();
            }
            calls.add(call);
        }
        return calls;
    }

    private static @Nullable LLVMValueRef commonConstant(
            List<LLVMValueRef> calls, int position, LLVMValueRef parameter) {
        LLVMValueRef common = null;
        for (LLVMValueRef call : calls) {
            LLVMValueRef argument = LLVM.LLVMGetOperand(call, position);
            if (argument.equals(parameter)) {
                continue;
            }
            if (LLVM.LLVMIsConstant(argument) == 0 || (common != null && !common.equals(argument))) {
                return null;
            }
            common = argument;
        }
        return common;
    }

    private static boolean isIndirect(LLVMValueRef function, int position) {
        return INDIRECT.stream()
                .anyMatch(kind -> LLVM.LLVMGetEnumAttributeAtIndex(function, position + 1, kind) != null);
    }

    /** A function that the parameter is handed on to may have a constant parameter next. */
    private static void addCallees(LLVMValueRef parameter, Deque<LLVMValueRef> pending) {
        for (LLVMUseRef use = LLVM.LLVMGetFirstUse(parameter); use != null; use = LLVM.LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVM.LLVMGetUser(use);
            if (Bodies.isCall(user) && LLVM.LLVMIsAFunction(LLVM.LLVMGetCalledValue(user)) != null) {
                pending.add(LLVM.LLVMGetCalledValue(user));
            }
        }
    }
}
