package convoy.common.llvm;

import java.util.List;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Keeps the source positions that LLVM's later messages will need. */
public final class SourcePositions {
    private static final String COOKIE = "srcloc";
    private static final String STACK_LIMIT = "warn-stack-size";
    private static final Pattern PRAGMA = Pattern.compile("llvm\\.loop\\..*\\.(enable|full|count|width)");

    private SourcePositions() {}

    /**
     * Drops a module's positions unless it has something that LLVM may complain of. With them, a new line of source
     * changes every partition that holds code from below it.
     */
    public static void dropUnlessNeeded(LlvmModule module) {
        if (new Globals(module.ref()).functions().stream().noneMatch(function -> mayDrawMessages(module, function))) {
            drop(module);
        }
    }

    public static void drop(LlvmModule module) {
        LLVM.LLVMStripModuleDebugInfo(module.ref());
    }

    private static boolean mayDrawMessages(LlvmModule module, LLVMValueRef function) {
        int loop = module.context().metadataKind("llvm.loop");
        for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
            LLVMValueRef properties = LLVM.LLVMGetMetadata(LLVM.LLVMGetBasicBlockTerminator(block), loop);
            if (properties != null && hasPragma(properties)) {
                return true;
            }
        }
        return !markedCalls(module, function).isEmpty()
                || LLVM.LLVMGetStringAttributeAtIndex(
                                function, LLVM.LLVMAttributeFunctionIndex, STACK_LIMIT, STACK_LIMIT.length())
                        != null;
    }

    private static boolean hasPragma(LLVMValueRef properties) {
        return MetadataNodes.operands(properties).stream()
                .map(MetadataNodes::tag)
                .anyMatch(PRAGMA.asMatchPredicate());
    }

    /** Lets the code generator's messages about assembly and forbidden calls be traced to their statements. */
    static void registerCalls(LlvmModule module) {
        LlvmContext context = module.context();
        for (LLVMValueRef function : new Globals(module.ref()).functions()) {
            for (LLVMValueRef call : markedCalls(module, function)) {
                int cookie = context.reader().register(call, Globals.nameOf(function));
                LLVMValueRef number = LLVM.LLVMConstInt(LLVM.LLVMInt64TypeInContext(context.ref()), cookie, 0);
                try (PointerPointer<LLVMValueRef> operands = new PointerPointer<>(new LLVMValueRef[] {number})) {
                    LLVM.LLVMSetMetadata(
                            call, context.metadataKind(COOKIE), LLVM.LLVMMDNodeInContext(context.ref(), operands, 1));
                }
            }
        }
    }

    private static List<LLVMValueRef> markedCalls(LlvmModule module, LLVMValueRef function) {
        int cookie = module.context().metadataKind(COOKIE);
        return Globals.calls(function).stream()
                .filter(call -> LLVM.LLVMGetMetadata(call, cookie) != null
                        || LLVM.LLVMIsAInlineAsm(LLVM.LLVMGetCalledValue(call)) != null)
                .toList();
    }
}
