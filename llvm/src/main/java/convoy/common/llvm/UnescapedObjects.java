package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Escape analysis for static and automatic variables. If a variable's address is only ever indexed, loaded from and
 * stored to, no other pointer can reach it. LLVM knows this only for pointers whose origin it can trace in a few steps,
 * so a store through a {@code char *} would make it read such a variable again. The fact is stated as an alias scope,
 * which the backend reads too.
 *
 * <p>Requires that inlining is done, since it gives each copy of a function scopes of its own.
 */
public final class UnescapedObjects {
    /** The loads and stores of variables that do not escape. */
    private final Set<LLVMValueRef> direct = new HashSet<>();

    private UnescapedObjects() {}

    /** Returns whether any access has been set apart from another. */
    public static boolean declareApart(LlvmModule module) {
        UnescapedObjects objects = new UnescapedObjects();
        for (var each = LLVMGetFirstGlobal(module.ref()); each != null; each = LLVMGetNextGlobal(each)) {
            boolean local = LLVMGetLinkage(each) == LLVMInternalLinkage || LLVMGetLinkage(each) == LLVMPrivateLinkage;
            // The variables of a named section can be found from its bounds.
            if (local
                    && LLVMIsGlobalConstant(each) == 0
                    && Globals.dataSection(each).isEmpty()) {
                objects.consider(each);
            }
        }
        MetadataNodes nodes = new MetadataNodes(module.context().ref());
        List<LLVMValueRef> scope = List.of(nodes.distinct(List.of(nodes.distinct(List.of()))));
        boolean declared = false;
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            List<LLVMValueRef> instructions = IrWalk.blocks(function).stream()
                    .flatMap(block -> IrWalk.instructions(block).stream())
                    .toList();
            instructions.stream()
                    .filter(each -> LLVMGetInstructionOpcode(each) == LLVMAlloca)
                    .forEach(objects::consider);
            List<LLVMValueRef> accesses =
                    instructions.stream().filter(UnescapedObjects::isAccess).toList();
            if (accesses.stream().anyMatch(objects.direct::contains) && !objects.direct.containsAll(accesses)) {
                declared = true;
                accesses.forEach(
                        each -> nodes.append(each, objects.direct.contains(each) ? "alias.scope" : "noalias", scope));
            }
        }
        return declared;
    }

    private void consider(LLVMValueRef variable) {
        Set<LLVMValueRef> accesses = new HashSet<>();
        Deque<LLVMValueRef> addresses = new ArrayDeque<>(List.of(variable));
        while (!addresses.isEmpty()) {
            LLVMValueRef address = addresses.pop();
            for (LLVMUseRef use = LLVMGetFirstUse(address); use != null; use = LLVMGetNextUse(use)) {
                LLVMValueRef user = LLVMGetUser(use);
                int opcode = opcodeOf(user);
                if (opcode == LLVMGetElementPtr) {
                    addresses.push(user);
                } else if (opcode == LLVMLoad
                        || (opcode == LLVMStore && !LLVMGetOperand(user, 0).equals(address))) {
                    accesses.add(user);
                } else if (opcode != LLVMCall || !keepsNoPointer(user)) {
                    return;
                }
            }
        }
        direct.addAll(accesses);
    }

    private static int opcodeOf(LLVMValueRef user) {
        return LLVMIsAConstantExpr(user) != null ? LLVMGetConstOpcode(user) : LLVMGetInstructionOpcode(user);
    }

    private static boolean isAccess(LLVMValueRef instruction) {
        int opcode = LLVMGetInstructionOpcode(instruction);
        return opcode == LLVMLoad || opcode == LLVMStore;
    }

    private static boolean keepsNoPointer(LLVMValueRef call) {
        return LLVMIsAMemIntrinsic(call) != null
                || (LLVMIsAIntrinsicInst(call) != null
                        && Globals.nameOf(LLVMGetCalledValue(call)).startsWith("llvm.lifetime."));
    }
}
