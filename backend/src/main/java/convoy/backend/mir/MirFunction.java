package convoy.backend.mir;

import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A function in MIR: its blocks, its constants and its stack objects. */
public final class MirFunction {
    /** A table of block addresses that a switch jumps through. */
    public record JumpTable(String name, List<Label> entries) {}

    /** The slot of an object, or of a pointer to it if it is {@code indirect}. */
    public record StackObject(FrameSlot slot, boolean indirect) {}

    private record ConstantKey(Op op, long number, @Nullable Object detail) {}

    /** A block that runs once in so many cycles costs at most a few parts in ten thousand. */
    private static final double COLD_SHARE = 1.0 / 50_000;

    public final String name;
    public final Word word;

    /** In reverse postorder after {@link #tidy}. The entry comes first and has no predecessor. */
    public final List<Block> blocks = new ArrayList<>();

    public final List<JumpTable> jumpTables = new ArrayList<>();

    /** Whether the stack pointer moves while the function runs. */
    public boolean growsStack;

    /** Whether the code is to follow the source statement by statement, as at {@code -O0}. */
    public boolean inSourceOrder;

    /** By the {@code alloca} or the parameter that is their address. Only debug information needs them. */
    public final Map<IrValue, StackObject> stackObjects = new HashMap<>();

    public boolean hasUnrolledLoops;

    /** The strictest alignment of any frame slot. */
    public int frameAlignment = 1;

    private final Map<ConstantKey, Node> constants = new LinkedHashMap<>();
    private int nodeCount;
    private int slotCount;
    private int labelCount;
    private @Nullable FrameSlot scratch;

    /** The function's calls in a profile, for each cycle of the whole run; negative without a profile. */
    public double callsPerCycle = -1;

    /** The blocks of the IR whose branches a run cannot count, since a copy was folded, if-converted or bypassed. */
    public final Set<Integer> hiddenBranches = new HashSet<>();

    public MirFunction(String name, Word word) {
        this.name = name;
        this.word = word;
    }

    public boolean isProfiled() {
        return callsPerCycle >= 0;
    }

    /** With a profile, the part of the whole run that one cycle in a block would take. It needs estimated frequencies. */
    public double shareOfRun(Block block) {
        return callsPerCycle * block.frequency;
    }

    /** Whether a profile shows that a block runs too seldom to be worth more code. */
    public boolean isCold(Block block) {
        return isProfiled() && shareOfRun(block) < COLD_SHARE;
    }

    public Block entry() {
        return blocks.get(0);
    }

    /** An upper bound on node ids. */
    public int nodeCount() {
        return nodeCount;
    }

    public Block newBlock() {
        Block block = new Block(blocks.size(), node(Op.UNREACHABLE));
        block.end.block = block;
        blocks.add(block);
        return block;
    }

    public FrameSlot newSlot(long size, int alignment) {
        frameAlignment = Math.max(frameAlignment, alignment);
        return new FrameSlot(slotCount++, size, alignment);
    }

    /** A word on the stack for the backend's own use, whose address never leaves the function. */
    public FrameSlot scratch() {
        if (scratch == null) {
            scratch = newSlot(word.bytes(), word.bytes());
        }
        return scratch;
    }

    public boolean isScratch(FrameSlot slot) {
        return slot.equals(scratch);
    }

    /** Takes in a slot that has its number already, so that no new one gets the same. */
    public void adopt(FrameSlot slot, boolean asScratch) {
        slotCount = Math.max(slotCount, slot.number() + 1);
        frameAlignment = Math.max(frameAlignment, slot.alignment());
        scratch = asScratch ? slot : scratch;
    }

    /** Likewise for a label. */
    public Label adopt(Label label) {
        labelCount = Math.max(labelCount, -label.number());
        return label;
    }

    /** Whether a node is the address of a stack object that other functions could reach. */
    public boolean isStackObject(Node node) {
        return node.op == Op.FRAME && !isScratch(node.detail(FrameSlot.class));
    }

    public Label newLabel() {
        return new Label(- ++labelCount);
    }

