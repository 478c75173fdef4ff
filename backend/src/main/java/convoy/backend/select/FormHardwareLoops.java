package convoy.backend.select;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.optimize.SimplifyCfg;
import convoy.backend.plugin.Bank;
import convoy.common.job.CodeModel;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lets the control unit count the iterations of inner loops, which then need no test and no jump. */
public final class FormHardwareLoops {
    /** Such a loop must stay one superblock, and its length must fit the operand. */
    private static final int MAX_NODES = 120;

    private static final int LENGTH_BITS = 12;
    /** Setting the loop up costs more than two or three trips save. */
    private static final double MIN_CHANCE_OF_REPEATING = 0.7;

    private FormHardwareLoops() {}

    /** The operation that starts a loop, given its iterations and its length, or null. */
    public static @Nullable MachineOp operation(InstructionInfo machine) {
        Bank[] banks = machine.target.network().banks();
        return machine.on(
                "hwloop",
                machine.target.implementations("hwloop").stream()
                        .filter(unit -> banks[unit.inputs()[0]].width() >= Integer.SIZE
                                && banks[unit.inputs()[1]].width() >= LENGTH_BITS)
                        .toList());
    }

    /** {@code wouldOverlap} tells of a body whether software pipelining, which needs the jump, would gain more. */
    public static void run(Legalizer build, CodeModel codeModel, Predicate<List<Node>> wouldOverlap) {
        MirFunction function = build.function;
        if (operation(build.machine) == null
                || !build.machine.target.immediates().canEncode(0, Word.ones(codeModel.codeBits()))) {
            return;
        }
        for (Loop loop : SimplifyCfg.withPreheaders(function).innerFirst) {
            Block body = loop.header;
            if (loop.blocks.size() > 1
                    || body.end.op != Op.BRANCH
                    || loop.hasCall()
                    || body.nodes.size() > MAX_NODES
                    || body.chanceOf(body) < MIN_CHANCE_OF_REPEATING
                    || wouldOverlap.test(body.nodes)) {
                continue;
            }
            Block preheader = requireNonNull(loop.preheader());
            build.in(preheader);
            Node count = body.trips > 0 ? build.number(body.trips) : count(build, new Inductions(function, loop));
            if (count != null) {
                preheader.end.inputs = new Node[] {count};
                body.end.inputs[0] = build.number(0);
                body.counted = true;
            }
        }
        function.tidy();
    }

    private static @Nullable Node count(Legalizer build, Inductions inductions) {
        Inductions.Exit exit = inductions.latchExit();
        long step = exit != null && exit.step().isConstant() ? exit.step().constant() : 0;
        if (exit == null || !Word.isPowerOfTwo(Math.abs(step)) || build.word.bits() > Integer.SIZE) {
            return null;
        }
        Node distance = inductions
                .initial(exit.difference())
                .times(-Long.signum(step), build.word)
                .build(build);
        return build.make(Op.ADD, build.make(Op.SHRU, distance, Long.numberOfTrailingZeros(step)), 1);
    }
}
