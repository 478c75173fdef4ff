package convoy.backend.lower;

import convoy.backend.mir.Node;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Converts between an {@code asm} statement's values and the one word that each has in a register or port. */
final class AssemblyOperands {
    private final Lowering lowering;
    private final IrType result;

    AssemblyOperands(Lowering lowering, IrType result) {
        this.lowering = lowering;
        this.result = result;
    }

    List<IrType> outputTypes() {
        return switch (result.kind()) {
            case VOID -> List.of();
            case STRUCT -> result.members();
            default -> List.of(result);
        };
    }

    /** Whether a value passes in one register. The lanes of a vector lie in it as they do in memory. */
    boolean fitsRegister(IrType type) {
        return type.kind() == IrType.Kind.VECTOR
                ? type.count() * type.lane().bits() <= lowering.function.word.bits()
                : lowering.words(type) == 1;
    }

    private static IrType packed(IrType vector) {
        int bits = (int) vector.count() * vector.lane().bits();
        return new IrType(IrType.Kind.INTEGER, bits, vector.size(), List.of(), new long[0], 0, 0);
    }

    Node word(IrValue operand, boolean signed) {
        IrType type = operand.type();
        if (type.kind() != IrType.Kind.VECTOR) {
            return lowering.extendedWord(operand, signed);
        }
        Node[] whole = new Expressions(lowering).bitCast(lowering.value(operand), type, packed(type));
        return lowering.build.extend(whole[0], packed(type).bits(), false);
    }

    /** The statement's value, given a word for each output. */
    Node[] unpacked(Node[] words) {
        List<Node> value = new ArrayList<>();
        for (int i = 0; i < words.length; i++) {
            IrType type = outputTypes().get(i);
            Node[] word = {words[i]};
            Collections.addAll(
                    value,
                    type.kind() == IrType.Kind.VECTOR
                            ? new Expressions(lowering).bitCast(word, packed(type), type)
                            : word);
        }
        return value.toArray(Node[]::new);
    }
}
