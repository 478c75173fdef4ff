package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The attribute that {@code -fno-jump-tables} gives a function. It keeps switches from becoming tables in memory. */
public final class JumpTables {
    private static final String FORBIDDEN = "no-jump-tables";
    private static final String TRUE = "true";

    private JumpTables() {}

    static boolean areAllowedIn(LLVMValueRef function) {
        return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, FORBIDDEN, FORBIDDEN.length())
                == null;
    }

    public static boolean areAllowedIn(LlvmModule module, String function) {
        LLVMValueRef found = LLVMGetNamedFunction(module.ref(), function);
        return found == null || areAllowedIn(found);
    }

    /** The same bitcode, as if it had been compiled with the option. */
    public static byte[] forbidIn(String name, byte[] bitcode) {
        try (LlvmModule module = LlvmModule.parse(name, bitcode)) {
            for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
                LLVMAddAttributeAtIndex(
                        function,
                        LLVMAttributeFunctionIndex,
                        LLVMCreateStringAttribute(
                                module.context().ref(), FORBIDDEN, FORBIDDEN.length(), TRUE, TRUE.length()));
            }
            return module.toBitcode();
        }
    }
}
