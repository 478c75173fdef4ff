package convoy.common.sim;

import convoy.common.program.Instruction;
import java.util.List;

/** Gives a reader the value on each bus in each cycle. */
final class BusWatch implements Observer {
    interface Reader {
        void cycle(int address, long[] buses);
    }

    private final int[] busSlots;
    private final MicroOp report;

    BusWatch(Environment environment, Reader reader) {
        Processor processor = environment.processor();
        busSlots = environment.index().machine().buses().stream()
                .mapToInt(bus -> environment.slots().allocate(64))
                .toArray();
        long[] values = new long[busSlots.length];
        report = MicroOp.act((a, b, c) -> {
            for (int bus = 0; bus < values.length; bus++) {
                values[bus] = processor.slots[busSlots[bus]];
                processor.slots[busSlots[bus]] = 0;
            }
            reader.cycle(processor.pc, values);
            return 0;
        });
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        for (int i = 0; i < transports.size(); i++) {
            steps.add(transports.get(i).to(busSlots[instruction.moves().get(i).bus()], -1, 0));
        }
        steps.add(report);
    }
}
