package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Finds out whether a function needs its parameters, in IR that may not have been optimized. */
public final class Parameters {
    private Parameters() {}

    /** False if the module does not define the function. An alias is taken to read them. */
    public static boolean areRead(LlvmModule module, String name) {
        LLVMValueRef function = new Globals(module.ref()).find(name);
        if (function == null || LLVMIsAFunction(function) == null) {
            return function != null;
        }
        return IntStream.range(0, LLVMCountParams(function))
                .mapToObj(index -> LLVMGetParam(function, index))
                .anyMatch(parameter -> !users(parameter).stream().allMatch(Parameters::isDeadStore));
    }

    /** Clang stores each parameter in a stack slot, and loads it again even for {@code (void)argc}. */
    private static boolean isDeadStore(LLVMValueRef store) {
        LLVMValueRef slot = LLVMIsAStoreInst(store) == null ? null : LLVMIsAAllocaInst(LLVMGetOperand(store, 1));
        return slot != null
                && users(slot).stream()
                        .allMatch(user -> user.equals(store)
                                || (LLVMIsALoadInst(user) != null && users(user).isEmpty()));
    }

    private static List<LLVMValueRef> users(LLVMValueRef value) {
        return Calls.uses(value).stream().map(use -> LLVMGetUser(use)).toList();
    }
}
