package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMDisposeMessage;

import java.nio.charset.StandardCharsets;
import org.bytedeco.javacpp.BytePointer;

/** Carries text across the C API as UTF-8, whatever the platform's encoding. */
final class NativeText {
    private NativeText() {}

    static BytePointer of(String text) {
        return new BytePointer(text, StandardCharsets.UTF_8);
    }

    static String read(BytePointer start, long length) {
        return length == 0 ? "" : new String(bytes(start, length), StandardCharsets.UTF_8);
    }

    static byte[] bytes(BytePointer start, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        start.get(bytes);
        return bytes;
    }

    /** Reads a message that LLVM allocated, and frees it. */
    static String take(BytePointer message) {
        if (message.isNull()) {
            return "";
        }
        String text = message.getString(StandardCharsets.UTF_8);
        LLVMDisposeMessage(message);
        return text;
    }
}
