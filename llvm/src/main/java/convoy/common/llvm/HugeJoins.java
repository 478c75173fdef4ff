package convoy.common.llvm;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Leads the jumps to a huge join, as after a generated switch, through a few funnel blocks. In LLVM and in the backend,
 * changing one edge takes time in proportion to the join, and many passes change them all.
 */
public final class HugeJoins {
    /** Far above any join that is written by hand, since a funnel costs a jump. */
    private static final int MAX_JUMPS = 2048;

    private static final int JUMPS_PER_FUNNEL = 256;

    /** Costs nothing, but keeps LLVM from folding the funnel away, as long as the calls cannot be merged. */
    private static final String PLACEHOLDER = "llvm.sideeffect";

    private HugeJoins() {}

    public static void split(LlvmModule module) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            if (LLVMCountBasicBlocks(function) <= MAX_JUMPS) {
                continue;
            }
            Map<LLVMBasicBlockRef, List<LLVMBasicBlockRef>> jumps = new LinkedHashMap<>();
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
                if (LLVMGetInstructionOpcode(end) == LLVMBr && LLVMIsConditional(end) == 0) {
                    jumps.computeIfAbsent(LLVMGetSuccessor(end, 0), unused -> new ArrayList<>())
                            .add(block);
                }
            }
            jumps.forEach((join, sources) -> {
                if (sources.size() > MAX_JUMPS) {
                    funnel(module, sources, join);
                }
            });
        }
    }

    private static void funnel(LlvmModule module, List<LLVMBasicBlockRef> sources, LLVMBasicBlockRef join) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(module.context().ref());
        LLVMValueRef placeholder = LLVMGetIntrinsicDeclaration(
                module.ref(),
                LLVMLookupIntrinsicID(PLACEHOLDER, PLACEHOLDER.length()),
                (PointerPointer<LLVMTypeRef>) null,
                0);
        Map<LLVMBasicBlockRef, LLVMBasicBlockRef> funnelOf = new HashMap<>();
        for (int first = 0; first < sources.size(); first += JUMPS_PER_FUNNEL) {
            List<LLVMBasicBlockRef> group = sources.subList(first, Math.min(first + JUMPS_PER_FUNNEL, sources.size()));
            LLVMBasicBlockRef funnel =
                    LLVMInsertBasicBlockInContext(module.context().ref(), join, "");
            LLVMMoveBasicBlockAfter(funnel, group.get(group.size() - 1));
            LLVMPositionBuilderAtEnd(builder, funnel);
            LLVMValueRef call = LLVMBuildCall2(
                    builder,
                    LLVMGlobalGetValueType(placeholder),
                    placeholder,
                    (PointerPointer<LLVMValueRef>) null,
                    0,
                    "");
            LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, Calls.attribute(module, "nomerge"));
            LLVMBuildBr(builder, join);
            for (LLVMBasicBlockRef source : group) {
                LLVMSetSuccessor(LLVMGetBasicBlockTerminator(source), 0, funnel);
                funnelOf.put(source, funnel);
            }
        }
        for (LLVMValueRef phi : Phis.of(join)) {
            List<Phis.Incoming> direct = new ArrayList<>();
            Map<LLVMBasicBlockRef, List<Phis.Incoming>> funnelled = new LinkedHashMap<>();
            for (Phis.Incoming each : Phis.incoming(phi)) {
                LLVMBasicBlockRef funnel = funnelOf.get(each.from());
                (funnel == null ? direct : funnelled.computeIfAbsent(funnel, unused -> new ArrayList<>())).add(each);
            }
            funnelled.forEach((funnel, incoming) -> {
                LLVMPositionBuilderBefore(builder, requireNonNull(LLVMGetFirstInstruction(funnel)));
                direct.add(new Phis.Incoming(Phis.build(builder, LLVMTypeOf(phi), incoming), funnel));
            });
            Phis.replace(builder, phi, direct);
        }
        LLVMDisposeBuilder(builder);
    }
}
