package convoy.common.llvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** Lists the symbols of a module. */
public final class SymbolReader {
    private static final int NO_INLINE = Globals.attributeKind("noinline");
    private static final int ALWAYS_INLINE = Globals.attributeKind("alwaysinline");

    /** The backend makes no jump table for fewer. */
    private static final int MIN_TABLE_TARGETS = 4;

    private record Body(long size, long switchTargets) {}

    private final LLVMModuleRef module;
    private final Globals globals;
    private final Map<Long, Set<String>> references = new HashMap<>();
    private final Map<Long, Set<String>> ties = new HashMap<>();

    private final Map<Long, String> comdatLeaders = new HashMap<>();
    private final Map<String, String> sectionLeaders = new HashMap<>();

    private SymbolReader(LlvmModule module) {
        this.module = module.ref();
        this.globals = new Globals(this.module);
    }

    /** Reads names, kinds and linkages only, without looking into any definition. */
    public static List<Symbol> declarations(LlvmModule module) {
        return new SymbolReader(module).read(false);
    }

    public static List<Symbol> definitions(LlvmModule module) {
        return new SymbolReader(module).read(true);
    }

    private List<Symbol> read(boolean deeply) {
        Map<String, LLVMValueRef> values = new LinkedHashMap<>();
        for (LLVMValueRef value : globals.all()) {
            String name = globals.name(value);
            if (!Globals.isLlvmsOwn(name)) {
                values.put(name, value);
                if (deeply) {
                    // The system's linker may drop a comdat, so its local members must not be seen from outside.
                    noteUsers(name, value, isLocalInComdat(value), new HashSet<>());
                    tieToComdat(name, value);
                    tieToSection(name, value);
                }
            }
        }
        List<Symbol> symbols = new ArrayList<>();
        values.forEach((name, value) -> symbols.add(describe(name, value, deeply)));
        return symbols;
    }

    private static boolean isLocalInComdat(LLVMValueRef value) {
        return Globals.comdat(value) != null && Globals.linkage(value) == Symbol.Linkage.LOCAL;
    }

    private void tieToComdat(String name, LLVMValueRef value) {
        LLVMComdatRef comdat = Globals.comdat(value);
        tie(value, comdat == null ? null : comdatLeaders.putIfAbsent(comdat.address(), name));
    }

    /** Programs walk such a section as a table, whose order must not depend on the cuts. */
    private void tieToSection(String name, LLVMValueRef value) {
        String section = Globals.dataSection(value);
        tie(value, section.isEmpty() ? null : sectionLeaders.putIfAbsent(section, name));
    }

    private void tie(LLVMValueRef value, @Nullable String leader) {
        if (leader != null) {
            ties.computeIfAbsent(value.address(), address -> new TreeSet<>()).add(leader);
        }
    }

    /**
     * Elsewhere an alias is a mere declaration, which LLVM takes for an object of its own: unequal to its target, and
     * untouched by stores to that. Only a call, or a function whose address has no meaning, can do with one.
     */
    private static boolean needsItsTarget(LLVMValueRef value, LLVMUseRef use) {
        if (LLVM.LLVMIsAGlobalAlias(value) == null) {
            return false;
        }
        boolean function = LLVM.LLVMGetTypeKind(LLVM.LLVMGlobalGetValueType(value)) == LLVM.LLVMFunctionTypeKind;
        boolean anonymous = LLVM.LLVMGetUnnamedAddress(value) == LLVM.LLVMGlobalUnnamedAddr;
        return !Bodies.isCallee(use) && !(function && anonymous);
    }

    /** Following a symbol's uses visits far fewer values than reading every operand would. */
    private void noteUsers(String name, LLVMValueRef value, boolean allTied, Set<Long> seenConstants) {
        for (LLVMUseRef use = LLVM.LLVMGetFirstUse(value); use != null; use = LLVM.LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVM.LLVMGetUser(use);
            int kind = LLVM.LLVMGetValueKind(user);
            boolean tied = allTied || needsItsTarget(value, use);
            if (kind == LLVM.LLVMBlockAddressValueKind) {
                // A copy's labels are not the ones whose addresses were taken, so it could not jump to any.
                tie(value, name);
            }
            switch (kind) {
                case LLVM.LLVMInstructionValueKind ->
                    note(LLVM.LLVMGetBasicBlockParent(LLVM.LLVMGetInstructionParent(user)), name, tied);
                case LLVM.LLVMFunctionValueKind, LLVM.LLVMGlobalVariableValueKind -> note(user, name, tied);
                case LLVM.LLVMGlobalAliasValueKind, LLVM.LLVMGlobalIFuncValueKind -> note(user, name, true);
                default -> {
                    if (seenConstants.add(user.address())) {
                        noteUsers(name, user, tied || kind == LLVM.LLVMBlockAddressValueKind, seenConstants);
                    }
                }
            }
        }
    }

