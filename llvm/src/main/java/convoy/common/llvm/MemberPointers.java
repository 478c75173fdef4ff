package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.Set;
import java.util.stream.Collectors;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * C++ takes an odd pointer to a member function for a place in the virtual table, so a function that one points to
 * needs an even address. Clang asks that of every member function, but padding them all would waste instructions.
 */
public final class MemberPointers {
    private MemberPointers() {}

    /** The functions that such a pointer may point to. */
    public static Set<String> targets(LlvmModule module) {
        return IrWalk.definedFunctions(module).stream()
                .filter(function -> LLVMGetAlignment(function) > 1 && escapes(function))
                .map(Globals::nameOf)
                .collect(Collectors.toSet());
    }

    /** An array of bare addresses is a virtual table: a pointer to a member function is a struct. */
    private static boolean escapes(LLVMValueRef function) {
        return Calls.uses(function).stream()
                .filter(use -> !Calls.isCallee(use))
                .map(use -> LLVMGetUser(use))
                .anyMatch(
                        user -> LLVMIsAGlobalAlias(user) != null ? escapes(user) : LLVMIsAConstantArray(user) == null);
    }
}
