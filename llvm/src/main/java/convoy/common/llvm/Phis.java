package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Reads and builds phis. The C API cannot change where a phi's value comes from, so one that changes is built anew. */
final class Phis {
    record Incoming(LLVMValueRef value, LLVMBasicBlockRef from) {}

    private Phis() {}

    static List<LLVMValueRef> of(LLVMBasicBlockRef block) {
        return IrWalk.instructions(block).stream()
                .takeWhile(each -> LLVMIsAPHINode(each) != null)
                .toList();
    }

    static List<Incoming> incoming(LLVMValueRef phi) {
        List<Incoming> all = new ArrayList<>();
        for (int i = 0; i < LLVMCountIncoming(phi); i++) {
            all.add(new Incoming(LLVMGetIncomingValue(phi, i), LLVMGetIncomingBlock(phi, i)));
        }
        return all;
    }

    static LLVMValueRef build(LLVMBuilderRef builder, LLVMTypeRef type, List<Incoming> incoming) {
        LLVMValueRef phi = LLVMBuildPhi(builder, type, "");
        try (var values = new PointerPointer<>(
                        incoming.stream().map(Incoming::value).toArray(LLVMValueRef[]::new));
                var blocks = new PointerPointer<>(
                        incoming.stream().map(Incoming::from).toArray(LLVMBasicBlockRef[]::new))) {
            LLVMAddIncoming(phi, values, blocks, incoming.size());
        }
        return phi;
    }

    static void replace(LLVMBuilderRef builder, LLVMValueRef phi, List<Incoming> incoming) {
        LLVMPositionBuilderBefore(builder, phi);
        LLVMReplaceAllUsesWith(phi, build(builder, LLVMTypeOf(phi), incoming));
        LLVMInstructionEraseFromParent(phi);
    }
}
