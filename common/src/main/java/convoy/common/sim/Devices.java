package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.host.Host;
import convoy.common.host.HostCalls;
import convoy.common.host.ProgramMemory;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The base operations that reach outside the processor: output, byte streams, clocks, switches and buses. */
final class Devices implements AutoCloseable {
    final ImplicitAddressing implicitAddressing = new ImplicitAddressing();

    @Nullable
    CycleListener listener;

    private final Processor processor;
    private final StandardStreams streams;
    private final @Nullable OutputStream streamOutput;
    private final Map<String, InputStream> streamsIn = new HashMap<>();
    private final List<Closeable> open = new ArrayList<>();

    Devices(Processor processor, StandardStreams streams, @Nullable OutputStream streamOutput) {
        this.streamOutput = streamOutput;
        this.processor = processor;
        this.streams = streams;
    }

    /** The files that the program leaves open are closed with the devices. */
    HostCalls connect(Host host, ProgramMemory memory) {
        HostCalls hostCalls = new HostCalls(host, memory, streams.output, streams.errors);
        open.add(hostCalls);
        return hostCalls;
    }

    private interface Transfer {
        long run(long value) throws IOException;
    }

    @Nullable
    Computation named(String name, String unit) {
        return switch (name) {
            case "stdout" ->
                io(name, value -> {
                    streams.at(processor.pc).write((int) value);
                    if (listener != null) {
                        listener.prints((int) value & 0xFF);
                    }
                    return 0;
                });
            case "stream_in" -> io(name, value -> Math.max(0, streamIn(unit).read()));
            case "stream_in_status" ->
                io(name, value -> IntegerOperations.bit(streamIn(unit).available() > 0));
            case "stream_out" -> io(name, new StreamOut(unit));
            case "ecc" -> (a, b, c) -> processor.cycle;
            case "rtc" -> new Clock()::elapsed;
            case "rtimer" -> new Clock()::countdown;
            // No board is simulated: every switch is on, every button pressed, and nothing is on the Avalon bus.
            case "read_switch_state", "read_button_state" -> (a, b, c) -> 1;
            case "read_switch_state_all", "read_button_state_all" -> (a, b, c) -> -1;
            case "lcc", "leds", "sleep", "stream_out_status" -> (a, b, c) -> 0;
            default -> name.startsWith("avalon_") ? (a, b, c) -> 0 : null;
        };
    }

    private static Computation io(String name, Transfer transfer) {
        return (a, b, c) -> {
            try {
                return transfer.run(a);
            } catch (IOException e) {
                throw new Fault(name + " failed: " + e.getMessage());
            }
        };
    }

    private InputStream streamIn(String unit) throws IOException {
        InputStream stream = streamsIn.get(unit);
        if (stream == null) {
            Path file = DeviceSettings.streamIn(unit);
            if (!Files.exists(file)) {
                throw new IOException("there is no file " + file);
            }
            stream = new BufferedInputStream(Files.newInputStream(file));
            streamsIn.put(unit, stream);
            open.add(stream);
        }
        return stream;
    }

    @Override
    public void close() {
        try {
            streams.output.flush();
            streams.errors.flush();
            for (Closeable stream : open) {
                stream.close();
            }
        } catch (IOException e) {
            throw new ConvoyException("cannot write the program's output: " + e.getMessage(), e);
        }
    }

    private final class StreamOut implements Transfer {
        private final String unit;
        private @Nullable OutputStream stream = streamOutput;

        StreamOut(String unit) {
            this.unit = unit;
        }

        @Override
        public long run(long value) throws IOException {
            if (stream == null) {
                stream = new BufferedOutputStream(Files.newOutputStream(DeviceSettings.streamOut(unit)));
                open.add(stream);
            }
            stream.write((int) value);
            return 0;
        }
    }

    private final class Clock {
        private final long megahertz = DeviceSettings.megahertz();
        private long startCycle;
        private long microseconds;

        long elapsed(long keepRunning, long unusedB, long unusedC) {
            startCycle = (int) keepRunning == 0 ? processor.cycle : startCycle;
            return (processor.cycle - startCycle) / megahertz;
        }

        long countdown(long reload, long unusedB, long unusedC) {
            long left = Math.max(0, microseconds * megahertz - (processor.cycle - startCycle)) / megahertz;
            if ((int) reload != 0) {
                microseconds = IntegerOperations.unsigned(reload);
                startCycle = processor.cycle;
            }
            return left;
        }
    }
}
