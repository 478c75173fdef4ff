package convoy.backend.optimize;

import convoy.backend.analysis.Dominators;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Proves that a counter of a narrow type never wraps, and drops its extensions. That saves
 * operations, and makes the counter an induction variable, so that its loop can be unrolled and its addresses reduced.
 */
public final class BoundCounters {
    /** A loop with constant bounds is followed for so many trips, which covers any counter of eight bits. */
    private static final int MAX_TRIPS = 1024;

    /** The deepest test that is worked out. */
    private static final int MAX_DEPTH = 4;

    private final Word word;
    private final Loop loop;
    private final Node phi;
    private final Node start;

    /** The next value: {@code phi + step}, or an extension of that. */
    private final Node next;

    private BoundCounters(Word word, Loop loop, Node phi, Node start, Node next) {
        this.word = word;
        this.loop = loop;
        this.phi = phi;
        this.start = start;
        this.next = next;
    }

    public static void run(MirFunction function) {
        Loops loops = SimplifyCfg.withPreheaders(function);
        Dominators dominators = new Dominators(function);
        for (Loop loop : loops.innerFirst) {
            Block latch = loop.latch();
            Block preheader = loop.preheader();
            if (latch == null || preheader == null) {
                continue;
            }
            List<Block> exits = loop.blocks.stream()
                    .filter(block -> block.end.op == Op.BRANCH
                            && loop.contains(block.successors.get(0)) != loop.contains(block.successors.get(1))
                            && dominators.dominates(block, latch))
                    .toList();
            for (Node phi : loop.header.phis) {
                Node next = loop.header.incoming(phi, latch);
                Node sum = isExtension(next) ? next.input(0) : next;
                if (sum.withNumber(Op.ADD) && sum.input(0) == phi) {
                    exits.forEach(new BoundCounters(
                            function.word, loop, phi, loop.header.incoming(phi, preheader), next)::boundBy);
                }
            }
        }
        function.tidy();
    }

    private static boolean isExtension(Node node) {
        return !node.guarded
                && (node.withNumber(Op.SEXT)
                        || (node.withNumber(Op.AND) && Word.isPowerOfTwo(node.input(1).number + 1)));
    }

    private void boundBy(Block exit) {
        Node test = exit.end.input(0);
        boolean staysIfTrue = loop.contains(exit.successors.get(0));
        if (staysIfTrue && staysBelowLimit(test)) {
            next.replaceWith(next.input(0));
            return;
        }
        List<Long> values = valuesUntil(test, staysIfTrue);
        for (Block block : values.isEmpty() ? List.<Block>of() : loop.blocks) {
            for (Node node : block.nodes) {
                if (isExtension(node) && values.stream().allMatch(value -> changesNothing(node, value))) {
                    node.replaceWith(node.input(0));
                }
            }
        }
    }

    private boolean changesNothing(Node extension, long counter) {
        OptionalLong before = evaluate(extension.input(0), counter, MAX_DEPTH);
        return before.isPresent()
                && word.evaluate(extension.op, before.getAsLong(), extension.input(1).number) == before.getAsLong();
    }

    /** All values that the counter takes, if the test depends on nothing else and soon ends the loop; else none. */
    private List<Long> valuesUntil(Node test, boolean staysIfTrue) {
        List<Long> values = new ArrayList<>();
        for (long value = start.number; start.isNumber() && values.size() < MAX_TRIPS; ) {
            values.add(value);
            OptionalLong outcome = evaluate(test, value, MAX_DEPTH);
            if (outcome.isEmpty()) {
                break;
            }
            if ((outcome.getAsLong() != 0) != staysIfTrue) {
                return values;
            }
            value = evaluate(next, value, MAX_DEPTH).orElseThrow();
        }
        return List.of();
    }

    private OptionalLong evaluate(Node node, long counter, int depth) {
        if (node == phi || node.isNumber()) {
            return OptionalLong.of(node == phi ? counter : node.number);
        }
        if (depth == 0 || !node.op.isArithmetic() || node.inputs.length != 2 || node.op.isDivision() || node.guarded) {
            return OptionalLong.empty();
        }
        OptionalLong a = evaluate(node.input(0), counter, depth - 1);
        OptionalLong b = a.isEmpty() ? a : evaluate(node.input(1), counter, depth - 1);
        return b.isEmpty() ? b : OptionalLong.of(word.evaluate(node.op, a.getAsLong(), b.getAsLong()));
    }

    /** In {@code for (i = 0; i < n; i++)}, where n is as narrow as i, each i is below the largest value of its type. */
    private boolean staysBelowLimit(Node test) {
        long mask = next.input(1).number;
        return next.op == Op.AND
                && next.input(0).input(1).is(1)
                && (test.op == Op.GTU || test.op == Op.GT)
                && test.input(1) == next
                && Long.compareUnsigned(KnownBits.maximum(test.input(0), word), mask) <= 0
                && Long.compareUnsigned(KnownBits.maximum(start, word), mask) < 0;
    }
}
