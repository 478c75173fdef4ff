package convoy.hardware.gates;

/**
 * The cells that a graph takes, and its longest paths.
 *
 * @param fewestLuts for the logic, if it is mapped for area
 * @param shallowLuts for the same logic, if all of it is mapped for depth
 * @param shiftRegisters LUTs that stand for runs of flip-flops
 * @param carryOperands stages of carry chains that take one more LUT if synthesis swaps their operands
 * @param fromBus the longest path that starts at a bus
 * @param inside the longest that starts at a register
 * @param toBus the longest from a register to a bus
 */
public record Mapping(
        int fewestLuts,
        int shallowLuts,
        int shiftRegisters,
        int carryOperands,
        int flipFlops,
        int dsps,
        Path fromBus,
        Path inside,
        Path toBus) {
    public static final Mapping EMPTY = new Mapping(0, 0, 0, 0, 0, 0, Path.NONE, Path.NONE, Path.NONE);

    public static Mapping of(GateGraph graph) {
        return new Mapper(graph).mapping();
    }
}
