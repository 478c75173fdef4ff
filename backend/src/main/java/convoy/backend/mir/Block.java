package convoy.backend.mir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A basic block. A phi's inputs are in the order of the predecessors, and no two edges join the same blocks. */
public final class Block {
    /** The position in reverse postorder, as of the last {@link MirFunction#tidy}. */
    public int id;

    public final List<Node> phis = new ArrayList<>();
    public List<Node> nodes = new ArrayList<>();
    public Node end;
    public final List<Block> predecessors = new ArrayList<>();
    public final List<Block> successors = new ArrayList<>();

    /** The chance that a branch goes to its first successor; negative until it is estimated. */
    public double probability = -1;

    /** Runs for each call of the function. */
    public double frequency = 1;

    /** How often a block that jumps to itself runs each time that it is entered, or 0 if that is not known. */
    public long trips;

    /** Whether the control unit repeats the block. Its branch is then only an edge, and the jump to it gives the count. */
    public boolean counted;

    /** How many iterations of the source's loop one pass through the block does. */
    public int unrolled = 1;

    /** Whether those iterations run side by side, in an order that needs few registers. */
    public boolean interleaved;

    /** Whether the block is the header of a loop that the source forbids to unroll. */
    public boolean keepsRolled;

    /** Whether the block is a loop that only runs the trips which its fast version leaves to it. */
    public boolean remainder;

    /** Set on the target of a computed jump, which is that jump's alone and has no phis. */
    public @Nullable Label label;

    /** Of such a target: the chance that its jump comes here, or a negative number if that is not known. */
    public double landingChance = -1;

    Block(int id, Node end) {
        this.id = id;
        this.end = end;
    }

    public void addSuccessor(Block successor) {
        successors.add(successor);
        successor.predecessors.add(this);
    }

    /** The chance of leaving by the edge to a successor. */
    public double chanceOf(Block successor) {
        if (end.op == Op.JUMP_TO && successor.landingChance >= 0) {
            return successor.landingChance;
        }
        if (end.op != Op.BRANCH || probability < 0) {
            return 1.0 / successors.size();
        }
        return successors.get(0) == successor ? probability : 1 - probability;
    }

    /** Exchanges a branch's successors, for a caller that has negated its condition. */
    public void swapSuccessors() {
        Collections.reverse(successors);
        end.sourceEdges = end.sourceEdges == null ? null : end.sourceEdges.swapped();
        probability = probability < 0 ? probability : 1 - probability;
    }

    /** Drops a predecessor with its phi inputs. The predecessor's own list is the caller's business. */
    public void removePredecessor(Block predecessor) {
        int index = predecessors.indexOf(predecessor);
        predecessors.remove(index);
        for (Node phi : phis) {
            List<Node> inputs = new ArrayList<>(Arrays.asList(phi.inputs));
            inputs.remove(index);
            phi.inputs = inputs.toArray(Node[]::new);
        }
    }

    /** Adds a predecessor, with the input that the function gives for each phi. */
    public void addPredecessor(Block predecessor, UnaryOperator<Node> inputOfPhi) {
        for (Node phi : phis) {
            Node input = inputOfPhi.apply(phi);
            phi.inputs = Arrays.copyOf(phi.inputs, phi.inputs.length + 1);
            phi.inputs[phi.inputs.length - 1] = input;
        }
        predecessors.add(predecessor);
    }

    /** A phi's input on the edge from a predecessor. */
    public Node incoming(Node phi, Block predecessor) {
        return phi.inputs[predecessors.indexOf(predecessor)].resolved();
    }

    /** Visits the phis, the nodes and the end. */
    public void forEachNode(Consumer<Node> action) {
        phis.forEach(action);
        nodes.forEach(action);
        action.accept(end);
    }

    /** Takes over another block's end and successors. */
    public void takeEndOf(Block other) {
        end = other.end;
        end.block = this;
        probability = other.probability;
        successors.clear();
        successors.addAll(other.successors);
        other.successors.clear();
        for (Block successor : successors) {
            successor.predecessors.set(successor.predecessors.indexOf(other), this);
        }
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
