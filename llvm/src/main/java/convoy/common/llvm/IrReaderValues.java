package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Copies constants, and remembers the copy of every value. */
abstract class IrReaderValues {
    final IrReaderTypes types;
    final LLVMContextRef context;
    private final Map<Long, IrValue> known = new HashMap<>();

    IrReaderValues(LLVMModuleRef module, IrReaderTypes types) {
        this.types = types;
        this.context = LLVMGetModuleContext(module);
    }

    /** Defines an instruction or a constant expression. */
    abstract void defineOperation(IrValue value, LLVMValueRef source, int opcode);

    /** The copy of a value. That of an instruction or parameter is defined when its function is read. */
    final IrValue value(LLVMValueRef source) {
        IrValue value = known.get(source.address());
        if (value == null) {
            value = new IrValue(types.of(LLVMTypeOf(source)));
            known.put(source.address(), value);
            int kind = LLVMGetValueKind(source);
            if (kind != LLVMInstructionValueKind && kind != LLVMArgumentValueKind) {
                defineConstant(value, source, kind);
            }
        }
        return value;
    }

    private void defineConstant(IrValue value, LLVMValueRef source, int kind) {
        IrType type = value.type();
        if (kind == LLVMConstantIntValueKind && type.isScalar()) {
            value.define(IrOpcode.NUMBER, List.of(), new IrDetail.Bits(integer(source, type.bits())));
        } else if (kind == LLVMConstantFPValueKind && type.isScalar()) {
            LLVMValueRef bits = LLVMConstBitCast(source, LLVMIntTypeInContext(context, type.bits()));
            value.define(IrOpcode.NUMBER, List.of(), new IrDetail.Bits(integer(bits, type.bits())));
        } else if (kind == LLVMFunctionValueKind
                || kind == LLVMGlobalVariableValueKind
                || kind == LLVMGlobalAliasValueKind) {
            value.define(IrOpcode.GLOBAL, List.of(), global(source, kind));
        } else if (kind == LLVMConstantExprValueKind) {
            defineOperation(value, source, LLVMGetConstOpcode(source));
        } else if (kind == LLVMBlockAddressValueKind) {
            value.define(IrOpcode.LABEL, List.of(), label(source));
        } else if (kind == LLVMConstantAggregateZeroValueKind
                || kind == LLVMConstantPointerNullValueKind
                || kind == LLVMUndefValueValueKind
                || kind == LLVMPoisonValueValueKind
                || kind == LLVMMetadataAsValueValueKind) {
            value.define(IrOpcode.ZERO, List.of(), null);
        } else if (kind == LLVMConstantDataArrayValueKind && LLVMIsConstantString(source) != 0) {
            value.define(IrOpcode.BYTES, List.of(), new IrDetail.Bytes(bytes(size -> LLVMGetAsString(source, size))));
        } else if (!type.members().isEmpty()) {
            List<IrValue> elements = new ArrayList<>();
            for (int i = 0; i < type.count(); i++) {
                elements.add(value(LLVMGetAggregateElement(source, i)));
            }
            value.define(IrOpcode.AGGREGATE, elements, null);
        } else {
            defineUnsupported(value, source);
        }
    }

    static void defineUnsupported(IrValue value, LLVMValueRef source) {
        value.define(
                IrOpcode.UNSUPPORTED,
                List.of(),
                new IrDetail.Unsupported(printed(source).strip()));
    }

    private IrDetail.Global global(LLVMValueRef source, int kind) {
        boolean variable = kind == LLVMGlobalVariableValueKind;
        LLVMTypeRef type = LLVMGlobalGetValueType(source);
        return new IrDetail.Global(
                name(source),
                LLVMGetTypeKind(type) == LLVMFunctionTypeKind,
                kind == LLVMGlobalAliasValueKind,
                variable && LLVMIsGlobalConstant(source) != 0,
                LLVMGetLinkage(source) == LLVMExternalWeakLinkage,
                types.of(type).size(),
                variable ? types.alignmentOfGlobal(source) : 1);
    }

    private static IrDetail.Label label(LLVMValueRef source) {
        LLVMValueRef function = LLVMGetBlockAddressFunction(source);
        long wanted = LLVMGetBlockAddressBasicBlock(source).address();
        int index = 0;
        for (var block = LLVMGetFirstBasicBlock(function); block.address() != wanted; index++) {
            block = LLVMGetNextBasicBlock(block);
        }
        return new IrDetail.Label(name(function), index);
    }

    private static BigInteger integer(LLVMValueRef constant, int bits) {
        // The C API reads no integer wider than 64 bits, except by printing it.
        BigInteger signed = bits <= Long.SIZE
                ? BigInteger.valueOf(LLVMConstIntGetSExtValue(constant))
                : new BigInteger(printed(constant).replaceFirst(".* ", ""));
        return signed.signum() < 0 ? signed.add(BigInteger.ONE.shiftLeft(bits)) : signed;
    }

    private static String printed(LLVMValueRef value) {
        BytePointer text = LLVMPrintValueToString(value);
        String result = text.getString(StandardCharsets.UTF_8);
        LLVMDisposeMessage(text);
        return result;
    }

    /** A global's symbol. A leading \1 only tells LLVM not to decorate the name. */
    static String name(LLVMValueRef global) {
        String name = text(length -> LLVMGetValueName2(global, length));
        return name.startsWith("\1") ? name.substring(1) : name;
    }

    static String text(Function<SizeTPointer, BytePointer> getter) {
        return new String(bytes(getter), StandardCharsets.UTF_8);
    }

    private static byte[] bytes(Function<SizeTPointer, BytePointer> getter) {
        try (SizeTPointer length = new SizeTPointer(1)) {
            BytePointer start = getter.apply(length);
            byte[] result = new byte[(int) length.get()];
            if (result.length > 0) {
                start.get(result);
            }
            return result;
        }
    }
}
