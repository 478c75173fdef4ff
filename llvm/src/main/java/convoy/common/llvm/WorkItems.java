package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Restates what pocl knows of OpenCL work items as alias scopes, which LLVM keeps right when it inlines or unrolls.
 *
 * <p>pocl tags an access with {@code !wi !{!"WI_data", !{!"WI_region", R}, !{!"WI_xyz", X, Y, Z}}}. Between two barriers,
 * which is a region, different work items never touch the same memory.
 */
public final class WorkItems {
    /** Each item lists all the others, so further ones get no facts. */
    private static final int MAX_ITEMS = 256;

    private static final String DECLARATION = "llvm.experimental.noalias.scope.decl";

    /** One run of a region, which begins no earlier than a block. */
    private record Run(LLVMBasicBlockRef start, LLVMValueRef region) {}

    private final LlvmModule module;
    private final LLVMContextRef context;
    private final MetadataNodes nodes;

    private WorkItems(LlvmModule module) {
        this.module = module;
        this.context = module.context().ref();
        this.nodes = new MetadataNodes(context);
    }

    public static void declareIndependent(LlvmModule module) {
        WorkItems items = new WorkItems(module);
        IrWalk.definedFunctions(module)
                .forEach(function -> items.accessesOf(function).forEach(items::declare));
    }

    /** The tagged accesses, by run and by work item. Equal metadata nodes are one object, so they serve as keys. */
    private Map<Run, Map<LLVMValueRef, List<LLVMValueRef>>> accessesOf(LLVMValueRef function) {
        int kind = nodes.kind("wi");
        Map<Run, Map<LLVMValueRef, List<LLVMValueRef>>> runs = new LinkedHashMap<>();
        for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
            LLVMBasicBlockRef start = null;
            for (LLVMValueRef each : IrWalk.instructions(block)) {
                List<LLVMValueRef> tag = MetadataNodes.operands(LLVMGetMetadata(each, kind));
                if (tag.size() == 3 && (LLVMIsALoadInst(each) != null || LLVMIsAStoreInst(each) != null)) {
                    // A loop may hold a barrier, so in one the facts last for a single pass through a block.
                    if (start == null) {
                        start = IrWalk.isInCycle(block) ? block : LLVMGetEntryBasicBlock(function);
                    }
                    runs.computeIfAbsent(new Run(start, tag.get(1)), unused -> new LinkedHashMap<>())
                            .computeIfAbsent(tag.get(2), unused -> new ArrayList<>())
                            .add(each);
                    LLVMSetMetadata(each, kind, null);
                }
            }
        }
        return runs;
    }

    private void declare(Run run, Map<LLVMValueRef, List<LLVMValueRef>> accessesByItem) {
        List<List<LLVMValueRef>> items =
                accessesByItem.values().stream().limit(MAX_ITEMS).toList();
        if (items.size() < 2) {
            return;
        }
        LLVMValueRef domain = nodes.distinct(List.of());
        List<LLVMValueRef> scopes =
                items.stream().map(unused -> nodes.distinct(List.of(domain))).toList();
        for (int i = 0; i < items.size(); i++) {
            List<LLVMValueRef> others = new ArrayList<>(scopes);
            LLVMValueRef own = others.remove(i);
            begin(own, run.start());
            for (LLVMValueRef access : items.get(i)) {
                nodes.append(access, "alias.scope", List.of(own));
                nodes.append(access, "noalias", others);
            }
        }
    }

    private void begin(LLVMValueRef scope, LLVMBasicBlockRef block) {
        LLVMValueRef first = LLVMGetFirstInstruction(block);
        while (LLVMIsAPHINode(first) != null || LLVMIsALandingPadInst(first) != null) {
            first = LLVMGetNextInstruction(first);
        }
        LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
                module.ref(), LLVMLookupIntrinsicID(DECLARATION, DECLARATION.length()), (PointerPointer<?>) null, 0);
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
        LLVMPositionBuilderBefore(builder, first);
        try (PointerPointer<LLVMValueRef> arguments =
                new PointerPointer<>(new LLVMValueRef[] {nodes.node(List.of(scope))})) {
            LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, 1, "");
        }
        LLVMDisposeBuilder(builder);
    }
}
