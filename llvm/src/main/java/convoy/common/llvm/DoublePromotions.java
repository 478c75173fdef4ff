package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.job.Diagnostic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Finds expressions that are computed in {@code double} although they use no variable of that type, as {@code x * 0.1} and
 * {@code sin(x)} are for a {@code float}. Only Clang's own output shows that, and only the optimizer's shows whether one
 * is still in a loop, so an annotation carries the source line and the severity from one to the other.
 */
public final class DoublePromotions {
    private static final String KIND = "annotation";
    private static final String PREFIX = "convoy.promotion ";
    private static final Pattern MARK = Pattern.compile(Pattern.quote(PREFIX) + "(WARNING|ERROR) (\\d{1,9}) (.*)");
    private static final Set<Integer> ARITHMETIC = Set.of(LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFNeg);
    private static final Set<Integer> WIDENING = Set.of(LLVMFPExt, LLVMSIToFP, LLVMUIToFP);
    private static final Set<Integer> NARROWING = Set.of(LLVMFPTrunc, LLVMFPToSI, LLVMFPToUI, LLVMFCmp);

    /** A line to report, as severely as the options of its source ask. */
    public record Finding(Diagnostic.Position position, Diagnostic.Severity severity) {}

    private DoublePromotions() {}

    /** The module must be as Clang made it, with source positions. */
    public static void mark(LlvmModule module, Diagnostic.Severity severity) {
        MetadataNodes metadata = new MetadataNodes(module.context().ref());
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                for (LLVMValueRef root : IrWalk.instructions(block)) {
                    if (NARROWING.contains(LLVMGetInstructionOpcode(root)) && isDouble(LLVMGetOperand(root, 0))) {
                        needlesslyDouble(root).forEach(operation -> annotate(operation, severity, metadata));
                    }
                }
            }
        }
    }

    /** The operations of the expression, or none if it reads a double or has nothing to do with floats. */
    private static List<LLVMValueRef> needlesslyDouble(LLVMValueRef root) {
        List<LLVMValueRef> operations = new ArrayList<>();
        boolean hasFloat = LLVMGetInstructionOpcode(root) == LLVMFPTrunc;
        Deque<LLVMValueRef> work = new ArrayDeque<>(List.of(root));
        Set<LLVMValueRef> seen = new HashSet<>();
        while (!work.isEmpty()) {
            LLVMValueRef operation = work.pop();
            operations.add(operation);
            for (int i = 0; i < LLVMGetNumOperands(operation); i++) {
                LLVMValueRef operand = LLVMGetOperand(operation, i);
                if (!isDouble(operand) || LLVMIsAConstant(operand) != null || !seen.add(operand)) {
                    continue;
                }
                int opcode = LLVMGetInstructionOpcode(operand);
                hasFloat |= opcode == LLVMFPExt;
                if (ARITHMETIC.contains(opcode) || isLibraryCall(operand)) {
                    work.push(operand);
                } else if (!WIDENING.contains(opcode)) {
                    return List.of();
                }
            }
        }
        return hasFloat ? operations : List.of();
    }

    /** A function of {@code math.h} has no body yet, and takes a double. */
    private static boolean isLibraryCall(LLVMValueRef value) {
        return LLVMIsACallInst(value) != null
                && LLVMGetNumArgOperands(value) > 0
                && isDouble(LLVMGetOperand(value, 0))
                && LLVMIsAFunction(LLVMGetCalledValue(value)) != null
                && LLVMIsDeclaration(LLVMGetCalledValue(value)) != 0;
    }

    private static boolean isDouble(LLVMValueRef value) {
        return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind;
    }

    private static void annotate(LLVMValueRef operation, Diagnostic.Severity severity, MetadataNodes metadata) {
        var line = new IrReaderLines(LLVMGetTypeContext(LLVMTypeOf(operation))).of(operation);
        if (line != null) {
            LLVMSetMetadata(
                    operation,
                    metadata.kind(KIND),
                    metadata.tagged(PREFIX + severity + " " + line.line() + " " + line.file()));
        }
    }

    /** The lines of the marked operations that run in a loop, their own function's or a caller's, and still work on doubles. */
    public static Set<Finding> inLoops(LlvmModule module) {
        int kind = module.context().metadataKind(KIND);
        Set<Finding> found = new LinkedHashSet<>();
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
                List<Finding> marked = new ArrayList<>();
                for (LLVMValueRef each : IrWalk.instructions(block)) {
                    LLVMValueRef annotation = LLVMGetMetadata(each, kind);
                    Matcher mark = MARK.matcher(annotation == null ? "" : MetadataNodes.tag(annotation));
                    if (mark.matches() && isDouble(LLVMGetOperand(each, 0))) {
                        marked.add(new Finding(
                                new Diagnostic.Position(mark.group(3), Integer.parseInt(mark.group(2)), 0),
                                Diagnostic.Severity.valueOf(mark.group(1))));
                    }
                }
                if (!found.containsAll(marked) && repeats(block, new HashSet<>())) {
                    found.addAll(marked);
                }
            }
        }
        return found;
    }

    private static boolean repeats(LLVMBasicBlockRef block, Set<LLVMValueRef> seen) {
        LLVMValueRef function = LLVMGetBasicBlockParent(block);
        return IrWalk.isInCycle(block)
                || (seen.add(function)
                        && Calls.of(function).stream().anyMatch(call -> repeats(LLVMGetInstructionParent(call), seen)));
    }
}
