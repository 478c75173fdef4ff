package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Lists the parts of a function. */
final class IrWalk {
    private IrWalk() {}

    static List<LLVMValueRef> definedFunctions(LlvmModule module) {
        return new Globals(module.ref())
                .functions().stream()
                        .filter(each -> LLVMIsDeclaration(each) == 0)
                        .toList();
    }

    static List<LLVMBasicBlockRef> blocks(LLVMValueRef function) {
        List<LLVMBasicBlockRef> blocks = new ArrayList<>();
        for (var block = LLVMGetFirstBasicBlock(function); block != null; block = LLVMGetNextBasicBlock(block)) {
            blocks.add(block);
        }
        return blocks;
    }

    static List<LLVMValueRef> instructions(LLVMBasicBlockRef block) {
        List<LLVMValueRef> instructions = new ArrayList<>();
        for (var each = LLVMGetFirstInstruction(block); each != null; each = LLVMGetNextInstruction(each)) {
            instructions.add(each);
        }
        return instructions;
    }

    static List<LLVMBasicBlockRef> successors(LLVMBasicBlockRef block) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        return IntStream.range(0, LLVMGetNumSuccessors(end))
                .mapToObj(i -> LLVMGetSuccessor(end, i))
                .toList();
    }

    /** Whether control can come back to the block. */
    static boolean isInCycle(LLVMBasicBlockRef block) {
        Set<LLVMBasicBlockRef> reached = new HashSet<>();
        Deque<LLVMBasicBlockRef> work = new ArrayDeque<>(List.of(block));
        while (!work.isEmpty() && !reached.contains(block)) {
            successors(work.remove()).stream().filter(reached::add).forEach(work::add);
        }
        return reached.contains(block);
    }
}
