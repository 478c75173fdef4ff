package convoy.backend.select;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.optimize.SimplifyCfg;
import convoy.backend.plugin.Immediates;
import convoy.common.job.CodeModel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;

/** Makes expensive constants cheaper: steps from one offset to the next, and offers those in loops a register. */
public final class CheapenConstants {
    /** What a constant that has to be built from pieces costs, in moves. */
    private static final int BUILT_COST = 8;

    /** However many buses a long immediate takes, it costs no more than a load would. */
    private static final int MAX_IMMEDIATE_COST = 3;

    /** Outside loops, a constant must be used so often in a call to repay its copy to a register, and perhaps a save. */
    private static final double MIN_USES = 5;

    private final MirFunction function;
    private final InstructionInfo machine;
    private final CodeModel codeModel;

    public CheapenConstants(MirFunction function, InstructionInfo machine, CodeModel codeModel) {
        this.function = function;
        this.machine = machine;
        this.codeModel = codeModel;
    }

    /** Computes {@code base + large} from an earlier {@code base + nearly as large}. */
    public void chainOffsets() {
        for (Block block : function.blocks) {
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
                        && cost(node, function.number(Math.abs(offset.number - before[1].number))) == 0) {
                    node.inputs = new Node[] {before[0], function.number(offset.number - before[1].number)};
                }
            }
        }
        function.tidy();
    }

    /** Offers a register to each expensive constant of a loop, and to those that the rest of the function uses often. */
    public void hold() {
        Loops loops = SimplifyCfg.withPreheaders(function);
        for (Loop loop : loops.innerFirst) {
            holdIn(loop, loops, requireNonNull(loop.preheader()), constant -> true);
        }
        Map<Node, Double> uses = new HashMap<>();
        forEachCostlyUse(
                loops.root, loops, (node, index) -> uses.merge(node.input(index), node.block().frequency, Double::sum));
        holdIn(loops.root, loops, function.entry(), constant -> uses.getOrDefault(constant, 0.0) >= MIN_USES);
        function.tidy();
    }

    private void holdIn(Loop loop, Loops loops, Block preheader, Predicate<Node> wanted) {
        Map<Node, Node> held = new LinkedHashMap<>();
        forEachCostlyUse(loop, loops, (node, index) -> {
            Node constant = node.input(index);
            if (wanted.test(constant) && node.block != preheader) {
                int cost = cost(node, constant);
                node.inputs[index] =
                        held.computeIfAbsent(constant, unused -> function.node(Op.HOLD, cost, null, constant));
            }
        });
        held.values().forEach(new Builder(function).in(preheader)::append);
    }

    private void forEachCostlyUse(Loop loop, Loops loops, ObjIntConsumer<Node> use) {
        for (Block block : loop.blocks) {
            for (Node node : loops.of(block) == loop ? block.nodes : List.<Node>of()) {
                boolean computes = node.op.isArithmetic() || node.op == Op.MACHINE || node.access != null;
                for (int i = 0; computes && i < node.inputs.length; i++) {
                    Node input = node.input(i);
                    if ((input.isNumber() || input.op == Op.SYMBOL) && cost(node, input) > 0) {
                        use.accept(node, i);
                    }
                }
            }
        }
    }

    /** The moves that a constant costs a node beyond the one that a register would. */
    private int cost(Node user, Node constant) {
        Immediates immediates = machine.target.immediates();
        long most = constant.isNumber()
                ? constant.number
                : Word.ones(constant.detail(GlobalSymbol.class).isCode() ? codeModel.codeBits() : codeModel.dataBits());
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
            if (form.range().covers(least, most, function.word.bits())) {
                return Math.max(1, Math.min(Long.bitCount(form.buses()), MAX_IMMEDIATE_COST));
            }
        }
        return BUILT_COST;
    }
}