    private void note(LLVMValueRef user, String name, boolean tied) {
        references.computeIfAbsent(user.address(), address -> new TreeSet<>()).add(name);
        if (tied && !existsOnlyInlined(user)) {
            ties.computeIfAbsent(user.address(), address -> new TreeSet<>()).add(name);
        }
    }

    /** No partition defines such a function, so it has to stay copyable. */
    private static boolean existsOnlyInlined(LLVMValueRef value) {
        return Globals.linkage(value) == Symbol.Linkage.COPY
                && Globals.kind(value) == Symbol.Kind.FUNCTION
                && Globals.hasAttribute(value, ALWAYS_INLINE);
    }

    private Symbol describe(String name, LLVMValueRef value, boolean deeply) {
        Symbol.Kind kind = Globals.kind(value);
        Set<Symbol.Trait> traits = new TreeSet<>();
        long size = 0;
        long switchTargets = 0;
        if (deeply && LLVM.LLVMIsDeclaration(value) == 0) {
            LLVMTypeRef type = LLVM.LLVMGlobalGetValueType(value);
            boolean copyable = false;
            if (kind == Symbol.Kind.FUNCTION) {
                Body body = readBody(value, traits);
                size = body.size();
                switchTargets = body.switchTargets();
                copyable = LLVM.LLVMIsFunctionVarArg(type) == 0 && !Globals.hasAttribute(value, NO_INLINE);
                if (Globals.hasAttribute(value, ALWAYS_INLINE)) {
                    traits.add(Symbol.Trait.ALWAYS_INLINE);
                }
            } else if (kind == Symbol.Kind.VARIABLE) {
                size = LLVM.LLVMABISizeOfType(LLVM.LLVMGetModuleDataLayout(module), type);
                copyable = LLVM.LLVMIsGlobalConstant(value) != 0;
            }
            boolean replaceable = LLVM.LLVMGetLinkage(value) == LLVM.LLVMWeakAnyLinkage;
            if (copyable && !replaceable && !ties.containsKey(value.address())) {
                traits.add(Symbol.Trait.COPYABLE);
            }
        }
        return new Symbol(
                name,
                kind,
                Globals.linkage(value),
                size,
                LLVM.LLVMGetPointerAddressSpace(LLVM.LLVMTypeOf(value)),
                List.copyOf(traits),
                List.copyOf(references.getOrDefault(value.address(), Set.of())),
                List.copyOf(ties.getOrDefault(value.address(), Set.of())),
                switchTargets);
    }

    private static Body readBody(LLVMValueRef function, Set<Symbol.Trait> traits) {
        long switchTargets = 0;
        long size = 0;
        Set<Long> earlierBlocks = new HashSet<>();
        for (LLVMBasicBlockRef block = LLVM.LLVMGetFirstBasicBlock(function);
                block != null;
                block = LLVM.LLVMGetNextBasicBlock(block)) {
            earlierBlocks.add(block.address());
            for (LLVMValueRef instruction = LLVM.LLVMGetFirstInstruction(block);
                    instruction != null;
                    instruction = LLVM.LLVMGetNextInstruction(instruction)) {
                size++;
                int opcode = LLVM.LLVMGetInstructionOpcode(instruction);
                if ((opcode == LLVM.LLVMCall || opcode == LLVM.LLVMInvoke) && passesFloats(instruction)) {
                    traits.add(Symbol.Trait.PASSES_FLOATS);
                } else if (opcode == LLVM.LLVMBr && branchesTo(instruction, earlierBlocks)) {
                    traits.add(Symbol.Trait.HAS_LOOP);
                } else if (opcode == LLVM.LLVMSwitch) {
                    int targets = LLVM.LLVMGetNumSuccessors(instruction);
                    switchTargets += targets < MIN_TABLE_TARGETS ? 0 : targets;
                }
            }
        }
        return new Body(size, switchTargets);
    }

    private static boolean branchesTo(LLVMValueRef branch, Set<Long> blocks) {
        for (int i = LLVM.LLVMGetNumSuccessors(branch) - 1; i >= 0; i--) {
            if (blocks.contains(LLVM.LLVMGetSuccessor(branch, i).address())) {
                return true;
            }
        }
        return false;
    }

    private static boolean passesFloats(LLVMValueRef call) {
        LLVMTypeRef signature = LLVM.LLVMGetCalledFunctionType(call);
        if (LLVM.LLVMIsFunctionVarArg(signature) == 0) {
            return false;
        }
        // Named arguments count too: a call without a prototype names them all.
        for (int i = LLVM.LLVMGetNumArgOperands(call) - 1; i >= 0; i--) {
            int kind = LLVM.LLVMGetTypeKind(LLVM.LLVMTypeOf(LLVM.LLVMGetOperand(call, i)));
            if (kind == LLVM.LLVMFloatTypeKind || kind == LLVM.LLVMDoubleTypeKind) {
                return true;
            }
        }
        return false;
    }
}
