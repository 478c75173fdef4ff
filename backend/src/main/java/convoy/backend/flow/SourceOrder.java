package convoy.backend.flow;

import convoy.backend.mir.Block;
import convoy.common.program.Move;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the effects of unoptimized code in the source's order, so that between any two statements there is a cycle at
 * which a debugger can stop and find memory as the source says. Arithmetic and loads from the frame still overlap.
 *
 * <p>It knows nothing of lines, since {@code -g} must not change the code. The scheduler adds its part: no effect is
 * squashed in the delay slots of an earlier exit, and each exit leaves a cycle after the last effect before it.
 */
public final class SourceOrder {
    /**
     * Where the code of a node begins.
     *
     * @param instr the id of the first machine instruction that does not precede it
     * @param jump whether the node only marks a jump
     */
    public record Mark(int instr, Move.@Nullable SourceLine line, Block block, boolean jump) {}

    private SourceOrder() {}

    static void impose(List<MachineInstr> instrs) {
        MachineInstr previous = null;
        for (MachineInstr instr : instrs) {
            instr.exitsToPass = Integer.MAX_VALUE;
            // These may write, fail or be seen.
            if (!instr.speculable && instr.kind != MachineInstr.Kind.EXIT) {
                instr.inSourceOrder = true;
                if (previous != null) {
                    instr.follow(previous, 1);
                }
                previous = instr;
            }
        }
    }
}
