package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Takes the descriptions of types out of the virtual tables of a whole C++ program that never looks at them. */
public final class UnusedTypeInfo {
    private UnusedTypeInfo() {}

    /** Returns whether anything was taken out. The descriptions stay as dead variables. */
    public static boolean drop(LlvmModule module) {
        List<LLVMValueRef> tables = new Globals(module.ref())
                .all().stream()
                        .filter(each -> LLVMIsAGlobalVariable(each) != null && LLVMIsDeclaration(each) == 0)
                        .filter(each -> isNamed(each, "_ZTV") || isNamed(each, "_ZTC"))
                        .toList();
        if (tables.isEmpty() || mayBeRead(module)) {
            return false;
        }
        tables.forEach(table -> LLVMSetInitializer(table, withoutTypes(LLVMGetInitializer(table))));
        return true;
    }

    private static boolean isNamed(LLVMValueRef global, String prefix) {
        return Globals.nameOf(global).startsWith(prefix);
    }

    private static boolean mayBeRead(LlvmModule module) {
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module.ref());
        return LLVMGetNamedFunction(module.ref(), "__dynamic_cast") != null
                || IrWalk.definedFunctions(module).stream()
                        .flatMap(function -> IrWalk.blocks(function).stream())
                        .flatMap(block -> IrWalk.instructions(block).stream())
                        .anyMatch(instruction -> mayBeTypeid(instruction, layout));
    }

    /** {@code typeid} loads the pointer that lies just before the address to which a virtual pointer points. */
    private static boolean mayBeTypeid(LLVMValueRef instruction, LLVMTargetDataRef layout) {
        if (LLVMIsALoadInst(instruction) == null || LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMPointerTypeKind) {
            return false;
        }
        LLVMValueRef address = LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 0));
        if (address == null || LLVMGetNumOperands(address) != 2) {
            return false;
        }
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(address, 1));
        return index != null
                && LLVMConstIntGetSExtValue(index) * LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(address))
                        == -LLVMPointerSize(layout);
    }

    private static LLVMValueRef withoutTypes(LLVMValueRef constant) {
        if (LLVMIsAGlobalVariable(constant) != null && isNamed(constant, "_ZTI")) {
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
