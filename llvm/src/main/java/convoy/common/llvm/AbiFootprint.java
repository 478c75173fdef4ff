package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The places where a front end has built its target's C ABI into a module. */
public final class AbiFootprint {
    private static final int BY_VALUE = Globals.attributeKind("byval");
    private static final int STRUCT_RETURN = Globals.attributeKind("sret");

    /** How a function takes its arguments and gives its result. A pointer counts as an integer. */
    public record Signature(String result, List<String> parameters) {
        /** A caller may ignore the result, and C allows a declaration without a prototype. */
        public boolean agreesWith(Signature other) {
            boolean open = parameters.equals(List.of("...")) || other.parameters.equals(List.of("..."));
            return (open || parameters.equals(other.parameters))
                    && (result.equals(other.result) || result.equals("void") || other.result.equals("void"));
        }

        @Override
        public String toString() {
            return result + " (" + String.join(", ", parameters) + ")";
        }
    }

    private final LlvmModule module;
    private final Globals globals;
    private final int pointerBits;

    public AbiFootprint(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
        this.pointerBits = new ModuleEditor(module).layout().pointerBits();
    }

    /** Of the external functions that the module defines or declares. */
    public Map<String, Signature> signatures() {
        Map<String, Signature> signatures = new LinkedHashMap<>();
        for (LLVMValueRef function : globals.functions()) {
            String name = globals.name(function);
            if (Globals.linkage(function) != Symbol.Linkage.LOCAL && !Globals.isLlvmsOwn(name)) {
                LLVMTypeRef type = LLVMGlobalGetValueType(function);
                List<String> parameters = new ArrayList<>();
                for (int i = 0; i < LLVMCountParams(function); i++) {
                    int index = i + 1;
                    parameters.add(describe(
                            LLVMGetParam(function, i), kind -> LLVMGetEnumAttributeAtIndex(function, index, kind)));
                }
                if (LLVMIsFunctionVarArg(type) != 0) {
                    parameters.add("...");
                }
                signatures.put(name, new Signature(describe(LLVMGetReturnType(type)), parameters));
            }
        }
        return signatures;
    }

    /** The types of the unnamed arguments that the module passes, worded as in a {@link Signature}. */
    public Set<String> unnamedArguments() {
        Set<String> types = new LinkedHashSet<>();
        for (LLVMValueRef function : globals.functions()) {
            for (LLVMValueRef call : Globals.calls(function)) {
                for (int i = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
                        i < LLVMGetNumArgOperands(call);
                        i++) {
                    int index = i + 1;
                    types.add(
                            describe(LLVMGetOperand(call, i), kind -> LLVMGetCallSiteEnumAttribute(call, index, kind)));
                }
            }
        }
        return types;
    }

    private String describe(LLVMValueRef argument, IntFunction<LLVMAttributeRef> attribute) {
        return attribute.apply(BY_VALUE) != null
                ? "struct"
                : attribute.apply(STRUCT_RETURN) != null ? "result" : describe(LLVMTypeOf(argument));
    }

    private String describe(LLVMTypeRef type) {
        return switch (LLVMGetTypeKind(type)) {
            case LLVMPointerTypeKind -> "i" + pointerBits;
            default -> NativeText.take(LLVMPrintTypeToString(type));
        };
    }

    /** A struct that another data layout arranges differently. Alignment counts, since Clang spells padding out. */
    public Optional<String> structThatDiffersUnder(String dataLayout) {
        LLVMTargetDataRef own = LLVMGetModuleDataLayout(module.ref());
        LLVMTargetDataRef other = LLVMCreateTargetData(dataLayout);
        try {
            return structs().stream()
                    .filter(type -> LLVMABISizeOfType(own, type) != LLVMABISizeOfType(other, type)
                            || LLVMABIAlignmentOfType(own, type) != LLVMABIAlignmentOfType(other, type)
                            || IntStream.range(0, LLVMCountStructElementTypes(type))
                                    .anyMatch(i ->
                                            LLVMOffsetOfElement(own, type, i) != LLVMOffsetOfElement(other, type, i)))
                    .map(type -> NativeText.take(LLVMPrintTypeToString(type)).replaceFirst(" = .*", ""))
                    .findFirst();
        } finally {
            LLVMDisposeTargetData(other);
        }
    }

    /** The structs that lie in memory. One that only carries several results, as of an intrinsic, has no layout. */
    private Set<LLVMTypeRef> structs() {
        Set<LLVMTypeRef> structs = new LinkedHashSet<>();
        Set<LLVMValueRef> seen = new HashSet<>();
        Deque<LLVMValueRef> work = new ArrayDeque<>(globals.all());
        IrWalk.definedFunctions(module)
                .forEach(function -> IrWalk.blocks(function).forEach(block -> work.addAll(IrWalk.instructions(block))));
        while (!work.isEmpty()) {
            LLVMValueRef value = work.pop();
            int opcode =
                    LLVMIsAConstantExpr(value) != null ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
            if (LLVMIsAGlobalVariable(value) != null && !Globals.isLlvmsOwn(globals.name(value))) {
                collect(LLVMGlobalGetValueType(value), structs);
            } else if (opcode == LLVMAlloca) {
                collect(LLVMGetAllocatedType(value), structs);
            } else if (opcode == LLVMGetElementPtr) {
                collect(LLVMGetGEPSourceElementType(value), structs);
            } else if (opcode == LLVMLoad || opcode == LLVMStore) {
                collect(LLVMTypeOf(opcode == LLVMLoad ? value : LLVMGetOperand(value, 0)), structs);
            }
            for (int i = 0; LLVMIsAFunction(value) == null && i < LLVMGetNumOperands(value); i++) {
                LLVMValueRef operand = LLVMGetOperand(value, i);
                if (operand != null && LLVMIsAConstant(operand) != null && seen.add(operand)) {
                    work.push(operand);
                }
            }
        }
        return structs;
    }

    private static void collect(LLVMTypeRef type, Set<LLVMTypeRef> structs) {
        int kind = LLVMGetTypeKind(type);
        if (kind == LLVMArrayTypeKind) {
            collect(LLVMGetElementType(type), structs);
        } else if (kind == LLVMStructTypeKind && LLVMTypeIsSized(type) != 0 && structs.add(type)) {
            for (int i = 0; i < LLVMCountStructElementTypes(type); i++) {
                collect(LLVMStructGetTypeAtIndex(type, i), structs);
            }
        }
    }
}
