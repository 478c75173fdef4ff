package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as linear functions of a loop's counters and of what does not change in it. */
public final class Inductions {
    /** Enough for an element of an array of several dimensions, and keeps the sums of long expressions small. */
    private static final int MAX_TERMS = 6;

    /** The loop ends after the iteration in which {@code difference}, which grows by {@code step}, is zero. */
    public record Exit(Block block, Linear difference, Linear step) {}

    private final MirFunction function;
    private final Loop loop;
    private final @Nullable Block latch;
    private final Map<Node, Linear> forms = new HashMap<>();

    /** What each counter, a phi of the header, gains in one iteration. */
    private final Map<Node, Linear> steps = new LinkedHashMap<>();

    public Inductions(MirFunction function, Loop loop) {
        this.function = function;
        this.loop = loop;
        this.latch = loop.header.predecessors.size() == 2 ? loop.latch() : null;
        if (latch != null) {
            for (Node phi : loop.header.phis) {
                Linear step = form(loop.header.incoming(phi, latch)).plus(Linear.of(phi), -1, function.word);
                if (step.filter(loop::defines).isConstant()) {
                    steps.put(phi, step);
                }
            }
        }
    }

    public boolean isCounter(Node node) {
        return steps.containsKey(node);
    }

    /** A node as a sum. Sums from outside the loop are opened up only to find a constant offset. */
    public Linear form(Node node) {
        Linear form = forms.get(node);
        if (form == null) {
            form = derive(node);
            form = form.terms().size() > MAX_TERMS ? Linear.of(node) : form;
            forms.put(node, form);
        }
        return form;
    }

    private Linear derive(Node node) {
        Word word = function.word;
        if (node.op.isConstant()) {
            return node.isNumber()
                    ? Linear.of(node.number)
                    : Linear.of(function.constant(node.op, 0, node.detail())).plus(Linear.of(node.number), 1, word);
        }
        if (node.op == Op.HOLD) {
            return form(node.input(0));
        }
        if (node.guarded || !node.op.isArithmetic() || (!loop.defines(node) && !node.withNumber(Op.ADD))) {
            return Linear.of(node);
        }
        Node a = node.input(0);
        Node b = node.input(node.inputs.length - 1);
        if (node.op == Op.ADD || node.op == Op.SUB || (node.op == Op.OR && word.unsigned(~a.zeros & ~b.zeros) == 0)) {
            return form(a).plus(form(b), node.op == Op.SUB ? -1 : 1, word);
        }
        if (node.op == Op.XOR && b.is(-1)) {
            return Linear.of(-1).plus(form(a), -1, word);
        }
        if (node.withNumber(Op.SHL) || node.withNumber(Op.MUL)) {
            return form(a).times(node.op == Op.SHL ? 1L << b.number : b.number, word);
        }
        return Linear.of(node);
    }

    /** What a sum gains in each iteration, or null if that is not the same every time. */
    public @Nullable Linear stepOf(Linear form) {
        Linear sum = Linear.of(0);
        for (Linear.Term term : form.terms()) {
            Linear step = steps.get(term.node());
            if (step == null && loop.defines(term.node())) {
                return null;
            }
            sum = step == null ? sum : sum.plus(step, term.coefficient(), function.word);
        }
        return sum;
    }

    /** The value of a sum of counters and invariants in the first iteration. */
    public Linear initial(Linear form) {
        Linear sum = Linear.of(form.constant());
        for (Linear.Term term : form.terms()) {
            Node node = term.node();
            Linear first =
                    isCounter(node) ? form(node.input(1 - loop.header.predecessors.indexOf(latch))) : Linear.of(node);
            sum = sum.plus(first, term.coefficient(), function.word);
        }
        return sum;
    }

    /** The test at the latch, if it compares a counter for equality and leaves when they are equal. */
    public @Nullable Exit latchExit() {
        if (latch == null
                || latch.end.op != Op.BRANCH
                || latch.end.input(0).op != Op.EQ
                || loop.contains(latch.successors.get(0))) {
            return null;
        }
        Node test = latch.end.input(0);
        Linear difference = form(test.input(0)).plus(form(test.input(1)), -1, function.word);
        Linear step = stepOf(difference);
        return step == null || (step.isConstant() && step.constant() == 0) ? null : new Exit(latch, difference, step);
    }

    /** How far the difference of an exit with a constant step has to go, in the step's direction, after the first iteration. */
    public Linear distanceTo(Exit exit) {
        return initial(exit.difference).times(exit.step.constant() > 0 ? -1 : 1, function.word);
    }

    /** How many iterations the test at the latch allows, or 0 if that is not a known number. */
    public long constantTrips() {
        if (latch == null || latch.end.op != Op.BRANCH) {
            return 0;
        }
        Exit exit = latchExit();
        if (exit != null) {
            Linear start = initial(exit.difference);
            boolean known =
                    start.isConstant() && exit.step.isConstant() && start.constant() % exit.step.constant() == 0;
            return known ? Math.max(0, 1 - start.constant() / exit.step.constant()) : 0;
        }
        Node test = latch.end.input(0);
        boolean ordered = (test.op == Op.GT || test.op == Op.GTU)
                && loop.contains(latch.successors.get(0)) != loop.contains(latch.successors.get(1));
        return ordered ? orderedTrips(test, loop.contains(latch.successors.get(0))) : 0;
    }

    private long orderedTrips(Node test, boolean staysIfTrue) {
        long[] starts = new long[2];
        long[] gains = new long[2];
        for (int i = 0; i < 2; i++) {
            Linear step = stepOf(form(test.input(i)));
            Linear start = step == null ? null : initial(form(test.input(i)));
            if (step == null
                    || start == null
                    || !step.isConstant()
                    || !start.isConstant()
                    || step.constant() != (short) step.constant()) {
                return 0;
            }
            starts[i] = start.constant();
            gains[i] = step.constant();
        }
        // The loop runs while this margin is positive.
        long margin = staysIfTrue ? starts[0] - starts[1] : starts[1] - starts[0] + 1;
        long loss = staysIfTrue ? gains[1] - gains[0] : gains[0] - gains[1];
        long repeats = margin <= 0 || loss <= 0 ? 0 : (margin + loss - 1) / loss;
        long least = test.op == Op.GT ? Integer.MIN_VALUE : 0;
        for (int i = 0; i < 2; i++) {
            long end = starts[i] + repeats * gains[i];
            if (loss <= 0 || Math.min(starts[i], end) < least || Math.max(starts[i], end) > Integer.MAX_VALUE) {
                return 0;
            }
        }
        return repeats + 1;
    }
}
