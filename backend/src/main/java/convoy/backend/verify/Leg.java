package convoy.backend.verify;

import convoy.common.program.Instruction;
import java.util.List;

/**
 * The part of a path that lies in one superblock's code.
 *
 * @param stretches one, or one for each iteration of a pipelined loop
 * @param code from the superblock's first instruction to the last that runs before it is left
 */
public record Leg(List<Stretch> stretches, List<Instruction> code) {
    Stretch last() {
        return stretches.get(stretches.size() - 1);
    }
}
