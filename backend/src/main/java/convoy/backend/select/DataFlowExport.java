package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.measure.DataFlow;
import convoy.common.measure.DataFlow.Kind;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes MIR in terms of base operations, for the search for custom ones. It needs estimated frequencies. */
public final class DataFlowExport {
    private final InstructionInfo machine;
    private final int[] uses;
    private final Map<Node, Integer> positions = new HashMap<>();
    private final List<DataFlow.Node> nodes = new ArrayList<>();

    private DataFlowExport(InstructionInfo machine, int[] uses) {
        this.machine = machine;
        this.uses = uses;
    }

    /** For a function that is about to be legalized, and is called so often. */
    public static List<DataFlow.Expansion> expansions(MirFunction function, InstructionInfo machine, long calls) {
        Map<String, Double> runs = new TreeMap<>();
        function.forEachNode(node -> {
            String lacking = lacking(node, machine);
            if (lacking != null) {
                runs.merge(lacking, calls * node.block().frequency, Double::sum);
            }
        });
        return runs.entrySet().stream()
                .map(entry -> new DataFlow.Expansion(function.name, entry.getKey(), entry.getValue()))
                .toList();
    }

    private static @Nullable String lacking(Node node, InstructionInfo machine) {
        if (!node.op.isArithmetic() || node.op == Op.SELECT || machine.has(node.op)) {
            return null;
        }
        // A constant divisor becomes a product, and any other a call, whose cycles a profile shows.
        String name = node.op == Op.SEXT
                ? machine.names.signExtension((int) node.input(1).number)
                : !node.op.isDivision()
                        ? machine.nameOf(node.op)
                        : node.input(1).isNumber() ? machine.nameOf(machine.has(Op.MUL) ? Op.MULHU : Op.MUL) : "";
        return machine.named(name) == null && OperationSet.BASE.find(name).isPresent() ? name : null;
    }

    /** For a legal function that is called so often. */
    public static List<DataFlow.Block> blocks(MirFunction function, InstructionInfo machine, long calls) {
        int[] uses = function.countUses();
        return function.blocks.stream()
                .map(block -> new DataFlowExport(machine, uses).describe(function.name, block, calls))
                .toList();
    }

    private DataFlow.Block describe(String function, Block block, long calls) {
        block.phis.forEach(this::position);
        block.nodes.forEach(this::add);
        int condition = block.end.op == Op.BRANCH ? position(block.end.input(0)) : DataFlow.NONE;
        boolean repeats = block.successors.contains(block);
        for (Node phi : repeats ? block.phis : List.<Node>of()) {
            nodes.set(position(phi), value(phi, position(block.incoming(phi, block))));
        }
        return new DataFlow.Block(function, calls * block.frequency, List.copyOf(nodes), repeats, condition);
    }

    private int position(Node node) {
        return positions.computeIfAbsent(node, unused -> {
            nodes.add(value(node, DataFlow.NONE));
            return nodes.size() - 1;
        });
    }

    private DataFlow.Node value(Node node, int carried) {
        return new DataFlow.Node(
                node.isNumber() ? Kind.NUMBER : Kind.OUTSIDE,
                "",
                node.isNumber() ? node.number : 0,
                List.of(),
                DataFlow.NONE,
                uses[node.id],
                carried);
    }

    private void add(Node node) {
        List<Integer> inputs = new ArrayList<>();
        for (int i = 0; i < node.operandCount(); i++) {
            // The base operation takes its condition last.
            inputs.add(position(node.input(node.op == Op.SELECT ? (i + 1) % 3 : i)));
        }
        int guard = node.guarded ? position(node.input(node.operandCount())) : DataFlow.NONE;
        MachineOp operation = machine.find(node);
        String name = node.op == Op.SELECT ? machine.nameOf(Op.SELECT) : operation == null ? "" : operation.name();
        positions.put(node, nodes.size());
        nodes.add(
                new DataFlow.Node(kind(node, name), name, 0, List.copyOf(inputs), guard, uses[node.id], DataFlow.NONE));
    }

    private Kind kind(Node node, String name) {
        if ((node.op == Op.LOAD || node.op == Op.STORE) && node.access().space().equals(machine.target.space(0))) {
            return node.op == Op.STORE ? Kind.STORE : node.access().isVolatile() ? Kind.VOLATILE_LOAD : Kind.LOAD;
        }
        if (node.effect().isObservable()) {
            return Kind.BARRIER;
        }
        boolean plain = node.effect() == Effect.NONE
                && !node.guarded
                && OperationSet.BASE
                        .find(name)
                        .filter(base -> base.outputs().size() == 1)
                        .equals(machine.target.operations().find(name));
        return plain && !name.isEmpty() ? Kind.ARITHMETIC : Kind.OTHER;
    }
}
