package convoy.common.sim;

import convoy.common.machine.Bus;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a line for each cycle: its number and the value on each bus, in ttasim's format. */
final class BusTrace implements BusWatch.Reader {
    private final Processor processor;
    private final List<Bus> buses;
    private final OutputStream output;
    private final StringBuilder line = new StringBuilder();

    BusTrace(Environment environment, OutputStream output) {
        this.processor = environment.processor();
        this.buses = environment.index().machine().buses();
        this.output = output;
    }

    @Override
    public void cycle(int address, long[] values) {
        line.setLength(0);
        line.append(processor.cycle);
        for (int bus = 0; bus < values.length; bus++) {
            line.append(',');
            for (int digit = (buses.get(bus).width() + 3) / 4 - 1; digit >= 0; digit--) {
                line.append(digit >= 16 ? '0' : Character.forDigit((int) (values[bus] >> (4 * digit)) & 0xF, 16));
            }
        }
        try {
            output.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new Fault("cannot write the bus trace: " + e.getMessage());
        }
    }
}
