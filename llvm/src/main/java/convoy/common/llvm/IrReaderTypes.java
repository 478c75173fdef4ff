package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Copies types, with the sizes that the module's data layout gives them. */
final class IrReaderTypes {
    private static final long[] NO_OFFSETS = {};

    private static final int MALLOC_ALIGNMENT = 8;

    private final LLVMTargetDataRef layout;
    private final Map<Long, IrType> known = new HashMap<>();

    IrReaderTypes(LLVMModuleRef module) {
        layout = LLVMGetModuleDataLayout(module);
    }

    IrType of(LLVMTypeRef type) {
        IrType result = known.get(type.address());
        if (result == null) {
            result = read(type);
            known.put(type.address(), result);
        }
        return result;
    }

    int alignmentOfGlobal(LLVMValueRef variable) {
        int stated = LLVMGetAlignment(variable);
        if (stated != 0 || LLVMTypeIsSized(LLVMGlobalGetValueType(variable)) == 0) {
            return Math.max(stated, 1);
        }
        // The optimizer turns a block from malloc into an array of bytes, and keeps accessing it as aligned.
        return Math.max(
                LLVMPreferredAlignmentOfGlobal(layout, variable),
                LLVMIsDeclaration(variable) == 0 ? MALLOC_ALIGNMENT : 1);
    }

    private IrType read(LLVMTypeRef type) {
        if (LLVMTypeIsSized(type) == 0) {
            return new IrType(Kind.VOID, 0, 0, List.of(), NO_OFFSETS, 0, 0);
        }
        int kind = LLVMGetTypeKind(type);
        long size = LLVMABISizeOfType(layout, type);
        if (kind == LLVMStructTypeKind) {
            long[] offsets = new long[LLVMCountStructElementTypes(type)];
            List<IrType> fields = new ArrayList<>();
            for (int i = 0; i < offsets.length; i++) {
                fields.add(of(LLVMStructGetTypeAtIndex(type, i)));
                offsets[i] = LLVMOffsetOfElement(layout, type, i);
            }
            return new IrType(Kind.STRUCT, 0, size, fields, offsets, offsets.length, 0);
        }
        if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
            boolean array = kind == LLVMArrayTypeKind;
            List<IrType> element = List.of(of(LLVMGetElementType(type)));
            long count = array ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type);
            return new IrType(array ? Kind.ARRAY : Kind.VECTOR, 0, size, element, NO_OFFSETS, count, 0);
        }
        boolean ieee = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
        Kind scalar = kind == LLVMIntegerTypeKind
                ? Kind.INTEGER
                : kind == LLVMPointerTypeKind ? Kind.POINTER : ieee ? Kind.FLOAT : Kind.UNSUPPORTED;
        int space = scalar == Kind.POINTER ? LLVMGetPointerAddressSpace(type) : 0;
        return new IrType(scalar, (int) LLVMSizeOfTypeInBits(layout, type), size, List.of(), NO_OFFSETS, 0, space);
    }
}
