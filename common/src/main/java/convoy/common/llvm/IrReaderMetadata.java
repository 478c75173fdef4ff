package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.ir.IrDetail;
import convoy.common.ir.IrValue;
import convoy.common.program.Move;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Reads the metadata that the backend uses: alias facts, branch weights and source lines. */
final class IrReaderMetadata {
    private static final int[] NO_TYPE = {};

    private final int tbaaKind;
    private final int scopeKind;
    private final int noAliasKind;
    private final int profileKind;
    private final Map<Long, Integer> numbers = new HashMap<>();
    private final Map<Long, int[]> typePaths = new HashMap<>();
    private final Map<Long, List<IrDetail.Scope>> scopeLists = new HashMap<>();

    IrReaderMetadata(LLVMContextRef context) {
        tbaaKind = kind(context, "tbaa");
        scopeKind = kind(context, "alias.scope");
        noAliasKind = kind(context, "noalias");
        profileKind = kind(context, "prof");
    }

    private static int kind(LLVMContextRef context, String name) {
        return LLVMGetMDKindIDInContext(context, name, name.length());
    }

    IrDetail.Access access(LLVMValueRef instruction) {
        LLVMValueRef tag = LLVMGetMetadata(instruction, tbaaKind);
        return new IrDetail.Access(
                LLVMGetAlignment(instruction),
                LLVMGetVolatile(instruction) != 0,
                tag == null ? NO_TYPE : typePaths.computeIfAbsent(tag.address(), unused -> typePath(tag)),
                scopes(LLVMGetMetadata(instruction, scopeKind)),
                scopes(LLVMGetMetadata(instruction, noAliasKind)));
    }

    /** A tag is (base type, access type, offset); a scalar type is (name, parent, offset) and the root is (name). */
    private int[] typePath(LLVMValueRef tag) {
        Deque<Integer> path = new ArrayDeque<>();
        for (List<LLVMValueRef> node = operands(tag); node.size() > 1; node = operands(node.get(1))) {
            if (LLVMIsAMDNode(node.get(1)) == null || path.contains(number(node.get(1)))) {
                return NO_TYPE;
            }
            path.addFirst(number(node.get(1)));
        }
        return path.stream().mapToInt(Integer::intValue).toArray();
    }

    List<IrDetail.Scope> scopes(@Nullable LLVMValueRef list) {
        if (list == null) {
            return List.of();
        }
        return scopeLists.computeIfAbsent(
                list.address(),
                unused -> operands(list).stream()
                        .map(scope -> new IrDetail.Scope(
                                number(scope), number(operands(scope).get(1))))
                        .toList());
    }

    IrDetail.Weights weights(LLVMValueRef terminator) {
        LLVMValueRef node = LLVMGetMetadata(terminator, profileKind);
        return new IrDetail.Weights(
                node == null
                        ? new long[0]
                        : operands(node).stream()
                                .filter(operand -> LLVMIsAConstantInt(operand) != null)
                                .mapToLong(operand -> LLVMConstIntGetZExtValue(operand))
                                .toArray());
    }

    static void copyLine(LLVMValueRef instruction, IrValue value) {
        int line = LLVMGetDebugLocLine(instruction);
        if (line > 0) {
            int[] length = {0};
            BytePointer start = LLVMGetDebugLocFilename(instruction, length);
            byte[] file = new byte[length[0]];
            if (file.length > 0) {
                start.get(file);
                value.setLine(new Move.SourceLine(new String(file, StandardCharsets.UTF_8), line));
            }
        }
    }

    private int number(LLVMValueRef node) {
        return numbers.computeIfAbsent(node.address(), unused -> numbers.size());
    }

    private static List<LLVMValueRef> operands(LLVMValueRef node) {
        int count = LLVMGetMDNodeNumOperands(node);
        List<LLVMValueRef> result = new ArrayList<>();
        try (PointerPointer<LLVMValueRef> buffer = new PointerPointer<>(Math.max(count, 1))) {
            LLVMGetMDNodeOperands(node, buffer);
            for (int i = 0; i < count; i++) {
                result.add(new LLVMValueRef(buffer.get(i)));
            }
        }
        return result;
    }
}
