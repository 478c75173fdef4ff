package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Convoy's own notes on a function, as string attributes, which LLVM keeps and ignores. */
final class TextAttributes {
    private TextAttributes() {}

    static void set(LLVMValueRef function, String name, String value) {
        try (BytePointer key = NativeText.of(name);
                BytePointer text = NativeText.of(value)) {
            LLVMAddAttributeAtIndex(
                    function,
                    LLVMAttributeFunctionIndex,
                    LLVMCreateStringAttribute(
                            LLVMGetTypeContext(LLVMTypeOf(function)),
                            key,
                            name.length(),
                            text,
                            value.getBytes(StandardCharsets.UTF_8).length));
        }
    }

    static Optional<String> get(LLVMValueRef function, String name) {
        LLVMAttributeRef attribute =
                LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, name.length());
        if (attribute == null) {
            return Optional.empty();
        }
        try (IntPointer length = new IntPointer(1)) {
            return Optional.of(NativeText.read(LLVMGetStringAttributeValue(attribute, length), length.get()));
        }
    }
}
