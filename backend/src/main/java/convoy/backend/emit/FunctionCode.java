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
 */
public record FunctionCode(
        List<Instruction> instructions,
        Map<Label, Integer> labels,
        List<MirFunction.JumpTable> jumpTables,
        Map<Superblock, Integer> starts) {}
