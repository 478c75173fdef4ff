package convoy.backend.lower;

import convoy.backend.mir.Node;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Applies scalar code to each lane of a vector. A scalar counts as a vector of one lane. */
final class Lanes {
    private Lanes() {}

    static int count(IrType type) {
        return type.kind() == IrType.Kind.VECTOR ? (int) type.count() : 1;
    }

    static Node[] get(Node[] words, int lanes, int index) {
        int size = words.length / lanes;
        return Arrays.copyOfRange(words, index * size, (index + 1) * size);
    }

    static Node[] map(Lowering lowering, IrType result, List<IrValue> operands, Function<List<Node[]>, Node[]> scalar) {
        List<Node[]> whole = new ArrayList<>(operands.size());
        for (IrValue operand : operands) {
            whole.add(lowering.value(operand));
        }
        if (result.kind() != IrType.Kind.VECTOR) {
            return scalar.apply(whole);
        }
        List<Node> words = new ArrayList<>();
        for (int lane = 0; lane < count(result); lane++) {
            List<Node[]> slices = new ArrayList<>();
            for (int i = 0; i < operands.size(); i++) {
                int lanes = count(operands.get(i).type());
                slices.add(get(whole.get(i), lanes, lanes == 1 ? 0 : lane));
            }
            Collections.addAll(words, scalar.apply(slices));
        }
        return words.toArray(Node[]::new);
    }
}
