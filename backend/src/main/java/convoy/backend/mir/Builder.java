package convoy.backend.mir;

import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Appends nodes to a block, folding constants, simplifying, and reusing equal nodes. */
public class Builder {
    private record Key(Op op, long number, @Nullable Object detail, List<Node> inputs) {
        // Written out because the generated methods are slow until the JVM has warmed up.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && op == key.op
                    && number == key.number
                    && detail == key.detail
                    && inputs.equals(key.inputs);
        }

        @Override
        public int hashCode() {
            int hash = op.hashCode() * 31 + (int) number;
            for (Node input : inputs) {
                hash = hash * 1021 + input.id;
            }
            return hash;
        }
    }

    public final MirFunction function;
    public final Word word;
    private final Identities identities = new Identities(this);
    private final Map<Key, Node> existing = new HashMap<>();
    private BiPredicate<Block, Block> dominates = (a, b) -> a == b;
    private Block block;
    private Move.@Nullable SourceLine line;

    public Builder(MirFunction function) {
        this.function = function;
        this.word = function.word;
        this.block = function.entry();
    }

    public final Block block() {
        return block;
    }

    public final Builder in(Block newBlock) {
        block = newBlock;
        return this;
    }

    public final void setLine(Move.@Nullable SourceLine newLine) {
        line = newLine;
    }

    /** Builds every node of the function anew, so that all simplifications apply, and shares equal nodes across blocks. */
    public final void rebuildAll(BiPredicate<Block, Block> dominance) {
        dominates = dominance;
        for (Block each : function.blocks) {
            block = each;
            List<Node> old = each.nodes;
            each.nodes = new ArrayList<>(old.size());
            for (Node node : old) {
                node.resolveInputs();
                node.replaceWith(rebuild(node, node.inputs));
            }
        }
        function.tidy();
    }

    /** Appends the equivalent of a node, with other inputs. */
    public Node rebuild(Node node, Node[] inputs) {
        line = node.line;
        if (node.op.isArithmetic() && !node.guarded) {
            return make(node.op, inputs);
        }
        if (node.op == Op.STORE) {
            inputs[1] = identities.lowBitsOf(inputs[1], node.access().bytes() * Byte.SIZE);
        }
        Node copy = function.copy(node, inputs);
        if (node.op == Op.LOAD || node.op == Op.STORE) {
            // LLVM forgets an alignment when it turns a short copy into a load and a store.
            Access access = node.access();
            int known = (int) Long.lowestOneBit(~inputs[0].zeros | access.bytes());
            copy.access = known > access.alignment() ? access.resized(access.bytes(), access.signed(), known) : access;
        }
        boolean shareable = (node.op == Op.MACHINE || node.op == Op.RESULT)
                && !node.guarded
                && copy.effect().compareTo(Effect.TRAPS) <= 0;
        return shareable ? share(copy) : append(copy);
    }

    public final Node number(long value) {
        return function.number(value);
    }

    /** An arithmetic node, or something simpler with the same value. */
    public final Node make(Op op, Node... inputs) {
        Node[] ordered = inputs;
        if (op.commutes() && rank(inputs[0]) > rank(inputs[1])) {
            ordered = new Node[] {inputs[1], inputs[0]};
        }
        Node simpler = identities.simplify(op, ordered);
        return simpler != null ? simpler : create(op, ordered);
    }

    public final Node make(Op op, Node left, long right) {
        return make(op, left, number(right));
    }

    /** Constants go last. */
    private static long rank(Node node) {
        return node.isNumber() ? Long.MAX_VALUE : node.op.isConstant() ? Long.MAX_VALUE - 1 : node.id;
    }

    /** Creates an arithmetic node that could not be simplified. */
    protected Node create(Op op, Node[] inputs) {
        Node node = function.node(op, inputs);
        KnownBits.derive(node, word);
        return node.zeros == word.unsigned(-1) ? number(0) : share(node);
    }

    /** Whether two operations may be merged into one, which would undo the legalizer's work. */
    protected boolean mayCombine() {
        return true;
    }

    private Node share(Node node) {
        Key key = new Key(node.op, node.number, node.detail(), List.of(node.inputs));
        Node found = existing.get(key);
        if (found != null && dominates.test(found.block(), block)) {
            return found;
        }
        existing.put(key, node);
        return append(node);
    }

    public final Node append(Node node) {
        node.block = block;
        node.line = node.line != null ? node.line : line;
        block.nodes.add(node);
        return node;
    }

    /** Negates a condition. */
    public final Node not(Node condition) {
        return make(Op.XOR, condition, 1);
    }

    public final Node negate(Node value) {
        return make(Op.SUB, number(0), value);
    }

    public final Node select(Node condition, Node ifTrue, Node ifFalse) {
        return make(Op.SELECT, condition, ifTrue, ifFalse);
    }

    /** Extends the low bits of a value to a word. */
    public final Node extend(Node value, int bits, boolean signed) {
        return bits >= word.bits() ? value : signed ? make(Op.SEXT, value, bits) : make(Op.AND, value, Word.ones(bits));
    }

    public Node load(Node address, Access access) {
        Node node = function.node(Op.LOAD, address);
        node.access = access;
        KnownBits.derive(node, word);
        return append(node);
    }

    public Node store(Node address, Node value, Access access) {
        Node node = function.node(Op.STORE, address, identities.lowBitsOf(value, access.bytes() * Byte.SIZE));
        node.access = access;
        return append(node);
    }

    /** Appends a machine operation. With one output, the node is that output. */
    public final Node machine(MachineOp operation, Node... inputs) {
        Node node = function.node(Op.MACHINE, 0, operation, inputs);
        return operation.effect().compareTo(Effect.TRAPS) <= 0 ? share(node) : append(node);
    }

    public final Node[] results(Node producer, int count) {
        Node[] results = new Node[count];
        Arrays.setAll(results, i -> share(function.node(Op.RESULT, i, null, producer)));
        return results;
    }

    public final Node[] call(Node target, Call call, List<Node> arguments) {
        Node[] inputs = Stream.concat(Stream.of(target), arguments.stream()).toArray(Node[]::new);
        return results(append(function.node(Op.CALL, 0, call, inputs)), call.resultWords());
    }

    /** Calls a routine of the runtime that only computes a value. */
    public final Node[] callRoutine(String name, int resultWords, Node... arguments) {
        return call(
                function.constant(Op.SYMBOL, 0, GlobalSymbol.code(name)),
                new Call(arguments.length, resultWords, true, false, null),
                List.of(arguments));
    }

    public final void jump(Block target) {
        function.terminate(block, Op.JUMP, List.of(target)).line = line;
    }

    public final void branch(Node condition, Block ifTrue, Block ifFalse) {
        if (ifTrue == ifFalse) {
            jump(ifTrue);
        } else {
            function.terminate(block, Op.BRANCH, List.of(ifTrue, ifFalse), condition).line = line;
        }
    }

    public final void end(Op op, List<Block> successors, Node... inputs) {
        function.terminate(block, op, successors, inputs).line = line;
    }
}
