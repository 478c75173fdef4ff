package convoy.backend.verify;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.Sequence;
import convoy.common.program.Instruction;
import java.util.List;

/**
 * What the scheduler made of a superblock. Local addresses are still numbers of {@link
 * convoy.backend.flow.CodeAddresses}.
 *
 * @param unfilled the instructions before delay slots were filled from the jumps' targets
 * @param exitCycles for each exit, how many instructions run if it is taken; empty for a pipelined loop
 * @param tripCounts for a pipelined loop, numbers of iterations that between them take every path; otherwise empty
 */
public record SuperblockCode(
        Sequence sequence,
        List<Instruction> instructions,
        List<Instruction> unfilled,
        List<Integer> exitCycles,
        List<Integer> tripCounts) {

    /** The same superblock with its delay slots filled. */
    public SuperblockCode filledAs(List<Instruction> filled) {
        return new SuperblockCode(sequence, filled, unfilled, exitCycles, tripCounts);
    }

    public Superblock superblock() {
        return sequence.dependences().superblock;
    }
}
