package convoy.backend;

import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.select.SelectCustomOperations;
import convoy.common.TestFiles;
import convoy.common.io.UserFiles;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.testing.MachineBuilder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Machines by the short descriptions that {@code .mir} tests give: an example's name, or {@code plain} and what it has
 * besides, as in {@code plain alu=mac,neg lsu=ald32 control=hwloop guards=none opp=FILE}.
 */
public final class Machines {
    static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    private static final Map<String, Plugin> PLUGINS = new ConcurrentHashMap<>();

    private Machines() {}

    public static InstructionInfo info(String description) {
        return new InstructionInfo(plugin(description).target());
    }

    static Passes passes(InstructionInfo machine, CodeOptions options, int addressBits) {
        return new Passes(
                machine,
                new SelectCustomOperations(machine, new CodeModel(addressBits, addressBits)),
                options,
                new CodeModel(addressBits, addressBits),
                false,
                PassListener.NONE);
    }

    static Plugin plugin(String description) {
        return PLUGINS.computeIfAbsent(description, Machines::build);
    }

    private static Plugin build(String description) {
        List<String> words = List.of(description.split("\\s+"));
        if (!words.get(0).equals("plain")) {
            return Plugin.build(TestFiles.example(description), OperationSet.BASE);
        }
        Map<String, String> parts = new HashMap<>(Map.of(
                "alu", "add sub and ior xor eq gt gtu shl shr shru mul",
                "lsu", "ld32 ld16 ldu16 ld8 ldu8 st32 st16 st8",
                "control", "jump call"));
        OperationSet operations = OperationSet.BASE;
        for (String word : words.subList(1, words.size())) {
            String[] pair = word.split("=", 2);
            if (pair[0].equals("opp")) {
                operations = new OppReader()
                        .add(pair[1], UserFiles.read(ROOT.resolve(pair[1])))
                        .operations();
            } else if (parts.containsKey(pair[0])) {
                parts.merge(pair[0], " " + pair[1].replace(',', ' '), String::concat);
            } else if (!word.equals("guards=none")) {
                throw new IllegalArgumentException("a plain machine cannot have " + word);
            }
        }
        return Plugin.build(plain(parts, operations, !words.contains("guards=none")), operations);
    }

    private static Machine plain(Map<String, String> parts, OperationSet operations, boolean guarded) {
        Supplier<List<Integer>> buses = () -> List.of(0, 1, 2);
        MachineBuilder builder = new MachineBuilder(32, List.of(Machine.Flag.LITTLE_ENDIAN));
        buses.get().forEach(unused -> builder.bus(32, true, guarded ? MachineBuilder.bothWays("bool", 2) : List.of()));
        builder.define(operations);
        builder.space("instructions", 0, 65535);
        builder.space("data", 0, 65535, 0);
        builder.unit("alu", null, pipelined(1, parts.getOrDefault("alu", "") + " stdout"), buses);
        builder.unit("lsu", "data", pipelined(3, parts.getOrDefault("lsu", "")), buses);
        builder.file(new RegisterFile("rf", RegisterFile.Type.NORMAL, 16, 32, 0, List.of(), false), 2, 1, buses);
        builder.file(new RegisterFile("bool", RegisterFile.Type.NORMAL, 2, 1, 0, List.of(), false), 1, 1, buses);
        builder.control(parts.getOrDefault("control", ""), 2, 1, buses);
        return builder.build();
    }
}
