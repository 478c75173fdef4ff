package convoy.backend.analysis;

import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.Label;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks what every pass may assume of a function and must leave true. Each stage relies on those before it, so the
 * first that finds a fault is the last to run: edges, then single definitions, then operands, then dominance.
 */
public final class MirVerifier {
    /** Without a node, the fault is the block's own. */
    public record Fault(Block block, @Nullable Node node, String problem) {}

    private final MirFunction function;
    private final List<Fault> faults = new ArrayList<>();

    /** Each node's place in the order of the code. */
    private final Map<Node, Integer> positions = new HashMap<>();

    private MirVerifier(MirFunction function) {
        this.function = function;
    }

    /** The faults that are such on any machine. */
    public static List<Fault> check(MirFunction function) {
        MirVerifier verifier = new MirVerifier(function);
        for (Runnable stage : List.<Runnable>of(
                verifier::checkEdges,
                verifier::checkDefinitions,
                () -> function.forEachNode(verifier::checkOperands),
                verifier::checkDominance)) {
            if (verifier.faults.isEmpty()) {
                stage.run();
            }
        }
        return verifier.faults;
    }

    /** Also checks that the machine can run every node, as it must after instruction selection. */
    public static List<Fault> checkLegal(MirFunction function, InstructionInfo machine, boolean mayBranch) {
        List<Fault> faults = check(function);
        if (!faults.isEmpty()) {
            return faults;
        }
        MirVerifier verifier = new MirVerifier(function);
        function.forEachNode(node -> verifier.checkLegality(node, machine, mayBranch));
        return verifier.faults;
    }

    private void require(boolean holds, Block block, @Nullable Node node, String problem) {
        if (!holds) {
            faults.add(new Fault(block, node, problem));
        }
    }

    private void require(boolean holds, Node node, String problem) {
        require(holds, node.block(), node, problem);
    }

    private void checkEdges() {
        Set<Block> all = new HashSet<>(function.blocks);
        Set<Label> labels = new HashSet<>();
        for (int i = 0; i < function.blocks.size(); i++) {
            Block block = function.blocks.get(i);
            require(block.id == i, block, null, "its id is not its position");
            require(
                    i == 0
                            ? block.predecessors.isEmpty()
                            : block.predecessors.stream().anyMatch(from -> from.id < block.id),
                    block,
                    null,
                    i == 0 ? "the entry has a predecessor" : "it is unreachable, or not in reverse postorder");
            for (Block to : block.successors) {
                require(
                        all.contains(to) && Collections.frequency(to.predecessors, block) == 1,
                        block,
                        null,
                        "a successor does not list it once as a predecessor");
                require(
                        (block.end.op == Op.JUMP_TO) == (to.label != null),
                        block,
                        null,
                        "computed jumps, and only they, lead to blocks with labels");
            }
            for (Block from : block.predecessors) {
                require(
                        all.contains(from) && Collections.frequency(from.successors, block) == 1,
                        block,
                        null,
                        "a predecessor does not list it once as a successor");
            }
            int successors = block.successors.size();
            require(
                    switch (block.end.op) {
                        case JUMP -> successors == 1;
                        case BRANCH -> successors == 2;
                        case JUMP_TO -> successors > 0;
                        default -> successors == 0;
                    },
                    block,
                    block.end,
                    "it has the wrong number of successors");
            require(
                    block.label == null
                            || (labels.add(block.label) && block.phis.isEmpty() && block.predecessors.size() == 1),
                    block,
                    null,
                    "a label belongs to one block, which has one predecessor and no phis");
            require(
                    block.probability <= 1 && block.frequency >= 0 && Double.isFinite(block.frequency),
                    block,
                    null,
                    "its probability or frequency is out of range");
        }
    }

