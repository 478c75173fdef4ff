package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Which functions run only as procedures of their own, so that a simulator can time their calls. */
public final class OutOfLine {
    private static final int NO_INLINE = Globals.attributeKind("noinline");
    private static final int ALWAYS_INLINE = Globals.attributeKind("alwaysinline");

    private OutOfLine() {}

    /** Forbids inlining these functions, even where they or a {@code flatten} caller ask for it. */
    public static void keep(LlvmModule module, Predicate<String> chosen) {
        ModuleEditor editor = new ModuleEditor(module);
        Globals globals = new Globals(module.ref());
        for (LLVMValueRef function : globals.functions()) {
            String name = globals.name(function);
            if (!Globals.isLlvmsOwn(name) && chosen.test(name)) {
                editor.forbidInlining(name);
                for (LLVMUseRef use = LLVMGetFirstUse(function); use != null; use = LLVMGetNextUse(use)) {
                    if (Bodies.isCallee(use)) {
                        LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, ALWAYS_INLINE);
                    }
                }
            }
        }
    }

    /** The functions that an optimizer may inline; if it is not {@code free} to choose, those that ask for it. */
    public static Set<String> inlinable(LlvmModule module, boolean free) {
        Set<String> names = new HashSet<>();
        Globals globals = new Globals(module.ref());
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            if (free ? !Globals.hasAttribute(function, NO_INLINE) : Globals.hasAttribute(function, ALWAYS_INLINE)) {
                names.add(globals.name(function));
            }
        }
        return names;
    }
}
