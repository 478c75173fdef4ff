package convoy.backend.optimize;

import convoy.backend.analysis.Frequencies;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.SourceEdges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has a function test for its base case before it calls itself. Half of the calls in a tree end there, and each would
 * save and restore the registers that only the other half needs.
 */
public final class InlineBaseCases {
    /** The most operations that are copied to a call. */
    private static final int MAX_NODES = 6;

    private final MirFunction function;
    private final Block entry;
    private final Block exit;
    private final Node test;
    private final @Nullable SourceEdges edges;
    private final List<Node> results;
    private final List<Node> parameters;

    private InlineBaseCases(MirFunction function, Block exit) {
        this.function = function;
        this.entry = function.entry();
        this.exit = exit;
        this.edges = entry.end.sourceEdges;
        this.test = entry.end.input(0);
        this.results = Arrays.stream(exit.end.inputs).skip(1).toList();
        this.parameters =
                entry.nodes.stream().filter(node -> node.op == Op.PARAMETER).toList();
    }

    public static void run(MirFunction function) {
        Block entry = function.entry();
        if (entry.end.op != Op.BRANCH || hasEffects(entry)) {
            return;
        }
        for (Block exit : entry.successors) {
            if (exit.end.op == Op.RETURN && !hasEffects(exit)) {
                new InlineBaseCases(function, exit).guardCalls();
                return;
            }
        }
    }

    private static boolean hasEffects(Block block) {
        return block.nodes.stream()
                .anyMatch(node -> node.op == Op.CALL || node.effect().isObservable());
    }

    private void guardCalls() {
        List<Node> calls = new ArrayList<>();
        function.forEachNode(node -> {
            if (callsItself(node) && canCopyTo(node)) {
                calls.add(node);
            }
        });
        // A function that calls itself once, and not in a loop, meets its base case only once.
        if (calls.size() > 1 || (calls.size() == 1 && calls.get(0).block().frequency > entry.frequency)) {
            calls.forEach(this::guard);
            function.tidy();
            Frequencies.estimate(function, SimplifyCfg.withPreheaders(function));
        }
    }

    private boolean callsItself(Node node) {
        return node.op == Op.CALL
                && node.input(0).op == Op.SYMBOL
                && node.input(0).number == 0
                && node.input(0).detail(GlobalSymbol.class).name().equals(function.name)
                && node.detail(Call.class).resultWords() == results.size();
    }

    /** Whether the test and the results follow from the call's arguments in a few steps. */
    private boolean canCopyTo(Node call) {
        List<Node> pending = new ArrayList<>(results);
        pending.add(test);
        for (int steps = 0; !pending.isEmpty(); ) {
            Node node = onTheWayOut(pending.remove(pending.size() - 1));
            if (node.op.isArithmetic() && ++steps <= MAX_NODES) {
                pending.addAll(List.of(node.inputs));
            } else if (node.op == Op.PARAMETER
                    ? node.number >= call.detail(Call.class).fixedWords()
                    : !node.isNumber() && node.op != Op.SYMBOL) {
                return false;
            }
        }
        return true;
    }

    private Node onTheWayOut(Node node) {
        return node.op == Op.PHI ? exit.incoming(node, entry) : node.resolved();
    }

    private void guard(Node call) {
        Block before = call.block();
        int first = before.nodes.indexOf(call);
        int end = first + 1;
        while (end < before.nodes.size()
                && before.nodes.get(end).op == Op.RESULT
                && before.nodes.get(end).input(0) == call) {
            end++;
        }
        Block after = function.splitBlock(before, end);
        Block calling = function.splitBlock(before, first);
        Block skipping = function.newBlock();
        Builder build = new Builder(function);
        build.setLine(call.line);
        Cloner cloner = withArgumentsOf(call);
        before.successors.clear();
        calling.predecessors.clear();
        boolean endsIfTrue = entry.successors.get(0) == exit;
        build.in(before)
                .branch(
                        cloner.cloneExpression(test, this::onTheWayOut, build),
                        endsIfTrue ? skipping : calling,
                        endsIfTrue ? calling : skipping);
        before.probability = function.isProfiled() ? entry.chanceOf(entry.successors.get(0)) : 0.5;
        // A call that is made is counted by the callee's own test.
        before.end.sourceEdges = edges == null ? null : edges.without(endsIfTrue ? 1 : 0);
        build.in(skipping).jump(after);
        for (int i = 1; i < calling.nodes.size(); i++) {
            // Users of the result now get the phi, which needs a result of its own.
            Node result = calling.nodes.get(i);
            Node fresh = function.copy(result, new Node[] {call});
            fresh.block = calling;
            calling.nodes.set(i, fresh);
            Node direct = cloner.cloneExpression(results.get((int) result.number), this::onTheWayOut, build);
            result.replaceWith(function.newPhi(after, fresh, direct));
        }
    }

    private Cloner withArgumentsOf(Node call) {
        Cloner cloner = new Cloner(function);
        for (Node parameter : parameters) {
            if (parameter.number < call.detail(Call.class).fixedWords()) {
                cloner.map(parameter, call.input(1 + (int) parameter.number).resolved());
            }
        }
        return cloner;
    }
}
