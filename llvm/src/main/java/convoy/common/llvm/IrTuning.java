package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMPassBuilderOptionsRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Steers LLVM's optimization, which has no cost model for a TTA. */
public final class IrTuning {
    private static final String SKIPPED = "convoy.skipped";

    private IrTuning() {}

    /** Replaces every call of an integer function by a number. */
    public static void foldCalls(LlvmModule module, String name, long value) {
        LLVMValueRef function = LLVMGetNamedFunction(module.ref(), name);
        List<LLVMValueRef> calls = new ArrayList<>();
        for (LLVMUseRef use = function == null ? null : LLVMGetFirstUse(function);
                use != null;
                use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsACallInst(user) != null
                    && LLVMGetNumArgOperands(user) == 0
                    && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMIntegerTypeKind) {
                calls.add(user);
            }
        }
        for (LLVMValueRef call : calls) {
            LLVMReplaceAllUsesWith(call, LLVMConstInt(LLVMTypeOf(call), value, 0));
            LLVMInstructionEraseFromParent(call);
        }
    }

    /** Runs a pipeline without vectorization. A negative threshold leaves inlining to the pipeline's level. */
    public static void runPasses(LlvmModule module, String pipeline, int inlineThreshold) {
        LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
        // A named pipeline turns the vectorizers on whatever the options say, but both respect this attribute.
        String scalarOnly = "noimplicitfloat";
        LLVMAttributeRef attribute = LLVMCreateEnumAttribute(
                LLVMGetModuleContext(module.ref()),
                LLVMGetEnumAttributeKindForName(scalarOnly, scalarOnly.length()),
                0);
        for (LLVMValueRef each = LLVMGetFirstFunction(module.ref()); each != null; each = LLVMGetNextFunction(each)) {
            if (LLVMIsDeclaration(each) == 0) {
                LLVMAddAttributeAtIndex(each, LLVMAttributeFunctionIndex, attribute);
            }
        }
        LLVMPassBuilderOptionsSetLoopUnrolling(options, 0);
        LLVMPassBuilderOptionsSetInlinerThreshold(options, inlineThreshold);
        module.runPasses(pipeline, options);
    }

    /** Has later passes leave the named functions as they are. */
    public static void skip(LlvmModule module, Collection<String> functions) {
        Globals globals = new Globals(module.ref());
        functions.stream().map(globals::find).filter(Objects::nonNull).forEach(function -> {
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, Globals.attributeKind("alwaysinline"));
            for (String name : List.of("noinline", "optnone")) {
                LLVMAddAttributeAtIndex(
                        function,
                        LLVMAttributeFunctionIndex,
                        LLVMCreateEnumAttribute(module.context().ref(), Globals.attributeKind(name), 0));
            }
        });
    }

    /** Lets passes at every function again, also at those that their source marks {@code optnone}. */
    public static void skipNone(LlvmModule module) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            if (Globals.hasAttribute(function, Globals.attributeKind("optnone"))) {
                TextAttributes.set(function, SKIPPED, "");
            }
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, Globals.attributeKind("optnone"));
        }
    }

    /** Whether the passes left a function as it was, before {@link #skipNone}. */
    static boolean wasSkipped(LLVMValueRef function) {
        return TextAttributes.get(function, SKIPPED).isPresent();
    }
}
