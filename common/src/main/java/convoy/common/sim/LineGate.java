package convoy.common.sim;

import convoy.common.program.Instruction;
import java.util.BitSet;
import java.util.List;

/** Opens a run's gate in the instructions of measured lines and in the calls that they make, and counts those cycles. */
final class LineGate implements Observer {
    private static final Computation SUM = (a, b, c) -> a + b;

    /** The slot that holds 1 while one of those calls is under way. */
    final int called;

    private final BitSet inside;
    private final int gate;
    private final int cycles;
    private final Processor processor;

    LineGate(Environment environment, BitSet inside, int gate) {
        this.inside = inside;
        this.gate = gate;
        processor = environment.processor();
        called = environment.slots().allocate(64);
        cycles = environment.slots().allocate(64);
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        steps.add(inside.get(address) ? MicroOp.set(gate, 1) : MicroOp.copy(gate, called, 1));
        steps.add(MicroOp.compute(cycles, SUM, cycles, gate));
    }

    long cycles() {
        return processor.slots[cycles];
    }
}
