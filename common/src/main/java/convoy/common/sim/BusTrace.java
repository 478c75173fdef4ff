package convoy.common.sim;

import convoy.common.machine.Bus;
import convoy.common.program.Instruction;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a line for each cycle: its number and the value on each bus, in ttasim's format. */
final class BusTrace implements Observer {
    private final Processor processor;
    private final List<Bus> buses;
    private final int[] busSlots;
    private final OutputStream output;
    private final StringBuilder line = new StringBuilder();
    private final MicroOp print = MicroOp.act((a, b, c) -> print());

    BusTrace(Environment environment, OutputStream output) {
        this.processor = environment.processor();
        this.buses = environment.index().machine().buses();
        this.busSlots =
                buses.stream().mapToInt(bus -> environment.slots().allocate(64)).toArray();
        this.output = output;
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        for (int i = 0; i < transports.size(); i++) {
            steps.add(transports.get(i).to(busSlots[instruction.moves().get(i).bus()], -1, 0));
        }
        steps.add(print);
    }

    private long print() {
        line.setLength(0);
        line.append(processor.cycle);
        for (int bus = 0; bus < busSlots.length; bus++) {
            line.append(',');
            for (int digit = (buses.get(bus).width() + 3) / 4 - 1; digit >= 0; digit--) {
                line.append(
                        digit >= 16
                                ? '0'
                                : Character.forDigit((int) (processor.slots[busSlots[bus]] >> (4 * digit)) & 0xF, 16));
            }
            processor.slots[busSlots[bus]] = 0;
        }
        try {
            output.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new Fault("cannot write the bus trace: " + e.getMessage());
        }
        return 0;
    }
}
