package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.profile.BranchSite;
import convoy.common.profile.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Names branches for profiles. Before optimization, each gets a note of its origin, as metadata that no pass looks at and
 * that copies keep. A pass may invert a branch or merge others into it and leave the note, so a site is the note together
 * with what the branch tests afterwards.
 */
public final class BranchSites {
    private static final String NOTE = "convoy.origin";

    private static final String LIBRARY = "convoy.library";

    /** A branch without a note is named after the nearest one with a note, up to so many blocks before it. */
    private static final int NEIGHBOURHOOD = 8;

    private final MetadataNodes nodes;
    private final int noteKind;

    BranchSites(LLVMContextRef context) {
        nodes = new MetadataNodes(context);
        noteKind = nodes.kind(NOTE);
    }

    /** Notes the origin of each function and branch of a module that is yet to be optimized. */
    public static void noteOrigins(LlvmModule module) {
        BranchSites sites = new BranchSites(module.context().ref());
        IrWalk.definedFunctions(module).forEach(sites::note);
    }

    /** Says that a module's functions are the C library's. */
    public static void noteLibrary(LlvmModule module) {
        IrWalk.definedFunctions(module).forEach(function -> TextAttributes.set(function, LIBRARY, ""));
    }

    private void note(LLVMValueRef function) {
        String origin = shape(function) + " "
                + TextAttributes.get(function, LIBRARY).isPresent() + " " + Globals.nameOf(function);
        TextAttributes.set(function, NOTE, origin);
        int ordinal = 0;
        for (LLVMValueRef branch : branches(function)) {
            LLVMSetMetadata(branch, noteKind, nodes.tagged(ordinal++ + " " + origin));
        }
    }

    /** Takes the note from a branch that some runs may come to bypass, so that its counts do not pass for the original's. */
    void forget(LLVMValueRef end) {
        LLVMSetMetadata(end, noteKind, null);
    }

    /** It leaves out types, numbers and operations, which differ between machines. */
    private static int shape(LLVMValueRef function) {
        List<LLVMBasicBlockRef> blocks = IrWalk.blocks(function);
        Map<LLVMBasicBlockRef, Integer> numbers = new HashMap<>();
        blocks.forEach(block -> numbers.put(block, numbers.size()));
        List<Integer> parts = new ArrayList<>();
        for (LLVMBasicBlockRef block : blocks) {
            List<LLVMBasicBlockRef> successors = IrWalk.successors(block);
            successors.forEach(successor -> parts.add(numbers.get(successor)));
            parts.add(successors.size() > 1 ? -comparison(condition(LLVMGetBasicBlockTerminator(block))) : 0);
        }
        return parts.hashCode();
    }

    /** The terminators that have a choice, in order. */
    static List<LLVMValueRef> branches(LLVMValueRef function) {
        return IrWalk.blocks(function).stream()
                .map(block -> LLVMGetBasicBlockTerminator(block))
                .filter(BranchSites::isBranch)
                .toList();
    }

    private static boolean isBranch(LLVMValueRef end) {
        int opcode = LLVMGetInstructionOpcode(end);
        return (opcode == LLVMBr || opcode == LLVMSwitch || opcode == LLVMIndirectBr) && LLVMGetNumSuccessors(end) > 1;
    }

    /** A function that optimization has made is its own origin. */
    static Origin origin(LLVMValueRef function) {
        return TextAttributes.get(function, NOTE)
                .map(BranchSites::origin)
                .orElseGet(() -> new Origin(Globals.nameOf(function), 0));
    }

    private static Origin origin(String text) {
        String[] words = text.split(" ", 3);
        return new Origin(words[2], Integer.parseInt(words[0]), Boolean.parseBoolean(words[1]));
    }

    /** Null for a terminator that has no choice. */
    @Nullable
    BranchSite site(LLVMValueRef end) {
        if (!isBranch(end)) {
            return null;
        }
        int ways = LLVMGetNumSuccessors(end);
        LLVMBasicBlockRef block = LLVMGetInstructionParent(end);

        for (int back = 0; block != null && back < NEIGHBOURHOOD; back++) {
            LLVMValueRef note = LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), noteKind);
            if (note != null) {
                String[] words = MetadataNodes.tag(note).split(" ", 2);
                int ordinal = Integer.parseInt(words[0]);
                return back == 0
                        ? new BranchSite(origin(words[1]), ordinal, test(end), ways)
                        : new BranchSite(
                                origin(words[1]),
                                BranchSite.MADE_UP,
                                List.of(ordinal, test(end)).hashCode(),
                                ways);
            }
            block = LLVMGetPreviousBasicBlock(block);
        }
        return new BranchSite(
                origin(LLVMGetBasicBlockParent(LLVMGetInstructionParent(end))), BranchSite.MADE_UP, test(end), ways);
    }

    private static int test(LLVMValueRef end) {
        List<Integer> parts = new ArrayList<>();
        if (LLVMGetInstructionOpcode(end) == LLVMSwitch) {
            // Its operands are the selector, the default, and then each case's value and block.
            for (int i = 2; i < LLVMGetNumOperands(end); i += 2) {
                parts.add(smallNumber(LLVMGetOperand(end, i)));
            }
        } else {
            describe(condition(end), 2, parts);
        }
        return parts.hashCode();
    }

    /** Goes down through the logic that joins comparisons, and notes which of their operands are zero or constant. */
    private static void describe(LLVMValueRef value, int depth, List<Integer> parts) {
        parts.add(comparison(value));
        int opcode = LLVMIsAInstruction(value) == null ? 0 : LLVMGetInstructionOpcode(value);
        if (opcode == LLVMICmp || opcode == LLVMFCmp) {
            LLVMValueRef right = LLVMGetOperand(value, 1);
            parts.add(LLVMIsConstant(right) == 0 ? 0 : 1 + LLVMIsNull(right));
        } else if (depth > 0 && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect)) {
            parts.add(opcode);
            for (int i = 0; i < LLVMGetNumOperands(value); i++) {
                describe(LLVMGetOperand(value, i), depth - 1, parts);
            }
        } else {
            parts.add(smallNumber(value));
        }
    }

    private static int smallNumber(LLVMValueRef value) {
        boolean small = LLVMIsAConstantInt(value) != null && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= Long.SIZE;
        return small ? (int) LLVMConstIntGetZExtValue(value) : -1;
    }

    private static LLVMValueRef condition(LLVMValueRef end) {
        return LLVMGetOperand(end, 0);
    }

    /** A comparison's predicate, or 0 for any other value. */
    private static int comparison(LLVMValueRef value) {
        return LLVMIsAICmpInst(value) != null
                ? LLVMGetICmpPredicate(value)
                : LLVMIsAFCmpInst(value) != null ? LLVMGetFCmpPredicate(value) : 0;
    }
}