    private void checkDefinitions() {
        Set<Integer> ids = new HashSet<>();
        for (Block block : function.blocks) {
            block.forEachNode(node -> {
                require(positions.putIfAbsent(node, positions.size()) == null, block, node, "it is defined twice");
                require(node.block == block, block, node, "it names another block as its own");
                require(node.id < function.nodeCount() && ids.add(node.id), block, node, "its id is not unique");
                require(node.resolved() == node, block, node, "it has been replaced, and is still there");
            });
            block.phis.forEach(phi -> require(phi.op == Op.PHI, block, phi, "it stands among the phis"));
            block.nodes.forEach(node -> require(
                    node.op != Op.PHI && !node.op.isConstant() && !node.op.isTerminator(),
                    block,
                    node,
                    "a phi, constant or terminator stands in the middle of a block"));
            require(block.end.op.isTerminator(), block, block.end, "the block does not end with a terminator");
        }
    }

    private void checkOperands(Node node) {
        Block block = node.block();
        int count = node.operandCount();
        boolean counted =
                switch (node.op) {
                    case PHI -> count == block.predecessors.size();
                    case MACHINE ->
                        count == node.detail(MachineOp.class).choices().get(0).order().length;
                    // The jump into a hardware loop gives the number of iterations.
                    case JUMP -> count == 0 || block.successors.get(0).counted;
                    default -> true;
                };
        if (!counted || !node.op.takes(count)) {
            require(false, node, "it has the wrong number of operands");
            return;
        }
        for (int i = 0; i < node.inputs.length; i++) {
            Node input = node.input(i);
            if (!input.op.isConstant() && !positions.containsKey(input)) {
                require(false, node, "it uses a value that is not in the function");
            } else if (node.op == Op.RESULT && i == 0) {
                require(node.number >= 0 && node.number < results(input), node, "its operand has no such result");
            } else {
                require(isValue(input), node, "it uses a node that gives no single value");
            }
        }
        boolean accessing = node.op == Op.LOAD || node.op == Op.STORE;
        require(
                node.op == Op.MACHINE || accessing == (node.access != null),
                node,
                "loads and stores, and only they, describe an access");
        require(
                !node.guarded || accessing || node.op == Op.MACHINE || node.op.isArithmetic(),
                node,
                "it cannot have a guard");
        require(node.op != Op.SEXT || node.input(1).isNumber(), node, "its width is not a number");
        require(node.op != Op.HOLD || node.input(0).op.isConstant(), node, "what it holds is not a constant");
        require(
                block.id == 0 || (node.op != Op.PARAMETER && node.op != Op.RETURN_ADDRESS && node.op != Op.ENTRY_STACK),
                node,
                "it belongs in the entry block");
    }

    private static int results(Node producer) {
        return switch (producer.op) {
            case CALL -> producer.detail(Call.class).resultWords();
            case MACHINE -> producer.detail(MachineOp.class).outputs();
            default -> 0;
        };
    }

    private static boolean isValue(Node node) {
        return switch (node.op) {
            case MACHINE -> results(node) == 1;
            case STORE, CALL, SCOPE, SET_STACK, SAVE_CONTEXT -> false;
            default -> !node.op.isTerminator();
        };
    }

    private void checkDominance() {
        Dominators dominators = new Dominators(function);
        function.forEachNode(node -> {
            for (int i = 0; i < node.inputs.length; i++) {
                Node input = node.input(i);
                // A phi reads its input at the end of the predecessor.
                Node use = node.op == Op.PHI ? node.block().predecessors.get(i).end : node;
                require(
                        input.op.isConstant()
                                || (dominators.dominates(input.block(), use.block())
                                        && positions.getOrDefault(input, 0) < positions.getOrDefault(use, 0)),
                        node,
                        "the definition of an operand does not dominate it");
            }
        });
    }

    private void checkLegality(Node node, InstructionInfo machine, boolean mayBranch) {
        if (node.op == Op.SELECT) {
            require(machine.hasGuardedMoves(), node, "the machine has no guarded moves to select with");
        } else if (node.op == Op.BRANCH) {
            require(mayBranch || node.block().counted, node, "the machine cannot branch");
        } else if (node.op.isArithmetic() || node.access != null || node.op == Op.MACHINE) {
            MachineOp operation = machine.find(node);
            require(operation != null, node, "the machine has no such operation");
            require(
                    operation == null
                            || !node.guarded
                            || machine.target.canGuard(operation.implementations(), node.guardInverted),
                    node,
                    "the machine cannot guard it");
        }
    }
}
