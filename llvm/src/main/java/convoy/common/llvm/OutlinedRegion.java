package convoy.common.llvm;

import convoy.common.ConvoyException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of one function that can be outlined together.
 *
 * @param label how the user spelt it, for messages
 * @param blocks with their names or numbers, the entry first
 */
record OutlinedRegion(String label, LLVMValueRef function, Map<LLVMBasicBlockRef, String> blocks) {
    private static final int MAX_LISTED_BLOCKS = 40;

    /** These mean something else in another function's frame. */
    private static final Pattern FRAME_INTRINSIC = Pattern.compile(
            "llvm\\.(va_start|stacksave|stackrestore|returnaddress|addressofreturnaddress|frameaddress|sponentry"
                    + "|localescape|eh\\.typeid\\.for|eh\\.sjlj\\.setjmp)(\\..*)?");

    /** Finds the blocks, and throws if they cannot be outlined. */
    static OutlinedRegion find(LlvmModule module, LLVMValueRef function, Selection.Blocks wanted) {
        String label = module.name() + ": cannot outline " + wanted;
        Globals globals = new Globals(module.ref());
        Map<LLVMBasicBlockRef, String> names = blockNames(globals, function);
        Set<LLVMBasicBlockRef> blocks = new LinkedHashSet<>();
        for (String name : wanted.names()) {
            blocks.add(names.keySet().stream()
                    .filter(block -> name.equals(names.get(block)) || name.equals("%" + names.get(block)))
                    .findFirst()
                    .orElseThrow(() -> new ConvoyException(module.name() + ": function '" + wanted.function()
                            + "' has no block named '" + name + "'; its blocks are "
                            + names.values().stream().limit(MAX_LISTED_BLOCKS).collect(Collectors.joining(", "))
                            + (names.size() > MAX_LISTED_BLOCKS ? ", ..." : ""))));
        }
        // An exception cannot be caught in another function than the one that holds the invoke.
        Set<LLVMBasicBlockRef> pads = new HashSet<>();
        for (Deque<LLVMBasicBlockRef> pending = new ArrayDeque<>(blocks); !pending.isEmpty(); ) {
            LLVMBasicBlockRef pad = landingPad(pending.remove());
            if (pad != null && !pads.add(pad)) {
                throw new ConvoyException(label + ": several invokes share the landing pad '" + names.get(pad) + "'");
            }
            if (pad != null && blocks.add(pad)) {
                pending.add(pad);
            }
        }
        for (LLVMBasicBlockRef block : blocks) {
            String obstacle = obstacle(globals, block, pads.contains(block));
            if (obstacle != null) {
                throw new ConvoyException(label + ": block '" + names.get(block) + "' " + obstacle);
            }
        }
        LLVMBasicBlockRef entry = entry(label, blocks, names);
        if (pads.contains(entry)) {
            throw new ConvoyException(label + ": the region is entered at the landing pad '" + names.get(entry) + "'");
        }
        Map<LLVMBasicBlockRef, String> named = new LinkedHashMap<>();
        Stream.concat(Stream.of(entry), blocks.stream()).forEach(block -> named.put(block, names.get(block)));
        return new OutlinedRegion(label, function, named);
    }

    static @Nullable LLVMBasicBlockRef landingPad(LLVMBasicBlockRef block) {
        LLVMValueRef end = LLVM.LLVMGetBasicBlockTerminator(block);
        return LLVM.LLVMIsAInvokeInst(end) == null ? null : LLVM.LLVMGetUnwindDest(end);
    }

