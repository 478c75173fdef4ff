package convoy.backend.optimize;

import convoy.backend.mir.Effect;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Guards;
import convoy.backend.plugin.Implementation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A rough model of how long straight-line code takes on a machine, for decisions that come before scheduling. */
public final class CostModel {
    /** With bypassing, an operation takes a little more than its two operands' moves. */
    private static final double MOVES_PER_OPERATION = 2.4;

    /** A call takes about as long as so many operations, with its arguments, its delay slots and what it spills. */
    private static final int CALL_SIZE = 12;

    /** Loads and stores add to what the adders can do, by about so many operations a cycle. */
    private static final double BESIDE_ADDERS = 0.7;

    /** An operation reads about one register, and a few read none. */
    private static final double WITHOUT_READS = 0.3;

    /** One loop may grow for speed to one such part of the instruction memory. */
    private static final int LOOPS_IN_MEMORY = 16;

    /** A shift put together from fixed ones, or a rotation from two shifts, takes about so many operations. */
    private static final int COMPOSED_SHIFT_SIZE = 3;

    /** Any other operation that the machine lacks, such as a minimum, takes about so many. */
    private static final int EXPANSION_SIZE = 2;

    final InstructionInfo machine;

    /** Operations per cycle. */
    final double width;

    /** The copies through register files that a result needs on its way to an operand, if nothing bypasses them. */
    private final int copies;

    public CostModel(InstructionInfo machine) {
        this.machine = machine;
        long adders = machine.of(Op.ADD).implementations().stream()
                .map(Implementation::unit)
                .distinct()
                .count();
        int readPorts = Arrays.stream(machine.target.network().files())
                .map(file -> machine.target.network().banks()[file].reads().length)
                .sum();
        List<Implementation> units = machine.of(Op.ADD).implementations();
        copies = units.stream()
                        .flatMapToInt(from -> units.stream()
                                .mapToInt(to ->
                                        machine.target.network().hops()[from.outputs()[0]][to.inputs()[to.trigger()]]))
                        .min()
                        .orElse(1)
                - 1;
        width = Math.min(
                machine.target.network().busCount() / MOVES_PER_OPERATION,
                Math.min(adders + BESIDE_ADDERS, readPorts + WITHOUT_READS));
    }

    /** How many values can be in registers at once. */
    int registers() {
        return machine.target.convention().limit();
    }

    /** How many operations one loop may grow to for speed. */
    int roomForALoop() {
        long words = machine.target.machine().codeWords();
        return words <= 0 ? Integer.MAX_VALUE : (int) (words * Math.min(1, width) / LOOPS_IN_MEMORY);
    }

    /** The cycles from a condition's result to the first instruction behind its jump. */
    int branchLatency() {
        return machine.target.delaySlots() + 1 + guardLatency();
    }

    /** The cycles from a condition's result to the first move that it can guard. */
    int guardLatency() {
        Guards guards = machine.target.guards();
        return guards.locations().length == 0 ? 0 : 1 + guards.latencies()[0];
    }

    /** The cycles that a logical operation adds to a chain. */
    int logicLatency() {
        return Math.max(1, machine.of(Op.ADD).latency()) + copies;
    }

    /** How many operations generic nodes will become. */
    int size(List<Node> nodes) {
        return nodes.stream().mapToInt(this::size).sum();
    }

    private int size(Node node) {
        boolean free = node.op == Op.RESULT || node.op == Op.SCOPE;
        if (free || !node.op.isArithmetic() || machine.has(node.op) || node.op == Op.SELECT) {
            return free ? 0 : node.op == Op.CALL ? CALL_SIZE : 1;
        }
        Node last = node.input(node.inputs.length - 1);
        return switch (node.op) {
            case SHL, SHR, SHRU ->
                last.isNumber()
                        ? (int) Math.min(
                                last.number, machine.fixedShift(node.op, 2) != null ? COMPOSED_SHIFT_SIZE : Long.SIZE)
                        : CALL_SIZE;
            case ROTL -> machine.has(Op.SHL) ? COMPOSED_SHIFT_SIZE : machine.target.wordBits();
            case MUL, DIV, DIVU, MOD, MODU, MULHU -> CALL_SIZE;
            default -> EXPANSION_SIZE;
        };
    }

    /** Whether a generic node will become a call. */
    boolean becomesCall(Node node) {
        boolean emulated = node.op.isDivision()
                || node.op == Op.MUL
                || node.op == Op.SHL
                || node.op == Op.SHR
                || node.op == Op.SHRU;
        return node.op == Op.CALL
                || (emulated && !machine.has(node.op) && !node.input(1).isNumber());
    }

    /** Whether nodes spend much longer waiting for each other than the machine needs to run them. */
    public boolean waitsMuch(List<Node> nodes) {
        return latency(nodes) > Math.max(size(nodes) / width, branchLatency()) + branchLatency();
    }

    /** The cycles from a node's start until another can start with its result. */
    int latency(Node node) {
        MachineOp operation = machine.find(node);
        return (node.op == Op.SELECT ? 2 : operation == null ? size(node) : Math.max(1, operation.latency())) + copies;
    }

    /** The longest chain of latencies through the nodes, along values and through memory. */
    int latency(List<Node> nodes) {
        Map<Node, Integer> finish = new HashMap<>();
        int longest = 0;
        int afterEffects = 0;
        for (Node node : nodes) {
            // Alias analysis has not run yet, so only a volatile access is known to wait for those before it.
            int start = node.effect() == Effect.ORDERED ? afterEffects : 0;
            for (Node input : node.inputs) {
                start = Math.max(start, finish.getOrDefault(input.resolved(), 0));
            }
            int end = start + latency(node);
            afterEffects = node.effect() == Effect.ORDERED ? start + 1 : afterEffects;
            finish.put(node, end);
            longest = Math.max(longest, end);
        }
        return longest;
    }
}
