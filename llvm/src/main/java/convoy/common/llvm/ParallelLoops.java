package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Loops whose iterations are declared independent of each other. */
public final class ParallelLoops {
    static final String ACCESSES = "llvm.loop.parallel_accesses";

    private ParallelLoops() {}

    /**
     * Keeps LLVM from unrolling them, which would lose the fact, and drops their wish to be vectorized, about which it
     * would warn.
     */
    public static void keepWhole(LlvmModule module) {
        MetadataNodes nodes = new MetadataNodes(module.context().ref());
        int kind = nodes.kind("llvm.loop");
        // A loop's latches share one node.
        Map<LLVMValueRef, LLVMValueRef> replacements = new HashMap<>();
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
                LLVMValueRef loop = LLVMGetMetadata(end, kind);
                if (MetadataNodes.operands(loop).stream()
                        .anyMatch(hint -> MetadataNodes.tag(hint).equals(ACCESSES))) {
                    LLVMSetMetadata(end, kind, replacements.computeIfAbsent(loop, unused -> restate(loop, nodes)));
                }
            }
        }
    }

    private static LLVMValueRef restate(LLVMValueRef loop, MetadataNodes nodes) {
        Stream<LLVMValueRef> kept = MetadataNodes.operands(loop).stream()
                .skip(1)
                .filter(hint -> !MetadataNodes.tag(hint).matches("llvm\\.loop\\.(vectorize|interleave|unroll)\\..*"));
        Stream<String> added = UnrollHints.keepsRolled(loop)
                ? Stream.of(UnrollHints.DISABLE)
                : Stream.of(UnrollHints.DISABLE, UnrollHints.LEFT_TO_BACKEND);
        return nodes.distinct(Stream.concat(kept, added.map(nodes::tagged)).toList());
    }
}
