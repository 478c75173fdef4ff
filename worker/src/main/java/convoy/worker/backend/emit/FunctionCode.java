package convoy.worker.backend.emit;

import convoy.common.program.Instruction;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.Label;
import java.util.List;
import java.util.Map;

/**
 * A compiled function.
 *
 * @param labels the instruction at which each label lies
 */
public record FunctionCode(
        List<Instruction> instructions, Map<Label, Integer> labels, List<Graph.JumpTable> jumpTables) {}