    /** Creates a node that is in no block yet. */
    public Node node(Op op, long number, @Nullable Object detail, Node... inputs) {
        return new Node(nodeCount++, op, inputs, number, detail);
    }

    public Node node(Op op, Node... inputs) {
        return node(op, 0, null, inputs);
    }

    /** A node like the original, with other inputs, in no block. */
    public Node copy(Node original, Node[] inputs) {
        Node copy = node(original.op, original.number, original.detail(), inputs);
        copy.access = original.access;
        copy.guarded = original.guarded;
        copy.guardInverted = original.guardInverted;
        copy.zeros = original.zeros;
        copy.signBits = original.signBits;
        copy.line = original.line;
        return copy;
    }

    public Node newPhi(Block block, Node... inputs) {
        Node phi = node(Op.PHI, inputs);
        phi.block = block;
        block.phis.add(phi);
        return phi;
    }

    public Node number(long value) {
        return constant(Op.CONST, value, null);
    }

    public Node constant(Op op, long number, @Nullable Object detail) {
        ConstantKey key = new ConstantKey(op, word.wrap(number), detail);
        Node node = constants.get(key);
        if (node == null) {
            node = node(op, key.number, detail, Node.NO_INPUTS);
            KnownBits.derive(node, word);
            constants.put(key, node);
        }
        return node;
    }

    /** Every constant that has been asked for, used or not, in the order of their ids. */
    public Collection<Node> constants() {
        return Collections.unmodifiableCollection(constants.values());
    }

    /** Sets a block's end, and adds its edges. */
    public Node terminate(Block block, Op op, List<Block> successors, Node... inputs) {
        if (block.end.block == block) {
            hideFromProfiles(block);
        }
        block.end = node(op, inputs);
        block.end.block = block;
        successors.forEach(block::addSuccessor);
        return block.end;
    }

    /** Says that the jumps no longer count all runs of a block's branch. Its other copies alone would give wrong counts. */
    public void hideFromProfiles(Block block) {
        if (block.end.sourceEdges != null) {
            hiddenBranches.add(block.end.sourceEdges.block());
        }
    }

    /** Puts an empty block on an edge. */
    public Block splitEdge(Block from, Block to) {
        Block middle = newBlock();
        middle.frequency = from.frequency * from.chanceOf(to);
        from.successors.set(from.successors.indexOf(to), middle);
        to.predecessors.set(to.predecessors.indexOf(from), middle);
        middle.predecessors.add(from);
        middle.successors.add(to);
        terminate(middle, Op.JUMP, List.of());
        return middle;
    }

    /** Moves a block's nodes from {@code index} on, and its end, to a new block that it jumps to. */
    public Block splitBlock(Block block, int index) {
        Block tail = newBlock();
        tail.frequency = block.frequency;
        tail.nodes = new ArrayList<>(block.nodes.subList(index, block.nodes.size()));
        tail.nodes.forEach(node -> node.block = tail);
        block.nodes = new ArrayList<>(block.nodes.subList(0, index));
        tail.takeEndOf(block);
        terminate(block, Op.JUMP, List.of(tail));
        return tail;
    }

    /** Drops unreachable blocks and dead nodes, applies replacements, and renumbers everything. */
    public void tidy() {
        Tidying.orderBlocks(this);
        Tidying.removeTrivialPhis(this);
        Tidying.removeDeadNodes(this);
        numberNodes();
    }

    /** Gives the constants the lowest ids, and the other nodes theirs in the order of the code. */
    public void numberNodes() {
        nodeCount = 0;
        constants.values().forEach(node -> node.id = nodeCount++);
        forEachNode(node -> node.id = nodeCount++);
    }

    public void forEachNode(Consumer<Node> action) {
        for (Block block : blocks) {
            block.forEachNode(action);
        }
    }

    /** How many inputs refer to each node, by id. */
    public int[] countUses() {
        int[] uses = new int[nodeCount];
        forEachNode(node -> {
            for (Node input : node.inputs) {
                uses[input.id]++;
            }
        });
        return uses;
    }

    @Override
    public String toString() {
        return name;
    }
}
