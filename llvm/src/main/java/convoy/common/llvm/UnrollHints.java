package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** What a loop's metadata says about unrolling it. */
final class UnrollHints {
    /** From {@code #pragma nounroll} and {@code -fno-unroll-loops}, and from LLVM once it has obeyed a count. */
    static final String DISABLE = "llvm.loop.unroll.disable";

    /** Beside {@link #DISABLE}, says that only LLVM is to leave the loop alone. */
    static final String LEFT_TO_BACKEND = "convoy.loop.backend_unrolls";

    private static final String COUNT = "llvm.loop.unroll.count";

    private UnrollHints() {}

    /** Whether the backend must not unroll the loop. */
    static boolean keepsRolled(@Nullable LLVMValueRef loop) {
        List<LLVMValueRef> hints = MetadataNodes.operands(loop);
        List<String> tags = hints.stream().map(MetadataNodes::tag).toList();
        return (tags.contains(DISABLE) && !tags.contains(LEFT_TO_BACKEND))
                || hints.stream().anyMatch(UnrollHints::isCountOfOne);
    }

    private static boolean isCountOfOne(LLVMValueRef hint) {
        List<LLVMValueRef> parts = MetadataNodes.operands(hint);
        return MetadataNodes.tag(hint).equals(COUNT)
                && parts.size() == 2
                && LLVMIsAConstantInt(parts.get(1)) != null
                && LLVMConstIntGetZExtValue(parts.get(1)) == 1;
    }
}
