package convoy.backend.execution;

import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.MachineBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A plain, fully connected machine, of which a test changes one aspect. */
final class Sketch {
    static final Supplier<List<Integer>> EVERY_BUS = () -> List.of(0, 1, 2);

    final List<Machine.Flag> flags = new ArrayList<>(List.of(Machine.Flag.LITTLE_ENDIAN));
    List<Guard> guards = MachineBuilder.bothWays("bool", 2);
    String arithmetic = "add sub and ior xor eq gt gtu shl shr shru mul";
    String memory = "ld32 ld16 ldu16 ld8 ldu8 st32 st16 st8";
    String control = "jump call";
    int immediateBits = 32;
    int registers = 16;
    int delaySlots = 2;
    int guardLatency = 1;
    int fileGuardLatency;
    boolean zeroRegister;
    boolean noRegister;
    Consumer<MachineBuilder> additions = unused -> {};

    static Machine with(Consumer<Sketch> change) {
        Sketch sketch = new Sketch();
        change.accept(sketch);
        return sketch.build();
    }

    /** The plain machine with changes to the text of its ADF: patterns, each followed by its replacement. */
    static Machine edited(String... edits) {
        return edited(unused -> {}, edits);
    }

    static Machine edited(Consumer<Sketch> change, String... edits) {
        String adf = new String(AdfWriter.write(with(change)), StandardCharsets.UTF_8);
        for (int i = 0; i < edits.length; i += 2) {
            adf = adf.replaceAll("(?s)" + edits[i], edits[i + 1]);
        }
        return AdfReader.read("m.adf", adf.getBytes(StandardCharsets.UTF_8));
    }

    private Machine build() {
        MachineBuilder builder = new MachineBuilder(32, flags);
        EVERY_BUS.get().forEach(unused -> builder.bus(immediateBits, true, guards));
        builder.space("instructions", 0, 65535);
        builder.space("data", 0, 65535, 0);
        builder.unit("alu", null, pipelined(1, arithmetic), EVERY_BUS, 1, noRegister);
        builder.unit("lsu", "data", pipelined(3, memory), EVERY_BUS, 1, noRegister);
        builder.unit("io", null, pipelined(1, "stdout"), EVERY_BUS);
        builder.file(file("rf", RegisterFile.Type.NORMAL, registers, 32, zeroRegister), 2, 1, EVERY_BUS);
        builder.file(file("bool", RegisterFile.Type.NORMAL, 2, 1, false), 1, 1, EVERY_BUS);
        builder.control(control, delaySlots, guardLatency, EVERY_BUS);
        additions.accept(builder);
        return builder.build();
    }

    RegisterFile file(String name, RegisterFile.Type type, int size, int width, boolean hasZero) {
        return new RegisterFile(name, type, size, width, fileGuardLatency, List.of(), hasZero);
    }
}
