package convoy.common.llvm;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMOperandBundleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Finds and edits uses and calls. The lists are copies, so the caller may edit as it goes. */
final class Bodies {
    private Bodies() {}

    static List<LLVMValueRef> users(LLVMValueRef value) {
        return Stream.iterate(LLVM.LLVMGetFirstUse(value), Objects::nonNull, LLVM::LLVMGetNextUse)
                .map(LLVM::LLVMGetUser)
                .toList();
    }

    /** The calls and invokes. */
    static List<LLVMValueRef> calls(LLVMValueRef function) {
        return IrWalk.blocks(function).stream()
                .flatMap(block -> IrWalk.instructions(block).stream())
                .filter(Bodies::isCall)
                .toList();
    }

    static boolean isCall(LLVMValueRef value) {
        return LLVM.LLVMIsACallInst(value) != null || LLVM.LLVMIsAInvokeInst(value) != null;
    }

    static boolean isCallee(LLVMUseRef use) {
        LLVMValueRef user = LLVM.LLVMGetUser(use);
        return isCall(user) && use.equals(LLVM.LLVMGetOperandUse(user, LLVM.LLVMGetNumOperands(user) - 1));
    }

    /** A call's or invoke's bundles cannot be changed, so this puts a new instruction in its place, and returns that. */
    static LLVMValueRef replaceBundles(LLVMBuilderRef builder, LLVMValueRef call, List<LLVMOperandBundleRef> wanted) {
        int count = LLVM.LLVMGetNumArgOperands(call);
        PointerPointer<LLVMValueRef> arguments = new PointerPointer<>(count + 1L);
        IntStream.range(0, count).forEach(i -> arguments.put(i, LLVM.LLVMGetOperand(call, i)));
        PointerPointer<LLVMOperandBundleRef> bundles = new PointerPointer<>(wanted.size() + 1L);
        IntStream.range(0, wanted.size()).forEach(i -> bundles.put(i, wanted.get(i)));
        LLVMTypeRef type = LLVM.LLVMGetCalledFunctionType(call);
        LLVMValueRef callee = LLVM.LLVMGetCalledValue(call);
        LLVM.LLVMPositionBuilderBefore(builder, call);
        LLVM.LLVMSetCurrentDebugLocation2(builder, LLVM.LLVMInstructionGetDebugLoc(call));
        LLVMValueRef copy = LLVM.LLVMIsACallInst(call) != null
                ? LLVM.LLVMBuildCallWithOperandBundles(
                        builder, type, callee, arguments, count, bundles, wanted.size(), "")
                : LLVM.LLVMBuildInvokeWithOperandBundles(
                        builder,
                        type,
                        callee,
                        arguments,
                        count,
                        LLVM.LLVMGetNormalDest(call),
                        LLVM.LLVMGetUnwindDest(call),
                        bundles,
                        wanted.size(),
                        "");
        LLVM.LLVMSetInstructionCallConv(copy, LLVM.LLVMGetInstructionCallConv(call));
        for (int place = LLVM.LLVMAttributeFunctionIndex; place <= count; place++) {
            int size = LLVM.LLVMGetCallSiteAttributeCount(call, place);
            PointerPointer<LLVMAttributeRef> attributes = new PointerPointer<>(size + 1L);
            LLVM.LLVMGetCallSiteAttributes(call, place, attributes);
            for (int i = 0; i < size; i++) {
                LLVM.LLVMAddCallSiteAttribute(copy, place, attributes.get(LLVMAttributeRef.class, i));
            }
        }
        LLVM.LLVMReplaceAllUsesWith(call, copy);
        LLVM.LLVMInstructionEraseFromParent(call);
        return copy;
    }
}
