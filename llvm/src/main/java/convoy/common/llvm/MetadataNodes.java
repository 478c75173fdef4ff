package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Takes metadata apart and puts it together. Nodes are handled as values, as instructions carry them. */
final class MetadataNodes {
    private final LLVMContextRef context;

    MetadataNodes(LLVMContextRef context) {
        this.context = context;
    }

    int kind(String name) {
        return LLVMGetMDKindIDInContext(context, name, name.length());
    }

    /** Empty for anything but a node. */
    static List<LLVMValueRef> operands(@Nullable LLVMValueRef node) {
        if (node == null || LLVMIsAMDNode(node) == null) {
            return List.of();
        }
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

    /** The string that a node starts with, or an empty one. */
    static String tag(LLVMValueRef node) {
        List<LLVMValueRef> operands = operands(node);
        if (operands.isEmpty() || LLVMIsAMDString(operands.get(0)) == null) {
            return "";
        }
        try (IntPointer length = new IntPointer(1)) {
            return NativeText.read(LLVMGetMDString(operands.get(0), length), length.get());
        }
    }

    LLVMValueRef tagged(String tag) {
        return node(List.of(string(tag)));
    }

    LLVMValueRef string(String text) {
        try (BytePointer bytes = NativeText.of(text)) {
            return LLVMMetadataAsValue(
                    context, LLVMMDStringInContext2(context, bytes, text.getBytes(StandardCharsets.UTF_8).length));
        }
    }

    LLVMValueRef node(List<LLVMValueRef> operands) {
        return LLVMMetadataAsValue(
                context,
                tuple(operands.stream()
                        .map(operand -> LLVMValueAsMetadata(operand))
                        .toList()));
    }

    /** Adds to the list that an instruction has under a name, such as {@code noalias}. */
    void append(LLVMValueRef instruction, String list, List<LLVMValueRef> members) {
        int kind = kind(list);
        List<LLVMValueRef> all = new ArrayList<>(operands(LLVMGetMetadata(instruction, kind)));
        all.addAll(members);
        LLVMSetMetadata(instruction, kind, node(all));
    }

    /** A node that is unlike any other, because its first operand is itself. */
    LLVMValueRef distinct(List<LLVMValueRef> operands) {
        LLVMMetadataRef placeholder = LLVMTemporaryMDNode(context, (PointerPointer<?>) null, 0);
        List<LLVMMetadataRef> all = new ArrayList<>(List.of(placeholder));
        operands.forEach(operand -> all.add(LLVMValueAsMetadata(operand)));
        LLVMMetadataRef node = tuple(all);
        LLVMMetadataReplaceAllUsesWith(placeholder, node);
        return LLVMMetadataAsValue(context, node);
    }

    private LLVMMetadataRef tuple(List<LLVMMetadataRef> operands) {
        try (PointerPointer<LLVMMetadataRef> array = new PointerPointer<>(operands.toArray(LLVMMetadataRef[]::new))) {
            return LLVMMDNodeInContext2(context, array, operands.size());
        }
    }
}
