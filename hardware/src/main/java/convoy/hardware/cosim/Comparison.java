package convoy.hardware.cosim;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.program.Notation;
import convoy.common.program.Program;
import convoy.common.sim.CycleListener;
import convoy.common.sim.DeviceSettings;
import convoy.common.sim.Simulator;
import convoy.hardware.encoding.InstructionEncoder;
import convoy.hardware.rtl.Core;
import convoy.hardware.unit.Device;
import convoy.hardware.unit.MemoryShape;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** One run of a model. It sends the program and what the simulator does to {@code driver.cpp}, which compares. */
final class Comparison implements CycleListener, AutoCloseable {
    // A record is a 64-bit word with its kind in the low byte and a number above it, and then any further words.
    private static final int CODE = 0;
    private static final int START = 1;
    private static final int STORE = 2;
    private static final int CYCLE = 3;
    private static final int PRINT = 4;
    private static final int END = 5;

    private final Core core;
    private final Machine machine;
    private final Program program;
    private final Path report;
    private final Process process;
    private final OutputStream input;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());

    Comparison(Core core, Program program, Path executable, int stallSeed) {
        this.core = core;
        this.program = program;
        machine = core.format().machine();
        if (program.instructions().size() > core.fetch().words()) {
            throw new ConvoyException("the program's " + program.instructions().size()
                    + " instructions do not fit the machine's " + core.fetch().words());
        }
        List<BitSet> code = new InstructionEncoder(core.format()).encode(program.instructions());
        try {
            report = Files.createTempFile(executable.getParent(), "report", ".txt");
            List<String> command = new ArrayList<>(List.of(executable.toString(), report.toString()));
            command.addAll(streamFiles());
            process = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new ConvoyException("cannot run the Verilog: " + e.getMessage(), e);
        }
        input = process.getOutputStream();
        load(code, stallSeed);
    }

    /** The harness reads the files that the simulator reads. */
    private List<String> streamFiles() {
        List<String> arguments = new ArrayList<>();
        List<Device> devices = core.nets().devices();
        for (int i = 0; i < devices.size(); i++) {
            if (devices.get(i).kind().equals("stream_in")) {
                Path file = DeviceSettings.streamIn(devices.get(i).unit());
                if (Files.exists(file) && !Files.isRegularFile(file)) {
                    throw new ConvoyException(
                            file + " must be a plain file, as both the simulator and the Verilog read it");
                }
                arguments.add("+stream" + i + "=" + file);
            }
        }
        return arguments;
    }

    private void load(List<BitSet> code, int stallSeed) {
        boolean[] exits = Simulator.exits(machine, core.operations(), program);
        int words = (core.format().width() + Long.SIZE - 1) / Long.SIZE;
        for (int address = 0; address < code.size(); address++) {
            send(CODE, 2L * words + (exits[address] ? 1 : 0));
            Arrays.stream(Arrays.copyOf(code.get(address).toLongArray(), words)).forEach(this::send);
        }
        send(START, Integer.toUnsignedLong(stallSeed));
        send(machine.buses().size());
        for (Program.DataSection section : program.data()) {
            for (long i = 0; section.image() != null && i < section.length(); i++) {
                long value = section.valueAt(
                        i, 1, machine.addressSpace(section.space()).orElseThrow(), false);
                if (value != 0) {
                    hostStores(section.space(), section.start() + i, (int) value);
                }
            }
        }
    }

    @Override
    public void hostStores(String space, long address, int value) {
        List<MemoryShape> memories = core.memories();
        for (int i = 0; i < memories.size(); i++) {
            if (memories.get(i).space().name().equals(space)) {
                // The core's own requests are late by the same cycles, so all keep their order.
                send(STORE, 2L * i + memories.get(i).issueStage());
                send(address << Integer.SIZE | Integer.toUnsignedLong(value));
            }
        }
    }

    @Override
    public void cycle(int address, long[] buses) {
        send(CYCLE, address);
        for (long value : buses) {
            send(value);
        }
    }

    @Override
    public void prints(int value) {
        send(PRINT, value);
    }

    @Override
    public void ends() {
        send(END, 0);
    }

    private void send(int kind, long number) {
        send(number << Byte.SIZE | kind);
    }

    private void send(long word) {
        if (!buffer.putLong(word).hasRemaining() && !flush()) {
            conclude();
            throw new ConvoyException("the Verilog stopped before the simulator");
        }
    }

    /** False if the driver has stopped reading, which it does at the first difference. */
    private boolean flush() {
        try {
            input.write(buffer.array(), 0, buffer.position());
            input.flush();
            return true;
        } catch (IOException e) {
            return false;
        } finally {
            buffer.clear();
        }
    }

    /** Waits for the Verilog to get as far as the simulator has, and throws if they differ. */
    void conclude() {
        flush();
        try {
            input.close();
        } catch (IOException expected) {
            // The report says why the driver has stopped.
        }
        int status = process.onExit().join().exitValue();
        String[] words;
        try {
            words = Files.readString(report).strip().split(" ", -1);
        } catch (IOException e) {
            throw new ConvoyException("cannot read the result of the Verilog: " + e.getMessage(), e);
        }
        if (words.length < 6) {
            throw new ConvoyException("the Verilog stopped with status " + status + " before the program's end");
        }
        if (!words[0].equals("agreed")) {
            throw new ConvoyException(difference(
                    words[0],
                    Arrays.stream(words, 1, 6)
                            .mapToLong(Long::parseUnsignedLong)
                            .toArray()));
        }
    }

    /** @param numbers the cycle, the simulator's address, the bus, the simulator's value and the Verilog's */
    private String difference(String kind, long[] numbers) {
        int address = (int) numbers[1];
        long expected = numbers[3];
        long actual = numbers[4];
        String what =
                switch (kind) {
                    case "bus" ->
                        String.format(
                                "bus %s%s carries 0x%x, but 0x%x in the simulator",
                                machine.buses().get((int) numbers[2]).name(),
                                moveOn(address, (int) numbers[2]),
                                actual,
                                expected);
                    case "address" -> "it executes address " + actual;
                    case "output" -> "it prints " + printed(actual) + ", but the simulator " + printed(expected);
                    case "ended" -> "it has finished, but the simulator goes on";
                    default -> "it goes on, but the simulator has finished";
                };
        String procedure = program.procedures().stream()
                .filter(each -> each.address() <= address)
                .reduce((earlier, later) -> later)
                .map(each -> " in " + each.name())
                .orElse("");
        return "the Verilog differs from the simulator in cycle " + numbers[0] + ", at address " + address + procedure
                + ": " + what;
    }

    private String moveOn(int address, int bus) {
        return program.instructions().get(address).moves().stream()
                .filter(move -> move.bus() == bus)
                .map(move -> " (" + Notation.of(move) + ")")
                .collect(Collectors.joining());
    }

    private static String printed(long value) {
        return value < 0 ? "nothing" : String.format("the byte 0x%02x", value);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
