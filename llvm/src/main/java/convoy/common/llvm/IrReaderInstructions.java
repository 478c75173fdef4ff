package convoy.common.llvm;

import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import convoy.common.program.ObjectFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Copies functions and their instructions. */
final class IrReaderInstructions extends IrReaderValues {
    private static final List<String> INTEGER_PREDICATES =
            List.of("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle");
    private static final List<String> FLOAT_PREDICATES = List.of(
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true");
    private static final int FUNCTION = -1;
    private static final int NO_ALIAS = attribute("noalias");
    private static final int BY_VALUE = attribute("byval");
    private static final int RESULT = attribute("sret");
    private static final int ALIGN = attribute("align");
    private static final int RETURNS_TWICE = attribute("returns_twice");
    private static final int OPTIMIZE_FOR_SIZE = attribute("optsize");
    private static final Map<Integer, IrOpcode> OPCODES = opcodes();

    private final IrReaderMetadata metadata;
    final IrReaderLines lines;
    private final Map<Long, Integer> blockNumbers = new HashMap<>();

    IrReaderInstructions(LLVMModuleRef module, IrReaderTypes types) {
        super(module, types);
        metadata = new IrReaderMetadata(context);
        lines = new IrReaderLines(context);
    }

    IrFunction function(LLVMValueRef source, ObjectFile.Binding binding) {
        List<IrValue> parameters = new ArrayList<>();
        for (int i = 0; i < LLVMCountParams(source); i++) {
            boolean noAlias = LLVMGetEnumAttributeAtIndex(source, i + 1, NO_ALIAS) != null;
            boolean indirect = LLVMGetEnumAttributeAtIndex(source, i + 1, BY_VALUE) != null
                    || LLVMGetEnumAttributeAtIndex(source, i + 1, RESULT) != null;
            parameters.add(value(LLVMGetParam(source, i))
                    .define(IrOpcode.PARAMETER, List.of(), new IrDetail.Parameter(noAlias, indirect)));
        }
        blockNumbers.clear();
        for (var block = LLVMGetFirstBasicBlock(source); block != null; block = LLVMGetNextBasicBlock(block)) {
            blockNumbers.put(block.address(), blockNumbers.size());
        }
        List<List<IrValue>> blocks = new ArrayList<>();
        for (var block = LLVMGetFirstBasicBlock(source); block != null; block = LLVMGetNextBasicBlock(block)) {
            List<IrValue> instructions = new ArrayList<>();
            for (var each = LLVMGetFirstInstruction(block); each != null; each = LLVMGetNextInstruction(each)) {
                IrValue instruction = value(each);
                defineOperation(instruction, each, LLVMGetInstructionOpcode(each));
                instruction.setLine(lines.of(each));
                instructions.add(instruction);
            }
            blocks.add(instructions);
        }
        return new IrFunction(
                name(source),
                binding,
                parameters,
                LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source)) != 0,
                LLVMGetEnumAttributeAtIndex(source, FUNCTION, OPTIMIZE_FOR_SIZE) != null,
                JumpTables.areAllowedIn(source),
                blocks,
                BranchSites.origin(source),
                ProfiledFunction.calls(source).orElse(-1));
    }

    @Override
    void defineOperation(IrValue value, LLVMValueRef source, int llvmOpcode) {
        IrOpcode opcode = OPCODES.getOrDefault(llvmOpcode, IrOpcode.UNSUPPORTED);
        switch (opcode) {
            case UNSUPPORTED -> defineUnsupported(value, source);
            case ADDRESS -> defineAddress(value, source);
            case CALL -> defineCall(value, source);
            case BR, SWITCH, INDIRECTBR -> {
                value.define(opcode, operands(source), metadata.branch(source));
                value.setBlocks(numbers(LLVMGetNumSuccessors(source), i -> LLVMGetSuccessor(source, i)));
            }
            case PHI -> {
                value.define(opcode, operands(source), null);
                value.setBlocks(numbers(LLVMCountIncoming(source), i -> LLVMGetIncomingBlock(source, i)));
            }
            default -> value.define(opcode, operands(source), detail(opcode, source));
        }
    }

    private @Nullable IrDetail detail(IrOpcode opcode, LLVMValueRef source) {
        return switch (opcode) {
            case ICMP -> new IrDetail.Comparison(INTEGER_PREDICATES.get(LLVMGetICmpPredicate(source) - LLVMIntEQ));
            case FCMP -> new IrDetail.Comparison(FLOAT_PREDICATES.get(LLVMGetFCmpPredicate(source)));
            case LOAD, STORE -> metadata.access(source);
            case ALLOCA ->
                new IrDetail.Alloca(types.of(LLVMGetAllocatedType(source)).size(), LLVMGetAlignment(source));
            case EXTRACTVALUE, INSERTVALUE -> {
                IntPointer indices = LLVMGetIndices(source);
                yield new IrDetail.Indices(IntStream.range(0, LLVMGetNumIndices(source))
                        .map(indices::get)
                        .toArray());
            }
            case SHUFFLEVECTOR ->
                new IrDetail.Indices(IntStream.range(0, LLVMGetNumMaskElements(source))
                        .map(i -> LLVMGetMaskValue(source, i))
                        .toArray());
            default -> null;
        };
    }

    private void defineAddress(IrValue value, LLVMValueRef source) {
        List<IrValue> all = operands(source);
        List<IrValue> variable = new ArrayList<>(all.subList(0, 1));
        long[] scales = new long[all.size()];
        long offset = 0;
        IrType type = types.of(LLVMGetGEPSourceElementType(source));
        for (int i = 1; i < all.size(); i++) {
            IrValue index = all.get(i);
            boolean constant = index.opcode() == IrOpcode.NUMBER && index.type().bits() <= Long.SIZE;
            long number = constant ? LLVMConstIntGetSExtValue(LLVMGetOperand(source, i)) : 0;
            if (i > 1 && type.kind() == IrType.Kind.STRUCT) {
                if (!constant) {
                    defineUnsupported(value, source);
                    return;
                }
                offset += type.offsetOf((int) number);
                type = type.member((int) number);
                continue;
            }
            type = i > 1 ? type.member(0) : type;
            offset += number * type.size();
            if (!constant) {
                scales[variable.size() - 1] = type.size();
                variable.add(index);
            }
        }
        value.define(
                IrOpcode.ADDRESS, variable, new IrDetail.Address(offset, Arrays.copyOf(scales, variable.size() - 1)));
    }

    private void defineCall(IrValue value, LLVMValueRef source) {
        int count = LLVMGetNumArgOperands(source);
        List<IrValue> operands = new ArrayList<>();
        long[] byValueSizes = new long[count];
        int[] alignments = new int[count];
        for (int i = 0; i < count; i++) {
            operands.add(value(LLVMGetOperand(source, i)));
            LLVMAttributeRef byValue = LLVMGetCallSiteEnumAttribute(source, i + 1, BY_VALUE);
            LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(source, i + 1, ALIGN);
            byValueSizes[i] = byValue == null
                    ? -1
                    : types.of(LLVMGetTypeAttributeValue(byValue)).size();
            alignments[i] = align == null ? 1 : (int) Math.min(LLVMGetEnumAttributeValue(align), 1 << 16);
        }
        LLVMValueRef callee = LLVMGetCalledValue(source);
        if (LLVMIsAInlineAsm(callee) != null) {
            value.define(
                    IrOpcode.ASM,
                    operands,
                    new IrDetail.Assembly(
                            text(length -> LLVMGetInlineAsmAsmString(callee, length)),
                            text(length -> LLVMGetInlineAsmConstraintString(callee, length)),
                            LLVMGetInlineAsmHasSideEffects(callee) != 0));
            return;
        }
        IrValue target = value(callee);
        operands.add(target);
        boolean direct = LLVMIsAFunction(callee) != null;
        boolean declaresScope =
                direct && target.detail(IrDetail.Global.class).name().equals("llvm.experimental.noalias.scope.decl");
        value.define(
                IrOpcode.CALL,
                operands,
                new IrDetail.Call(
                        LLVMCountParamTypes(LLVMGetCalledFunctionType(source)),
                        byValueSizes,
                        alignments,
                        LLVMIsTailCall(source) != 0,
                        LLVMGetCallSiteEnumAttribute(source, FUNCTION, RETURNS_TWICE) != null
                                || (direct && LLVMGetEnumAttributeAtIndex(callee, FUNCTION, RETURNS_TWICE) != null),
                        declaresScope ? metadata.scopes(LLVMGetOperand(source, 0)) : List.of()));
    }

    /** The operands that are not blocks. */
    private List<IrValue> operands(LLVMValueRef source) {
        int count = LLVMGetNumOperands(source);
        List<IrValue> result = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            LLVMValueRef operand = LLVMGetOperand(source, i);
            if (!blockNumbers.containsKey(operand.address())) {
                result.add(value(operand));
            }
        }
        return result;
    }

    private int[] numbers(int count, IntFunction<LLVMBasicBlockRef> block) {
        int[] result = new int[count];
        Arrays.setAll(
                result, i -> requireNonNull(blockNumbers.get(block.apply(i).address())));
        return result;
    }

    private static int attribute(String name) {
        return LLVMGetEnumAttributeKindForName(name, name.length());
    }

    private static Map<Integer, IrOpcode> opcodes() {
        return Map.ofEntries(
                Map.entry(LLVMAdd, IrOpcode.ADD),
                Map.entry(LLVMSub, IrOpcode.SUB),
                Map.entry(LLVMMul, IrOpcode.MUL),
                Map.entry(LLVMUDiv, IrOpcode.UDIV),
                Map.entry(LLVMSDiv, IrOpcode.SDIV),
                Map.entry(LLVMURem, IrOpcode.UREM),
                Map.entry(LLVMSRem, IrOpcode.SREM),
                Map.entry(LLVMShl, IrOpcode.SHL),
                Map.entry(LLVMLShr, IrOpcode.LSHR),
                Map.entry(LLVMAShr, IrOpcode.ASHR),
                Map.entry(LLVMAnd, IrOpcode.AND),
                Map.entry(LLVMOr, IrOpcode.OR),
                Map.entry(LLVMXor, IrOpcode.XOR),
                Map.entry(LLVMICmp, IrOpcode.ICMP),
                Map.entry(LLVMFNeg, IrOpcode.FNEG),
                Map.entry(LLVMFAdd, IrOpcode.FADD),
                Map.entry(LLVMFSub, IrOpcode.FSUB),
                Map.entry(LLVMFMul, IrOpcode.FMUL),
                Map.entry(LLVMFDiv, IrOpcode.FDIV),
                Map.entry(LLVMFRem, IrOpcode.FREM),
                Map.entry(LLVMFCmp, IrOpcode.FCMP),
                Map.entry(LLVMFPToUI, IrOpcode.FPTOUI),
                Map.entry(LLVMFPToSI, IrOpcode.FPTOSI),
                Map.entry(LLVMUIToFP, IrOpcode.UITOFP),
                Map.entry(LLVMSIToFP, IrOpcode.SITOFP),
                Map.entry(LLVMFPTrunc, IrOpcode.FPCAST),
                Map.entry(LLVMFPExt, IrOpcode.FPCAST),
                Map.entry(LLVMTrunc, IrOpcode.RESIZE),
                Map.entry(LLVMZExt, IrOpcode.RESIZE),
                Map.entry(LLVMPtrToInt, IrOpcode.RESIZE),
                Map.entry(LLVMIntToPtr, IrOpcode.RESIZE),
                Map.entry(LLVMAddrSpaceCast, IrOpcode.RESIZE),
                Map.entry(LLVMSExt, IrOpcode.SEXT),
                Map.entry(LLVMBitCast, IrOpcode.BITCAST),
                Map.entry(LLVMFreeze, IrOpcode.FREEZE),
                Map.entry(LLVMSelect, IrOpcode.SELECT),
                Map.entry(LLVMPHI, IrOpcode.PHI),
                Map.entry(LLVMExtractValue, IrOpcode.EXTRACTVALUE),
                Map.entry(LLVMInsertValue, IrOpcode.INSERTVALUE),
                Map.entry(LLVMExtractElement, IrOpcode.EXTRACTELEMENT),
                Map.entry(LLVMInsertElement, IrOpcode.INSERTELEMENT),
                Map.entry(LLVMShuffleVector, IrOpcode.SHUFFLEVECTOR),
                Map.entry(LLVMAlloca, IrOpcode.ALLOCA),
                Map.entry(LLVMGetElementPtr, IrOpcode.ADDRESS),
                Map.entry(LLVMLoad, IrOpcode.LOAD),
                Map.entry(LLVMStore, IrOpcode.STORE),
                Map.entry(LLVMVAArg, IrOpcode.VAARG),
                Map.entry(LLVMCall, IrOpcode.CALL),
                Map.entry(LLVMRet, IrOpcode.RET),
                Map.entry(LLVMBr, IrOpcode.BR),
                Map.entry(LLVMSwitch, IrOpcode.SWITCH),
                Map.entry(LLVMIndirectBr, IrOpcode.INDIRECTBR),
                Map.entry(LLVMUnreachable, IrOpcode.UNREACHABLE));
    }
}
