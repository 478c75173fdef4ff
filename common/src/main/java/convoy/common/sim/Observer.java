package convoy.common.sim;

import convoy.common.program.Instruction;
import java.util.List;

/** Watches a run by adding steps of its own to each instruction, so that what is not watched costs nothing. */
interface Observer {
    /**
     * Adds steps that run before any move has written.
     *
     * @param transports for each move, a guarded step whose value is what the move puts on its bus
     */
    default void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {}

    /** Adds steps that run when all moves have written. */
    default void afterMoves(Instruction instruction, List<MicroOp> steps) {}
}
