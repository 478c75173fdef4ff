package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Turns atomic operations into volatile accesses between fences. LLVM's {@code lower-atomic} alone assumes that nothing
 * else sees the memory, but hosts and other cores do.
 */
public final class Atomics {
    /** A call of this function stands for a fence. Nothing defines it. */
    public static final String FENCE = "__convoy_fence";

    private final LlvmModule module;
    private final LLVMBuilderRef builder;

    private Atomics(LlvmModule module, LLVMBuilderRef builder) {
        this.module = module;
        this.builder = builder;
    }

    public static void lower(LlvmModule module) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(module.context().ref());
        Atomics atomics = new Atomics(module, builder);
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                IrWalk.instructions(block).forEach(atomics::surround);
            }
        }
        LLVMDisposeBuilder(builder);
        module.runPasses("function(lower-atomic)");
    }

    private void surround(LLVMValueRef instruction) {
        int opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMFence) {
            fenceBefore(instruction);
        } else if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
            // These become plain accesses, which only fences keep in place even if their ordering is relaxed.
            fenceBefore(instruction);
            fenceBefore(LLVMGetNextInstruction(instruction));
        } else if (opcode == LLVMLoad || opcode == LLVMStore) {
            int ordering = LLVMGetOrdering(instruction);
            if (ordering != LLVMAtomicOrderingNotAtomic) {
                LLVMSetVolatile(instruction, 1);
            }
            if (opcode == LLVMStore && ordering > LLVMAtomicOrderingMonotonic) {
                fenceBefore(instruction);
            }
            if (ordering == LLVMAtomicOrderingAcquire || ordering == LLVMAtomicOrderingSequentiallyConsistent) {
                fenceBefore(LLVMGetNextInstruction(instruction));
            }
        }
    }

    private void fenceBefore(LLVMValueRef instruction) {
        LLVMTypeRef type = LLVMFunctionType(
                LLVMVoidTypeInContext(module.context().ref()), (PointerPointer<LLVMTypeRef>) null, 0, 0);
        LLVMValueRef declared = LLVMGetNamedFunction(module.ref(), FENCE);
        LLVMValueRef fence = declared != null ? declared : LLVMAddFunction(module.ref(), FENCE, type);
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMBuildCall2(builder, type, fence, (PointerPointer<LLVMValueRef>) null, 0, "");
    }
}
