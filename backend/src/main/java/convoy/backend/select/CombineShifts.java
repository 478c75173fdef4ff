package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Saves an operation in the two commonest uses of a field of bits: as an index into a table, and as a flag. */
public final class CombineShifts {
    private final InstructionInfo machine;
    private final Builder build;
    private final int[] uses;

    /** By node id, how many of its uses are as a guard. */
    private final int[] tests;

    private CombineShifts(MirFunction function, InstructionInfo machine) {
        this.machine = machine;
        build = new Builder(function);
        uses = function.countUses();
        tests = new int[uses.length];
        function.forEachNode(node -> {
            if (node.guarded || node.op == Op.BRANCH || node.op == Op.SELECT) {
                tests[node.input(node.guarded ? node.inputs.length - 1 : 0).id]++;
            }
        });
    }

    public static void run(MirFunction function, InstructionInfo machine, Branches branches) {
        if (!machine.has(Op.SHRU) || !machine.has(Op.AND)) {
            return;
        }
        boolean testsByShift = branches.useGuardRegisters()
                && machine.hasGuardedMoves()
                && machine.of(Op.SHRU).latency() <= machine.of(Op.AND).latency();
        CombineShifts pass = new CombineShifts(function, machine);
        for (Block block : function.blocks) {
            List<Node> old = block.nodes;
            block.nodes = new ArrayList<>(old.size());
            pass.build.in(block);
            for (Node node : old) {
                pass.build.setLine(node.line);
                Node shorter = node.withNumber(Op.SHL) ? pass.index(node) : testsByShift ? pass.flag(node) : null;
                if (shorter == null) {
                    block.nodes.add(node);
                } else {
                    node.replaceWith(shorter);
                }
            }
        }
        function.tidy();
    }

    /** {@code (x >> 8 & 255) << 2} is {@code x >> 6 & 1020}, unless the machine scales an index as it adds it. */
    private @Nullable Node index(Node shift) {
        long scale = shift.input(1).number;
        Node masked = shift.input(0);
        if (!masked.withNumber(Op.AND)
                || !isPrivate(masked)
                || !masked.input(0).withNumber(Op.SHRU)
                || !isPrivate(masked.input(0))
                || masked.input(0).input(1).number < scale
                || machine.named(machine.names.word("shl" + scale + "add")) != null) {
            return null;
        }
        Node field = masked.input(0);
        Node shifted = build.make(Op.SHRU, field.input(0).resolved(), field.input(1).number - scale);
        return build.make(Op.AND, shifted, masked.input(1).number << scale);
    }

    /** A guard looks at the lowest bit alone, so {@code (x & 1 << k) == 0} needs only the shift {@code x >> k}. */
    private @Nullable Node flag(Node test) {
        if (test.op != Op.EQ
                || !test.input(1).is(0)
                || test.input(0).op != Op.AND
                || !isPrivate(test.input(0))
                || tests[test.id] < uses[test.id]) {
            return null;
        }
        for (int i = 0; i < 2; i++) {
            Node bit = test.input(0).input(i);
            long mask = build.word.unsigned(bit.number);
            Node position = bit.isNumber() && Word.isPowerOfTwo(mask)
                    ? build.number(Long.numberOfTrailingZeros(mask))
                    : bit.op == Op.SHL && bit.input(0).is(1) ? bit.input(1).resolved() : null;
            if (position != null) {
                Node shifted = build.make(Op.SHRU, test.input(0).input(1 - i).resolved(), position);
                return build.not(build.make(Op.AND, shifted, 1));
            }
        }
        return null;
    }

    private boolean isPrivate(Node node) {
        return uses[node.id] == 1 && !node.guarded;
    }
}
