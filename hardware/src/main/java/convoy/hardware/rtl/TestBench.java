package convoy.hardware.rtl;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.sim.Simulator;
import convoy.hardware.encoding.InstructionEncoder;
import convoy.hardware.image.DataImage;
import convoy.hardware.image.Image;
import convoy.hardware.image.ImageFormat;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Pin;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.Templates;
import convoy.hardware.unit.MemoryShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A program's images, and a test bench that loads them through the wrapper and runs them. */
public final class TestBench {
    private static final String NAME = "tta_testbench";

    /** Icarus keeps the whole of a memory, so a larger address space gets only its two ends. */
    private static final long MAX_WORDS = 1 << 24;

    /** An image and the port that takes it, for the template. */
    public record Load(String file, String array, int lines, long first, Net load, Net address, Net data) {}

    private final Map<String, byte[]> files = new HashMap<>();
    private final List<Load> loads = new ArrayList<>();

    private TestBench() {}

    static Map<String, byte[]> files(Core core, Wrapper wrapper, Program program) {
        Machine machine = core.format().machine();
        Fetch fetch = core.fetch();
        int length = program.instructions().size();
        if (length == 0 || length > fetch.words()) {
            throw new ConvoyException(
                    "the program has " + length + " instructions, and the machine needs from 1 to " + fetch.words());
        }
        TestBench bench = new TestBench();
        bench.add(
                "tta_code.hex",
                Image.of(core.format().width(), new InstructionEncoder(core.format()).encode(program.instructions())),
                0,
                new Net("code_load", 1),
                new Net("code_address", fetch.address().width()),
                new Net("code_data", core.format().width()));
        List<Long> sizes = new ArrayList<>();
        for (Wrapper.Memory memory : wrapper.memories()) {
            MemoryShape shape = memory.shape();
            long first = shape.firstWord();
            Image image = DataImage.of(machine, program, shape.space(), shape.lanes(), first * shape.lanes());
            bench.add(memory.module().name() + ".hex", image, first, memory.load(), memory.address(), memory.data());
            sizes.add(Math.max(2, Math.min(shape.lastWord() - first + 1, Math.max(MAX_WORDS, 2L * image.words()))));
        }
        boolean[] exits = Simulator.exits(machine, core.operations(), program);
        Map<String, Object> model = new HashMap<>(Map.of(
                "core",
                core,
                "system",
                wrapper.top(),
                "memories",
                wrapper.memories(),
                "images",
                bench.loads,
                "sizes",
                sizes,
                "codeWords",
                Math.max(2, length),
                "end",
                fetch.firstAddress() + length));
        model.put("longest", bench.loads.stream().mapToInt(Load::lines).max().orElseThrow());
        model.put(
                "exits",
                IntStream.range(0, length)
                        .filter(address -> exits[address])
                        .mapToObj(address -> fetch.firstAddress() + address)
                        .toList());
        bench.files.put(
                NAME + ".v",
                new Pins()
                        .module(NAME, "testbench.v", model, watched(wrapper))
                        .text()
                        .getBytes(UTF_8));
        return bench.files;
    }

    /** The wrapper's outputs, which the test bench may leave unread. */
    private static Set<String> watched(Wrapper wrapper) {
        return wrapper.top().pins().stream().filter(Pin::output).map(Pin::name).collect(Collectors.toSet());
    }

    private void add(String file, Image image, long first, Net load, Net address, Net data) {
        String words = new String(ImageFormat.HEX.write(image, false, ""), UTF_8);
        files.put(file, Templates.fill("image.hex", Map.of("words", words)).getBytes(UTF_8));
        loads.add(new Load(file, "image" + loads.size(), Math.max(1, image.words()), first, load, address, data));
    }
}
