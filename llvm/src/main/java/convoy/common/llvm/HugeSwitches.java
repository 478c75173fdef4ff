package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Cuts a huge switch into a search tree of small ones, because LLVM takes quadratic time to compare a switch's arms. */
public final class HugeSwitches {
    /** Far above any switch that is written by hand, since the tree's tests cost cycles. */
    private static final int MAX_CASES = 2048;

    private static final int CASES_PER_LEAF = 256;

    private record Case(LLVMValueRef value, LLVMBasicBlockRef target) {}

    private final LlvmModule module;
    private final LLVMBuilderRef builder;
    private final LLVMValueRef original;
    private final LLVMBasicBlockRef source;

    /** For each target, the leaf that each of its new edges comes from. */
    private final Map<LLVMBasicBlockRef, List<LLVMBasicBlockRef>> edges = new LinkedHashMap<>();

    private HugeSwitches(LlvmModule module, LLVMValueRef original) {
        this.module = module;
        this.builder = LLVMCreateBuilderInContext(module.context().ref());
        this.original = original;
        this.source = LLVMGetInstructionParent(original);
    }

    public static void split(LlvmModule module) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
                if (LLVMGetInstructionOpcode(end) == LLVMSwitch
                        && LLVMGetNumSuccessors(end) > MAX_CASES
                        && LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(end, 0))) <= Long.SIZE) {
                    new HugeSwitches(module, end).run();
                }
            }
        }
    }

    private void run() {
        List<Case> cases = new ArrayList<>();
        for (int i = 1; i < LLVMGetNumSuccessors(original); i++) {
            cases.add(new Case(LLVMGetOperand(original, 2 * i), LLVMGetSuccessor(original, i)));
        }
        cases.sort(Comparator.comparingLong(each -> LLVMConstIntGetSExtValue(each.value)));
        LLVMBasicBlockRef root = search(cases);
        LLVMPositionBuilderBefore(builder, original);
        LLVMBuildBr(builder, root);
        LLVMInstructionEraseFromParent(original);
        edges.forEach(this::reconnectPhis);
        LLVMDisposeBuilder(builder);
    }

    private LLVMBasicBlockRef search(List<Case> cases) {
        LLVMBasicBlockRef block =
                LLVMAppendBasicBlockInContext(module.context().ref(), LLVMGetBasicBlockParent(source), "");
        // Loops are told from jumps to earlier blocks, so the tree goes where the switch was.
        LLVMMoveBasicBlockAfter(block, source);
        LLVMValueRef selector = LLVMGetOperand(original, 0);
        if (cases.size() > CASES_PER_LEAF) {
            int middle = cases.size() / 2;
            LLVMBasicBlockRef upper = search(cases.subList(middle, cases.size()));
            LLVMBasicBlockRef lower = search(cases.subList(0, middle));
            LLVMMoveBasicBlockAfter(block, source);
            LLVMPositionBuilderAtEnd(builder, block);
            LLVMBuildCondBr(
                    builder, LLVMBuildICmp(builder, LLVMIntSLT, selector, cases.get(middle).value, ""), lower, upper);
            return block;
        }
        LLVMPositionBuilderAtEnd(builder, block);
        LLVMBasicBlockRef otherwise = LLVMGetSuccessor(original, 0);
        LLVMValueRef leaf = LLVMBuildSwitch(builder, selector, otherwise, cases.size());
        edges.computeIfAbsent(otherwise, unused -> new ArrayList<>()).add(block);
        for (Case each : cases) {
            LLVMAddCase(leaf, each.value, each.target);
            edges.computeIfAbsent(each.target, unused -> new ArrayList<>()).add(block);
        }
        return block;
    }

    private void reconnectPhis(LLVMBasicBlockRef target, List<LLVMBasicBlockRef> leaves) {
        for (LLVMValueRef phi : Phis.of(target)) {
            List<Phis.Incoming> incoming = Phis.incoming(phi);
            LLVMValueRef passed = incoming.stream()
                    .filter(each -> each.from().equals(source))
                    .findFirst()
                    .orElseThrow()
                    .value();
            incoming.removeIf(each -> each.from().equals(source));
            leaves.forEach(leaf -> incoming.add(new Phis.Incoming(passed, leaf)));
            Phis.replace(builder, phi, incoming);
        }
    }
}
