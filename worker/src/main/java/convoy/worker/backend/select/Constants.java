package convoy.worker.backend.select;

import static java.util.Objects.requireNonNull;

import convoy.common.job.SizeClass;
import convoy.worker.backend.analysis.Loop;
import convoy.worker.backend.analysis.Loops;
import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Builder;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.mir.Symbol;
import convoy.worker.backend.mir.Word;
import convoy.worker.backend.optimize.ControlFlow;
import convoy.worker.backend.plugin.Immediates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes expensive constants cheaper: steps from one offset to the next, and offers those in loops a register. */
public final class Constants {
    /** What a constant that has to be built from pieces costs, in moves. */
    private static final int BUILT_COST = 8;

    private final Graph graph;
    private final Repertoire machine;
    private final SizeClass sizeClass;

    public Constants(Graph graph, Repertoire machine, SizeClass sizeClass) {
        this.graph = graph;
        this.machine = machine;
        this.sizeClass = sizeClass;
    }

    /** Computes {@code base + large} from an earlier {@code base + nearly as large}. */
    public void chainOffsets() {
        for (Block block : graph.blocks) {
            Map<List<Object>, Node[]> latest = new HashMap<>();
            for (Node node : block.nodes) {
                if (node.op != Op.ADD
                        || !(node.input(1).isNumber() || node.input(1).op == Op.SYMBOL)
                        || node.input(0).block == null) {
                    continue;
                }
                Node offset = node.input(1);
                Node[] before = latest.put(
                        List.of(node.input(0), Objects.requireNonNullElse(offset.detail(), Op.CONST)),
                        new Node[] {node, offset});
                if (before != null
                        && cost(node, offset) > 0
                        && cost(node, graph.number(Math.abs(offset.number - before[1].number))) == 0) {
                    node.inputs = new Node[] {before[0], graph.number(offset.number - before[1].number)};
                }
            }
        }
        graph.tidy();
    }

    public void holdInLoops() {
        Loops loops = ControlFlow.withPreheaders(graph);
        for (Loop loop : loops.innerFirst) {
            Builder build = new Builder(graph).in(requireNonNull(loop.preheader()));
            Map<Node, Node> held = new HashMap<>();
            for (Block block : loop.blocks) {
                for (Node node : loops.of(block) == loop ? block.nodes : List.<Node>of()) {
                    for (int i = 0;
                            i < node.inputs.length
                                    && (node.op.isArithmetic() || node.op == Op.MACHINE || node.access != null);
                            i++) {
                        Node input = node.input(i);
                        int cost = input.isNumber() || input.op == Op.SYMBOL ? cost(node, input) : 0;
                        if (cost > 0) {
                            node.inputs[i] = held.computeIfAbsent(
                                    input, unused -> build.append(graph.node(Op.HOLD, cost, null, input)));
                        }
                    }
                }
            }
        }
        graph.tidy();
    }

    /** The moves that a constant costs a node beyond the one that a register would. */
    private int cost(Node user, Node constant) {
        Immediates immediates = machine.target.immediates();
        long most = constant.isNumber()
                ? constant.number
                : Word.ones(constant.detail(Symbol.class).isCode() ? sizeClass.codeBits() : sizeClass.dataBits());
        long least = constant.isNumber() ? most : 0;
        long buses = immediates.shortBuses(least, most);
        if (user.op == Op.ADD && constant.isNumber() && machine.has(Op.SUB)) {
            buses |= immediates.shortBuses(-most, -most);
        }
        long ports = user.op == Op.SELECT ? -1 : 0;
        for (MachineOp.Choice choice : user.op == Op.SELECT
                ? List.<MachineOp.Choice>of()
                : machine.of(user).choices()) {
            for (int i = 0; i < choice.order().length; i++) {
                ports |= user.input(choice.order()[i]).op.isConstant()
                        ? machine.target
                                .network()
                                .banks()[choice.implementation().inputs()[i]]
                                .writeBuses()
                        : 0;
            }
        }
        if (buses != 0) {
            return (buses & ports) != 0 ? 0 : 1;
        }
        for (Immediates.LongForm form : immediates.longForms()) {
            if (form.range().covers(least, most, graph.word.bits())) {
                return Math.max(1, Math.min(Long.bitCount(form.buses()), 3));
            }
        }
        return BUILT_COST;
    }
}
