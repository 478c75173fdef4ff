package convoy.common.measure;

import java.util.List;

/**
 * The code that a run executes, as instruction selection sees it when it looks for the graphs of custom operations.
 *
 * @param expansions the base operations that the code had before they were built from others
 */
public record DataFlow(List<Block> blocks, List<Expansion> expansions) {
    /** Stands for no node. */
    public static final int NONE = -1;

    public static DataFlow join(List<DataFlow> parts) {
        return new DataFlow(
                parts.stream().flatMap(part -> part.blocks.stream()).toList(),
                parts.stream().flatMap(part -> part.expansions.stream()).toList());
    }

    /** What selection takes an operation to cost: a move for each input, and half of one for its turn in a unit. */
    public static double cost(int inputs) {
        return inputs + 0.5;
    }

    /** How often a function would have run an operation that the machine lacks. */
    public record Expansion(String function, String operation, double runs) {}

    /**
     * A basic block. Nodes are named by their positions, and each follows its inputs.
     *
     * @param repeats whether it is a loop by itself
     * @param condition the node that its branch tests, if it ends in one
     */
    public record Block(String function, double runs, List<Node> nodes, boolean repeats, int condition) {}

    public enum Kind {
        NUMBER,
        /** A value that the block does not compute. */
        OUTSIDE,
        ARITHMETIC,
        LOAD,
        VOLATILE_LOAD,
        STORE,
        /** Can be no part of a graph. */
        OTHER,
        /** Likewise, but has an effect. */
        BARRIER;

        public boolean loads() {
            return this == LOAD || this == VOLATILE_LOAD;
        }

        /** Whether it runs even if nothing uses it, and no load may be moved past it. */
        public boolean acts() {
            return this == VOLATILE_LOAD || this == STORE || this == BARRIER;
        }
    }

    /**
     * An operation or a value.
     *
     * @param operation a base operation's name, with the inputs in that operation's order; otherwise empty
     * @param guard the condition without which it does nothing
     * @param uses in the whole function
     * @param carried for an outside value of a block that repeats, the node that gives it to the next iteration
     */
    public record Node(
            Kind kind, String operation, long number, List<Integer> inputs, int guard, int uses, int carried) {}
}
