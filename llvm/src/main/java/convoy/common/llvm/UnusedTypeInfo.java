package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Takes the descriptions of types out of the virtual tables of a whole C++ program that never looks at them. */
public final class UnusedTypeInfo {
    private UnusedTypeInfo() {}

    /** Returns whether anything was taken out. The descriptions stay as dead variables. */
    public static boolean drop(LlvmModule module) {
        List<LLVMValueRef> tables = new Globals(module.ref())
                .all().stream()
                        .filter(each -> isVirtualTable(each) && LLVMIsDeclaration(each) == 0)
                        .toList();
        if (tables.isEmpty() || mayBeRead(module)) {
            return false;
        }
        tables.forEach(table -> LLVMSetInitializer(table, withoutTypes(LLVMGetInitializer(table))));
        return true;
    }

    private static boolean isVirtualTable(LLVMValueRef value) {
        return isVariable(value, "_ZTV") || isVariable(value, "_ZTC");
    }

    private static boolean isVariable(LLVMValueRef value, String prefix) {
        return LLVMIsAGlobalVariable(value) != null && Globals.nameOf(value).startsWith(prefix);
    }

    private static boolean mayBeRead(LlvmModule module) {
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module.ref());
        return LLVMGetNamedFunction(module.ref(), "__dynamic_cast") != null
                || IrWalk.definedFunctions(module).stream()
                        .flatMap(function -> IrWalk.blocks(function).stream())
                        .flatMap(block -> IrWalk.instructions(block).stream())
                        .anyMatch(instruction -> mayBeTypeid(instruction, layout));
    }

    /**
     * {@code typeid} loads the pointer that lies just before the address to which a virtual pointer points. In a
     * constructor, that address may be a constant.
     */
    private static boolean mayBeTypeid(LLVMValueRef instruction, LLVMTargetDataRef layout) {
        if (LLVMIsALoadInst(instruction) != null) {
            LLVMValueRef base = LLVMGetOperand(instruction, 0);
            while (LLVMIsAConstantExpr(base) != null) {
                base = LLVMGetOperand(base, 0);
            }
            return isVirtualTable(base);
        }
        if (LLVMIsAGetElementPtrInst(instruction) == null || LLVMGetNumOperands(instruction) != 2) {
            return false;
        }
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
        LLVMTypeRef element = LLVMGetGEPSourceElementType(instruction);
        long size = LLVMABISizeOfType(layout, element);
        return index != null
                && (size == 1 || LLVMGetTypeKind(element) == LLVMPointerTypeKind)
                && LLVMConstIntGetSExtValue(index) * size == -LLVMPointerSize(layout);
    }

    private static LLVMValueRef withoutTypes(LLVMValueRef constant) {
        if (isVariable(constant, "_ZTI")) {
            return LLVMConstNull(LLVMTypeOf(constant));
        }
        boolean isArray = LLVMIsAConstantArray(constant) != null;
        if (!isArray && LLVMIsAConstantStruct(constant) == null) {
            return constant;
        }
        LLVMValueRef[] parts = IntStream.range(0, LLVMGetNumOperands(constant))
                .mapToObj(i -> withoutTypes(LLVMGetOperand(constant, i)))
                .toArray(LLVMValueRef[]::new);
        try (PointerPointer<LLVMValueRef> values = new PointerPointer<>(parts)) {
            return isArray
                    ? LLVMConstArray2(LLVMGetElementType(LLVMTypeOf(constant)), values, parts.length)
                    : LLVMConstNamedStruct(LLVMTypeOf(constant), values, parts.length);
        }
    }
}
