package convoy.common.llvm;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Walks the blocks and instructions of a function. The lists are copies, so the caller may edit as it goes. */
final class Bodies {
    private Bodies() {}

    static List<LLVMBasicBlockRef> blocks(LLVMValueRef function) {
        return Stream.iterate(LLVM.LLVMGetFirstBasicBlock(function), Objects::nonNull, LLVM::LLVMGetNextBasicBlock)
                .toList();
    }

    static List<LLVMValueRef> instructions(LLVMBasicBlockRef block) {
        return Stream.iterate(LLVM.LLVMGetFirstInstruction(block), Objects::nonNull, LLVM::LLVMGetNextInstruction)
                .toList();
    }

    static List<LLVMBasicBlockRef> successors(LLVMBasicBlockRef block) {
        LLVMValueRef end = LLVM.LLVMGetBasicBlockTerminator(block);
        return IntStream.range(0, LLVM.LLVMGetNumSuccessors(end))
                .mapToObj(i -> LLVM.LLVMGetSuccessor(end, i))
                .toList();
    }

    static List<LLVMValueRef> users(LLVMValueRef value) {
        return Stream.iterate(LLVM.LLVMGetFirstUse(value), Objects::nonNull, LLVM::LLVMGetNextUse)
                .map(LLVM::LLVMGetUser)
                .toList();
    }

    /** The calls and invokes. */
    static List<LLVMValueRef> calls(LLVMValueRef function) {
        return blocks(function).stream()
                .flatMap(block -> instructions(block).stream())
                .filter(Bodies::isCall)
                .toList();
    }

    static boolean isCall(LLVMValueRef value) {
        return LLVM.LLVMIsACallInst(value) != null || LLVM.LLVMIsAInvokeInst(value) != null;
    }
}
