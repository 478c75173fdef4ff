package convoy.explore.suggest;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;

/** Guesses a graph's area at a glance, so that the cost model need only be asked about a few of thousands. */
final class RoughCost {
    // For 32 bits, in LUTs.
    private static final int CHOICE_OF_RESULT = 20;
    private static final int PORT = 50;
    private static final int LOGIC = 10;
    private static final int ADDER = 32;
    private static final int MULTIPLIER = 100;
    private static final int SHIFTER = 110;
    private static final int DIVIDER = 1200;

    /** What most base operations cost, as they share a unit's adder or shifter. */
    static final int BASE_OPERATION = 40;

    private final int words;
    private final long arithmeticPorts;
    private final long memoryPorts;

    RoughCost(Machine machine) {
        words = machine.wordBits() / Integer.SIZE;
        arithmeticPorts = mostInputs(machine, false);
        memoryPorts = mostInputs(machine, true);
    }

    private static long mostInputs(Machine machine, boolean memory) {
        return machine.functionUnits().stream()
                .filter(unit -> (unit.addressSpace() != null) == memory)
                .map(FunctionUnit::ports)
                .mapToLong(ports -> ports.stream()
                        .filter(port -> port.inputSocket() != null)
                        .count())
                .reduce(0, Math::max);
    }

    int luts(Graph graph) {
        boolean accesses = graph.steps().stream().anyMatch(RoughCost::accesses);
        long ports = Math.max(0, graph.inputs() - (accesses ? memoryPorts : arithmeticPorts));
        return words
                * (int) (CHOICE_OF_RESULT
                        + PORT * ports
                        + graph.steps().stream().mapToInt(RoughCost::lutsOfStep).sum());
    }

    private static boolean accesses(Graph step) {
        return OperationSet.BASE.find(step.operation).filter(Operation::isPure).isEmpty();
    }

    private static int lutsOfStep(Graph step) {
        boolean byConstant = step.operands.get(step.operands.size() - 1).isLiteral();
        return switch (step.stem()) {
            case "shl", "shr", "shru", "rotl", "rotr" -> byConstant ? 0 : SHIFTER;
            case "and", "ior", "xor" -> step.operands.stream().anyMatch(Graph::isLiteral) ? 0 : LOGIC;
            case "eq", "ne" -> LOGIC;
            case "mul", "mulhiu", "mac" -> MULTIPLIER;
            case "div", "divu", "mod", "modu" -> DIVIDER;
            case "min", "max", "minu", "maxu", "abs" -> 2 * ADDER;
            // The others with one operand are fixed shifts and extensions.
            default -> step.operands.size() == 1 || accesses(step) ? 0 : ADDER;
        };
    }
}