    /** Each block's name, or for one without, the number that it has in IR text. */
    private static Map<LLVMBasicBlockRef, String> blockNames(Globals globals, LLVMValueRef function) {
        Map<LLVMBasicBlockRef, String> names = new LinkedHashMap<>();
        long number = IntStream.range(0, LLVM.LLVMCountParams(function))
                .filter(i -> globals.name(LLVM.LLVMGetParam(function, i)).isEmpty())
                .count();
        for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
            String name = globals.name(LLVM.LLVMBasicBlockAsValue(block));
            names.put(block, name.isEmpty() ? Long.toString(number++) : name);
            number += IrWalk.instructions(block).stream()
                    .filter(instruction -> globals.name(instruction).isEmpty()
                            && LLVM.LLVMGetTypeKind(LLVM.LLVMTypeOf(instruction)) != LLVM.LLVMVoidTypeKind)
                    .count();
        }
        return names;
    }

    private static LLVMBasicBlockRef entry(
            String label, Set<LLVMBasicBlockRef> blocks, Map<LLVMBasicBlockRef, String> names) {
        Map<LLVMBasicBlockRef, String> ways = new HashMap<>();
        ways.put(names.keySet().iterator().next(), "where the function starts");
        names.forEach((block, name) -> {
            if (!blocks.contains(block)) {
                IrWalk.successors(block).forEach(next -> ways.putIfAbsent(next, "reached from '" + name + "'"));
            }
        });
        List<LLVMBasicBlockRef> entries =
                blocks.stream().filter(ways::containsKey).toList();
        if (entries.size() > 1) {
            throw new ConvoyException(label + ": the region has a second entry: besides '" + names.get(entries.get(0))
                    + "' there is '" + names.get(entries.get(1)) + "', " + ways.get(entries.get(1)));
        }
        return entries.isEmpty() ? blocks.iterator().next() : entries.get(0);
    }

    private static @Nullable String obstacle(Globals globals, LLVMBasicBlockRef block, boolean isOwnPad) {
        if (Bodies.users(LLVM.LLVMBasicBlockAsValue(block)).stream()
                .anyMatch(user -> LLVM.LLVMIsABlockAddress(user) != null)) {
            return "has its address taken";
        }
        for (LLVMValueRef instruction : IrWalk.instructions(block)) {
            String obstacle =
                    switch (LLVM.LLVMGetInstructionOpcode(instruction)) {
                        case LLVM.LLVMAlloca -> isFixedLocal(instruction) ? null : "allocates stack space at run time";
                        case LLVM.LLVMIndirectBr, LLVM.LLVMCallBr -> "ends in a computed jump";
                        case LLVM.LLVMLandingPad ->
                            isOwnPad ? null : "is the landing pad of an invoke outside the region";
                        case LLVM.LLVMCatchPad,
                                LLVM.LLVMCleanupPad,
                                LLVM.LLVMCatchSwitch,
                                LLVM.LLVMCatchRet,
                                LLVM.LLVMCleanupRet -> "handles exceptions with funclets";
                        case LLVM.LLVMCall, LLVM.LLVMInvoke -> callObstacle(globals, instruction);
                        default -> null;
                    };
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    private static @Nullable String callObstacle(Globals globals, LLVMValueRef call) {
        LLVMValueRef callee = LLVM.LLVMGetCalledValue(call);
        int twice = Globals.attributeKind("returns_twice");
        boolean needsFrame = FRAME_INTRINSIC.matcher(globals.name(callee)).matches()
                || LLVM.LLVMGetCallSiteEnumAttribute(call, LLVM.LLVMAttributeFunctionIndex, twice) != null
                || (LLVM.LLVMIsAFunction(callee) != null && Globals.hasAttribute(callee, twice))
                || (LLVM.LLVMIsACallInst(call) != null
                        && LLVM.LLVMGetTailCallKind(call) == LLVM.LLVMTailCallKindMustTail);
        return needsFrame ? "has a call of '" + globals.name(callee) + "' that depends on its function's frame" : null;
    }

    static boolean isFixedLocal(LLVMValueRef instruction) {
        LLVMBasicBlockRef block = LLVM.LLVMGetInstructionParent(instruction);
        return LLVM.LLVMIsAAllocaInst(instruction) != null
                && LLVM.LLVMIsAConstantInt(LLVM.LLVMGetOperand(instruction, 0)) != null
                && LLVM.LLVMGetPreviousBasicBlock(block) == null;
    }
}
