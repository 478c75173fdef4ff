package convoy.backend.mir;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Makes one copy of some code: nodes, an expression, or a set of blocks such as a loop. Its value map says what stands
 * for each original in the copy; a value that is not in the map stands for itself.
 *
 * <p>To duplicate blocks, call {@link #cloneBlocks}, then {@link #redirect} for each edge that is to enter the copy,
 * then {@link #repairSsa}, and tidy the function. Frequencies and alias facts are copied as they are, so a pass whose
 * copies are different iterations of a loop must drop the facts that hold for one iteration only.
 */
public final class Cloner {
    private final MirFunction function;
    private final Map<Node, Node> values = new HashMap<>();
    private final Map<Block, Block> blocks = new LinkedHashMap<>();

    public Cloner(MirFunction function) {
        this.function = function;
    }

    /** Has the copy use another value in place of one, as for a phi or a parameter. */
    public void map(Node original, Node replacement) {
        values.put(original, replacement);
    }

    public Node valueOf(Node original) {
        return values.getOrDefault(original, original);
    }

    /** The copy of a block that has been cloned. */
    public Block blockOf(Block original) {
        return requireNonNull(blocks.get(original));
    }

    private Node[] inputsOf(Node original) {
        return Arrays.stream(original.inputs).map(this::valueOf).toArray(Node[]::new);
    }

    /** Appends a copy of a node, which the builder may fold or share. */
    public void cloneNode(Node original, Builder build) {
        map(original, build.rebuild(original, inputsOf(original)));
    }

    /**
     * Appends a copy of the arithmetic that gives a value, down to what is mapped or is not arithmetic.
     *
     * @param lookThrough applied to each value first, as to take a phi's input on one edge
     */
    public Node cloneExpression(Node root, UnaryOperator<Node> lookThrough, Builder build) {
        Node node = lookThrough.apply(root);
        if (node.op.isArithmetic() && !values.containsKey(node)) {
            Node[] inputs = Arrays.stream(node.inputs)
                    .map(input -> cloneExpression(input, lookThrough, build))
                    .toArray(Node[]::new);
            map(node, build.make(node.op, inputs));
        }
        return valueOf(node);
    }

    /**
     * Copies blocks node for node. Edges among them join the copies, edges out of them lead where the originals' do,
     * and nothing enters the copies yet. No block may have a label or jump to one, since a label names one place.
     */
    public void cloneBlocks(List<Block> originals) {
        if (originals.stream().anyMatch(block -> block.label != null || block.end.op == Op.JUMP_TO)) {
            throw new IllegalArgumentException("a computed jump and its targets cannot be cloned");
        }
        originals.forEach(original -> blocks.put(original, copyOf(original)));
        for (Block original : originals) {
            Block copy = blockOf(original);
            // Only now is every value mapped, those that come around a loop included.
            copy.nodes.forEach(node -> node.inputs = inputsOf(node));
            copy.end.inputs = inputsOf(copy.end);
            for (Block to : original.successors) {
                copy.successors.add(blocks.getOrDefault(to, to));
                addEdge(copy, original, to, this::valueOf);
            }
        }
    }

    private Block copyOf(Block original) {
        Block copy = function.newBlock();
        copy.probability = original.probability;
        copy.frequency = original.frequency;
        copy.trips = original.trips;
        copy.counted = original.counted;
        copy.unrolled = original.unrolled;
        copy.keepsRolled = original.keepsRolled;
        copy.remainder = original.remainder;
        copy.interleaved = original.interleaved;
        original.forEachNode(node -> {
            node.resolveInputs();
            Node twin = function.copy(node, node.op == Op.PHI ? Node.NO_INPUTS : node.inputs);
            twin.block = copy;
            twin.parallelGroups = node.parallelGroups;
            twin.sourceEdges = node.sourceEdges;
            map(node, twin);
            if (node == original.end) {
                copy.end = twin;
            } else {
                (node.op == Op.PHI ? copy.phis : copy.nodes).add(twin);
            }
        });
        return copy;
    }

    /** Makes {@code from} a predecessor of {@code to}, or of its copy, with the phi inputs of the edge from {@code like}. */
    private void addEdge(Block from, Block like, Block to, UnaryOperator<Node> translate) {
        Block target = blocks.getOrDefault(to, to);
        Map<Node, Node> inputs = new HashMap<>();
        for (int i = 0; i < to.phis.size(); i++) {
            inputs.put(target.phis.get(i), translate.apply(to.incoming(to.phis.get(i), like)));
        }
        target.addPredecessor(from, phi -> requireNonNull(inputs.get(phi)));
    }

    /** Moves the edge from a block to one that has been cloned, so that it enters the copy. */
    public void redirect(Block from, Block original) {
        from.successors.set(from.successors.indexOf(original), blockOf(original));
        addEdge(from, from, original, UnaryOperator.identity());
        original.removePredecessor(from);
    }

    /** Gives each use of a cloned value the original or the copy, whichever reaches it, and adds phis where both do. */
    public void repairSsa() {
        Map<Node, Map<Block, Node>> reaching = new HashMap<>();
        Map<Node, Node> originals = new HashMap<>();
        blocks.keySet()
                .forEach(block -> block.forEachNode(node -> {
                    originals.put(node, node);
                    originals.put(valueOf(node), node);
                }));
        Map<Node, Block> users = new LinkedHashMap<>();
        function.blocks.forEach(block -> block.forEachNode(node -> users.put(node, block)));
        users.forEach((user, block) -> {
            for (int i = 0; i < user.inputs.length; i++) {
                Node input = user.input(i).resolved();
                Node original = originals.get(input);
                Block at = user.op == Op.PHI ? block.predecessors.get(i) : block;
                if (original != null && input.block != at) {
                    user.inputs[i] = reach(original, at, reaching.computeIfAbsent(original, unused -> new HashMap<>()));
                }
            }
        });
    }

    /** The value at a block's end. Every block on the way gets a phi, and tidying removes those that are trivial. */
    private Node reach(Node original, Block block, Map<Block, Node> known) {
        if (block == original.block || block == valueOf(original).block) {
            return block == original.block ? original : valueOf(original);
        }
        Node phi = known.get(block);
        if (phi == null) {
            phi = function.newPhi(block);
            known.put(block, phi);
            phi.inputs = block.predecessors.stream()
                    .map(from -> reach(original, from, known))
                    .toArray(Node[]::new);
        }
        return phi;
    }
}
