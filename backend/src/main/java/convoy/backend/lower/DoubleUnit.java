package convoy.backend.lower;

import convoy.backend.mir.Access;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.select.WideOperation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs operations on the double-precision unit of a 32-bit machine. A double is two words everywhere else, so operands
 * and results pass through the stack, where a 64-bit load or store joins or splits them.
 */
final class DoubleUnit {
    private final Lowering lowering;
    private final Builder build;
    private final Map<String, Optional<WideOperation>> known = new HashMap<>();
    private @Nullable Node buffer;

    DoubleUnit(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
    }

    boolean has(String operation) {
        return find(operation).isPresent();
    }

    private Optional<WideOperation> find(String operation) {
        return known.computeIfAbsent(operation, name -> WideOperation.find(lowering.machine.target, name));
    }

    /** The words of the result, or null if the machine cannot run the operation in this way. */
    Node @Nullable [] run(String name, Node[]... operands) {
        WideOperation operation = find(name).orElse(null);
        if (operation == null) {
            return null;
        }
        Access word = lowering.memory.word(Access.Origin.UNKNOWN);
        List<Node> arguments = new ArrayList<>();
        for (int i = 0; i < operands.length; i++) {
            if (operands[i].length > 1) {
                build.store(half(i, 0), operands[i][0], word);
                build.store(half(i, 1), operands[i][1], word);
            }
            arguments.add(operands[i].length > 1 ? place(i) : operands[i][0]);
        }
        if (operation.code().argumentRegisters().length > operands.length) {
            arguments.add(place(0));
        }
        int results = operation.code().resultRegisters().length;
        Node[] inRegisters = build.call(
                build.number(0), new Call(arguments.size(), results, false, false, operation.code()), arguments);
        return results > 0 ? inRegisters : new Node[] {build.load(half(0, 0), word), build.load(half(0, 1), word)};
    }

    /** Where an operand lies. The result takes the place of the first. */
    private Node place(int operand) {
        if (buffer == null) {
            int alignment = lowering.machine.names.littleEndian() ? Long.BYTES : Integer.BYTES;
            buffer = build.function.constant(Op.FRAME, 0, build.function.newSlot(2 * Long.BYTES, alignment));
        }
        return build.make(Op.ADD, buffer, (long) operand * Long.BYTES);
    }

    private Node half(int operand, int significance) {
        int index = lowering.machine.names.littleEndian() ? significance : 1 - significance;
        return build.make(Op.ADD, place(operand), (long) index * Integer.BYTES);
    }
}
