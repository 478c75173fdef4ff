package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * The size and the calls of a function before it is optimized. Loops are told from jumps to earlier blocks, which is right
 * for blocks in source order and good enough otherwise. Valid until a pass runs.
 */
public final class FunctionOutline {
    /** Marks a {@code noinline} on a call that is not the source's. */
    private static final String NO_ROOM = "convoy.no-room";

    /** A direct call of a function that has a body. */
    public static final class CallSite {
        private final LLVMValueRef call;
        private final FunctionOutline callee;
        private final int loopDepth;

        private CallSite(LLVMValueRef call, FunctionOutline callee, int loopDepth) {
            this.call = call;
            this.callee = callee;
            this.loopDepth = loopDepth;
        }

        public FunctionOutline callee() {
            return callee;
        }

        public int loopDepth() {
            return loopDepth;
        }

        public void forbidInlining() {
            if (!sourceForbidsInlining(call)) {
                LLVMAddCallSiteAttribute(
                        call,
                        LLVMAttributeFunctionIndex,
                        LLVMCreateStringAttribute(callee.context, NO_ROOM, NO_ROOM.length(), "", 0));
            }
            LLVMAddCallSiteAttribute(
                    call,
                    LLVMAttributeFunctionIndex,
                    LLVMCreateEnumAttribute(callee.context, Globals.attributeKind("noinline"), 0));
        }

        /** Lowers LLVM's threshold for this call. It cannot be raised, since the inliner stops counting at its own. */
        public void limitInlining(int threshold) {
            String name = "function-inline-threshold";
            String value = Integer.toString(threshold);
            LLVMAddCallSiteAttribute(
                    call,
                    LLVMAttributeFunctionIndex,
                    LLVMCreateStringAttribute(callee.context, name, name.length(), value, value.length()));
        }
    }

    private final LLVMContextRef context;
    private final LLVMValueRef function;
    private final List<CallSite> calls = new ArrayList<>();
    private int instructions;
    private int loops;

    private FunctionOutline(LLVMContextRef context, LLVMValueRef function) {
        this.context = context;
        this.function = function;
    }

    public static List<FunctionOutline> of(LlvmModule module) {
        Map<LLVMValueRef, FunctionOutline> all = new LinkedHashMap<>();
        IrWalk.definedFunctions(module)
                .forEach(each ->
                        all.put(each, new FunctionOutline(module.context().ref(), each)));
        all.values().forEach(outline -> outline.read(all));
        return List.copyOf(all.values());
    }

    static boolean sourceForbidsInlining(LLVMValueRef call) {
        return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, Globals.attributeKind("noinline")) != null
                && LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, NO_ROOM, NO_ROOM.length()) == null;
    }

    private void read(Map<LLVMValueRef, FunctionOutline> all) {
        List<LLVMBasicBlockRef> blocks = IrWalk.blocks(function);
        int[] depthChanges = findLoops(blocks);
        int depth = 0;
        for (int i = 0; i < blocks.size(); i++) {
            depth += depthChanges[i];
            for (LLVMValueRef each : IrWalk.instructions(blocks.get(i))) {
                instructions++;
                FunctionOutline callee = LLVMIsACallInst(each) == null ? null : all.get(LLVMGetCalledValue(each));
                if (callee != null) {
                    calls.add(new CallSite(each, callee, depth));
                }
            }
        }
    }

    /** How many loops begin at each block, less those that ended just before it. */
    private int[] findLoops(List<LLVMBasicBlockRef> blocks) {
        Map<LLVMBasicBlockRef, Integer> earlier = new HashMap<>();
        Map<Integer, Integer> lastOfLoop = new HashMap<>();
        for (int i = 0; i < blocks.size(); i++) {
            earlier.put(blocks.get(i), i);
            for (LLVMBasicBlockRef successor : IrWalk.successors(blocks.get(i))) {
                Integer header = earlier.get(successor);
                if (header != null) {
                    lastOfLoop.put(header, i);
                }
            }
        }
        loops = lastOfLoop.size();
        int[] changes = new int[blocks.size() + 1];
        lastOfLoop.forEach((header, last) -> {
            changes[header]++;
            changes[last + 1]--;
        });
        return changes;
    }

    public String name() {
        return IrReaderValues.name(function);
    }

    public int instructions() {
        return instructions;
    }

    public int blocks() {
        return LLVMCountBasicBlocks(function);
    }

    public int loops() {
        return loops;
    }

    public List<CallSite> calls() {
        return calls;
    }

    /** Whether an attribute settles if it is inlined. */
    public boolean isInliningDecided() {
        return has("alwaysinline") || has("noinline");
    }

    /** Whether the source asks for it to be left as it is. */
    public boolean isUnoptimized() {
        return has("optnone");
    }

    /** Whether it disappears once its only use has been inlined. */
    public boolean isUsedOnce() {
        LLVMUseRef use = LLVMGetFirstUse(function);
        return LLVMGetLinkage(function) == LLVMInternalLinkage && use != null && LLVMGetNextUse(use) == null;
    }

    private boolean has(String attribute) {
        return Globals.hasAttribute(function, Globals.attributeKind(attribute));
    }
}
