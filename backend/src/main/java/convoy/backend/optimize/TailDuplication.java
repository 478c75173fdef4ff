package convoy.backend.optimize;

import convoy.backend.analysis.Dominators;
import convoy.backend.analysis.Frequencies;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tail duplication. A join ends a superblock, and nothing overlaps across it, so a busy path into a short block gets a copy
 * of that block. Where the path decides the block's branch, that is jump threading. The copies that save most cycles for
 * their size are made first, until the function has grown by its share.
 */
public final class TailDuplication {
    /** The cycles that a join costs: results go to their registers, and the next block starts with idle units. */
    private static final double JOIN_CYCLES = 2;

    /** Without a profile: the cycles that a copy must save in a call of the function, for each of its operations. */
    private static final double MIN_GAIN = 0.4;

    /** With a profile: the part of the whole run that it must save for each. */
    private static final double MIN_SHARE = 2e-5;

    /** In operations. A longer block has enough of its own to overlap. */
    private static final int MAX_SIZE = 20;

    /** The part of its size that a function may grow by, besides {@link #BASE_GROWTH} operations. */
    private static final double MAX_GROWTH = 0.3;

    private static final int BASE_GROWTH = 24;

    /** Each copy takes time in proportion to the function. This bounds copies times nodes. */
    private static final int MAX_WORK = 100_000;

    /** A block's test and jump, in operations. */
    private static final int END_SIZE = 2;

    /** A copy behind a branch draws the superblock that way, which only pays if that way is the likelier. */
    private static final double MIN_CHANCE = 0.5;

    /** A guess must be clearer. */
    private static final double MIN_GUESSED_CHANCE = 0.8;

    /** How far a condition is traced back to the phis. */
    private static final int MAX_DEPTH = 3;

    private record Edge(Block from, Block join, int size, boolean decides, double gain) {}

    private final MirFunction function;
    private final CostModel costModel;

    private TailDuplication(MirFunction function, CostModel costModel) {
        this.function = function;
        this.costModel = costModel;
    }

    public static void run(MirFunction function, Supplier<Builder> builders, CostModel costModel) {
        TailDuplication pass = new TailDuplication(function, costModel);
        double room = Math.min(BASE_GROWTH + MAX_GROWTH * function.nodeCount(), costModel.roomForALoop());
        for (int work = function.nodeCount(); work < MAX_WORK; work += function.nodeCount()) {
            Edge edge = pass.best();
            if (edge == null || edge.size > room) {
                break;
            }
            room -= edge.size;
            Cloner cloner = new Cloner(function);
            cloner.cloneBlocks(List.of(edge.join));
            cloner.redirect(edge.from, edge.join);
            cloner.repairSsa();
            function.tidy();
            if (edge.decides) {
                builders.get().rebuildAll(new Dominators(function)::dominates);
            }
            SimplifyCfg.simplify(function);
        }
    }

    private @Nullable Edge best() {
        Loops loops = new Loops(function);
        Frequencies.estimate(function, loops);
        double minChance = function.isProfiled() ? MIN_CHANCE : MIN_GUESSED_CHANCE;
        Edge best = null;
        for (Block join : function.blocks) {
            if (join.predecessors.size() < 2 || loops.of(join).header == join || !canCopy(join)) {
                continue;
            }
            int size = costModel.size(join.nodes) + END_SIZE;
            for (Block from : size > MAX_SIZE ? List.<Block>of() : join.predecessors) {
                if (from.id > join.id || from.end.op == Op.JUMP_TO) {
                    continue;
                }
                boolean decides = join.end.op == Op.BRANCH && isKnown(join.end.input(0), from, join, MAX_DEPTH);
                double chance = from.chanceOf(join);
                double saved = decides
                        ? JOIN_CYCLES + costModel.branchLatency()
                        : chance >= minChance && !followsCall(join) ? JOIN_CYCLES : 0;
                double gain = from.frequency * chance * saved / size;
                boolean pays = function.isProfiled() ? gain * function.callsPerCycle >= MIN_SHARE : gain >= MIN_GAIN;
                best = pays && (best == null || gain > best.gain) ? new Edge(from, join, size, decides, gain) : best;
            }
        }
        return best;
    }

    /** A call starts a superblock anyway. With a copy on the other path, the call would be moved out of line, behind a jump. */
    private static boolean followsCall(Block join) {
        return join.predecessors.stream().flatMap(from -> from.nodes.stream()).anyMatch(node -> node.op == Op.CALL);
    }

    private boolean canCopy(Block block) {
        return (block.end.op == Op.BRANCH || block.end.op == Op.JUMP)
                && block.label == null
                && block.nodes.stream().allMatch(node -> node.op != Op.CALL && node.op != Op.SCOPE);
    }

    /** Whether a value of the join is a number when it is reached by an edge. */
    private static boolean isKnown(Node value, Block from, Block join, int depth) {
        if (value.block != join) {
            return value.isNumber();
        }
        if (value.op == Op.PHI) {
            return join.incoming(value, from).isNumber();
        }
        return depth > 0
                && value.op.isArithmetic()
                && Arrays.stream(value.inputs).allMatch(input -> isKnown(input, from, join, depth - 1));
    }
}
