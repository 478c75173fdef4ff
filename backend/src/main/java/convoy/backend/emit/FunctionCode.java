package convoy.backend.emit;

import convoy.backend.allocate.Superblock;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.common.program.Instruction;
import java.util.List;
import java.util.Map;

/**
 * A compiled function.
 *
 * @param labels the instruction at which each label lies
 * @param starts the instruction at which each superblock begins
 * @param settled for each superblock of unoptimized code, by machine instruction id, the cycle from which all effects before that one are over
 */
public record FunctionCode(
        List<Instruction> instructions,
        Map<Label, Integer> labels,
        List<MirFunction.JumpTable> jumpTables,
        Map<Superblock, Integer> starts,
        Map<Superblock, int[]> settled) {
    public FunctionCode(
            List<Instruction> instructions,
            Map<Label, Integer> labels,
            List<MirFunction.JumpTable> jumpTables,
            Map<Superblock, Integer> starts) {
        this(instructions, labels, jumpTables, starts, Map.of());
    }

    public FunctionCode with(Map<Superblock, int[]> cycles) {
        return new FunctionCode(instructions, labels, jumpTables, starts, cycles);
    }
}
