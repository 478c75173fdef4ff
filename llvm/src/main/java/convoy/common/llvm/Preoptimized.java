package convoy.common.llvm;

import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Tracks the functions that came optimized, as from {@code clang -O2 -flto}, so that they are not simplified twice. */
public final class Preoptimized {
    private static final String MARK = "convoy-preoptimized";

    private Preoptimized() {}

    /** Marks an input's functions if it shows {@code local_unnamed_addr}, which only LLVM's optimizer writes. */
    public static void mark(LlvmModule input) {
        List<LLVMValueRef> functions = IrWalk.definedFunctions(input);
        boolean optimized = new Globals(input.ref())
                .all().stream().anyMatch(value -> LLVM.LLVMGetUnnamedAddress(value) == LLVM.LLVMLocalUnnamedAddr);
        // A module that Convoy has merged may be optimized in part, and says where.
        if (optimized && functions.stream().noneMatch(Preoptimized::isMarked)) {
            LLVMAttributeRef mark =
                    LLVM.LLVMCreateStringAttribute(input.context().ref(), MARK, MARK.length(), "", 0);
            functions.forEach(
                    function -> LLVM.LLVMAddAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, mark));
        }
    }

    /** ThinLTO's bitcode leaves coroutines for later, and only the full pipelines lower them. */
    public static boolean isWhole(LlvmModule module) {
        return IrWalk.definedFunctions(module).stream().allMatch(Preoptimized::isMarked)
                && !new ModuleEditor(module).declaresIntrinsic("llvm.coro.");
    }

    private static boolean isMarked(LLVMValueRef function) {
        return LLVM.LLVMGetStringAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, MARK, MARK.length())
                != null;
    }
}
