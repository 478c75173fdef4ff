package convoy.hardware.cosim;

import static convoy.common.testing.MachineBuilder.blocking;
import static convoy.common.testing.MachineBuilder.pipelined;
import static convoy.hardware.cosim.Exercise.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.sim.Simulator;
import convoy.common.testing.MachineBuilder;
import convoy.common.testing.MachineBuilder.Timing;
import convoy.common.testing.Slow;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlDirectory;
import convoy.hardware.rtl.RtlFiles;
import convoy.hardware.testing.Tools;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operation that Convoy builds gives the simulator's bits in the simulator's cycle, and passes the linter. */
class OperationLogicTest {
    private static final int LONG_TABLE = 140_000;

    private static final String LOGIC = "add|sub|neg|abs|not|andn?|ior|xor|eq|ne|(min|max|[gl][te])u?|select|shl\\dadd"
            + "|sh(l|ru?)(\\d+_(32|))?|rot[lr]|sx[bqh]w?|sxw|zxw|truncwh|lmbd|addsub|bcast\\d";
    private static final String DIVISION = "(div|mod|rem)u?";
    private static final String PRODUCTS = "mul|mac|mulhi(s?u)?";
    private static final String SIMPLE_FLOAT = "neg|abs|min|max|u?ord|(eq|ne|[gl][te])u?";

    @TempDir
    Path directory;

    @Test
    void thirtyTwoBits() {
        MachineBuilder builder = Exercise.machine(32, true);
        builder.unit("alu", null, pipelined(1, named(LOGIC, "")), ALL);
        builder.unit("multiplier", null, pipelined(3, named(PRODUCTS, "")), ALL);
        builder.unit("divider", null, blocking(12, 11, named(DIVISION, "")), ALL);
        List<Timing> floats = new ArrayList<>(pipelined(1, named(SIMPLE_FLOAT, "f")));
        floats.addAll(pipelined(4, "addf subf mulf cif cifu cfi cfiu"));
        floats.addAll(pipelined(7, "macf msuf"));
        floats.addAll(blocking(16, 5, "divf sqrtf"));
        builder.unit("fpu", null, floats, ALL, 2, false);
        builder.unit("lsu", "scratch", pipelined(2, named("a?(ldu?|st)\\d+", "")), ALL);
        builder.unit("clocks", null, pipelined(1, named("[el]cc|rtc|rtimer|leds|sleep|stdout|read_.*", "")), ALL);
        check(builder.build(), OperationSet.BASE, Boolean.getBoolean("convoy.slow") ? 10_000 : 800);
    }

    @Test
    @Slow
    void floatsAtLength() {
        MachineBuilder builder = Exercise.machine(32, true);
        String arithmetic = "add|sub|mul|div|sqrt|mac|msu|square|invsqrt|" + SIMPLE_FLOAT;
        builder.unit("single", null, pipelined(3, named(arithmetic, "f") + " cif cifu cfi cfiu"), ALL);
        builder.unit("half", null, pipelined(2, named(arithmetic, "h") + " " + named("c(.h|h.)u?", "")), ALL);
        check(builder.build(), OperationSet.BASE, LONG_TABLE);
    }

    /** The bits above a 32-bit result, and above a half, are the simulator's too. */
    @Test
    @Slow
    void sixtyFourBits() {
        MachineBuilder builder = Exercise.machine(64, true);
        builder.unit("alu", null, pipelined(2, named(LOGIC + "|sh(l|ru?)\\d+_", "64") + " apc"), ALL);
        builder.unit("narrow", null, pipelined(1, named(LOGIC + "|" + PRODUCTS, "") + " minf negh absh"), ALL);
        builder.unit("multiplier", null, pipelined(4, "mul64 mac64"), ALL);
        builder.unit("divider", null, blocking(20, 20, named(DIVISION, "64")), ALL);
        builder.unit("lsu", "scratch", pipelined(3, named("a?(ldu?|st)\\d+|ld[dwh]|std", "")), ALL);
        check(builder.build(), OperationSet.BASE, 10_000);
    }

    /** Every latency and blocking time cuts the logic differently. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    @Slow
    void randomTimings(int seed) {
        Random random = new Random(seed);
        MachineBuilder builder = Exercise.machine(32, false);
        List<String> groups = List.of(
                named(LOGIC + "|" + PRODUCTS, ""),
                named(DIVISION, ""),
                "divu",
                "divf sqrtf",
                "divh sqrth addf macf mulf",
                "shl",
                "shr shru");
        for (String group : groups) {
            List<Timing> timings = new ArrayList<>();
            boolean slow = group.contains("div");
            int busy = slow ? random.nextInt(1, 30) : 0;
            for (String name : group.split(" ", -1)) {
                timings.add(new Timing(name, 1 + random.nextInt(slow ? 40 : 4), busy));
            }
            builder.unit("unit" + groups.indexOf(group), null, timings, ALL, 1 + random.nextInt(2), false);
        }
        for (String name : List.of("first", "second")) {
            String accesses = named("(ld|st)[qhwd]u?[248]?|a?(ldu?|st)(8|16|32)", "");
            builder.unit(name, "scratch", pipelined(seed + random.nextInt(2), accesses), ALL);
        }
        builder.unit("cursors", "scratch", pipelined(seed, named("i(ld|st).*", "")), ALL);
        check(builder.build(), OperationSet.BASE, 300);
    }

    /** Some operations extend a narrow port's sign, and a right shift depends on its width. */
    @Test
    @Slow
    void narrowPorts() {
        MachineBuilder builder = Exercise.machine(32, true);
        builder.unit(
                "alu",
                null,
                pipelined(1, named(LOGIC + "|" + PRODUCTS + "|" + DIVISION, "(64)?") + " cif cih addf negf"),
                ALL);
        String adf = new String(AdfWriter.write(builder.build()), UTF_8)
                .replaceAll("(<connects-to>alu_in1t</connects-to>\\s*<width>)32", "$116")
                .replaceAll("(<connects-to>alu_in2</connects-to>\\s*<width>)32", "$19");
        check(AdfReader.read("narrow.adf", adf.getBytes(UTF_8)), OperationSet.BASE, Operands.PAIRS + 500);
    }

    @Test
    void graphs() {
        Random random = new Random(1);
        List<String> names =
                List.of((named(LOGIC + "|" + PRODUCTS, "") + " add64 shr64 mul64 addf cif").split(" ", -1));
        List<Operation> custom = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            custom.add(operation("graph" + i, randomGraph(names, random)));
        }
        custom.add(operation("masked", maskedGraph()));
        Dag.Argument address = new Dag.Input(0);
        custom.add(operation(
                "at_exchange",
                new Dag(
                        List.of(
                                new Dag.Step("ld32", List.of(address)),
                                new Dag.Step("st16", List.of(address, new Dag.Input(1))),
                                new Dag.Step("graph0", List.of(new Dag.Result(0, 0), address, new Dag.Input(2)))),
                        List.of(new Dag.Result(2, 0), address))));
        OperationSet operations = new OperationSet(custom);
        MachineBuilder builder = Exercise.machine(32, false);
        builder.define(operations);
        List<Timing> timings = new ArrayList<>(pipelined(2, "mul"));
        custom.forEach(each -> timings.add(new Timing(each.name(), 1 + timings.size() % 4, 0)));
        builder.unit("custom", "scratch", timings, ALL);
        builder.unit("lsu", "scratch", pipelined(1, "ldw2 stw2 ldq4 sth2 ldh ldqu stq ldd"), ALL);
        check(builder.build(), operations, 300);
    }

    /** A sum of operations on fields of one, three and five bits, for which the logic is narrowed. */
    private static Dag maskedGraph() {
        List<Dag.Step> steps = new ArrayList<>();
        for (long mask : new long[] {1, 7, 0x1B}) {
            steps.add(new Dag.Step("and", List.of(new Dag.Input(steps.size()), new Dag.Literal(mask))));
        }
        steps.add(new Dag.Step("neg", List.of(new Dag.Result(0, 0))));
        for (String name : "add sub neg and ior xor eq ne gt leu min maxu shr".split(" ", -1)) {
            int total = steps.size() - 1;
            List<Dag.Argument> fields = List.of(new Dag.Result(1, 0), new Dag.Result(2, 0));
            steps.add(new Dag.Step(name, name.equals("neg") ? fields.subList(0, 1) : fields));
            steps.add(new Dag.Step("shl1add", List.of(new Dag.Result(total, 0), new Dag.Result(total + 1, 0))));
        }
        return new Dag(steps, List.of(new Dag.Result(steps.size() - 1, 0), new Dag.Result(3, 0)));
    }

    private static Dag randomGraph(List<String> names, Random random) {
        List<Dag.Argument> values =
                new ArrayList<>(IntStream.range(0, 3).mapToObj(Dag.Input::new).toList());
        List<Dag.Step> steps = new ArrayList<>();
        while (steps.size() < 6) {
            String name = names.get(random.nextInt(names.size()));
            List<Dag.Argument> inputs = new ArrayList<>();
            for (int i = 0;
                    i < OperationSet.BASE.find(name).orElseThrow().inputs().size();
                    i++) {
                inputs.add(
                        i == 1 && (name.equals("lmbd") || random.nextInt(3) == 0)
                                ? new Dag.Literal(name.equals("lmbd") ? 1 : random.nextInt(-4, 70))
                                : values.get(i == 0 ? values.size() - 1 : random.nextInt(values.size())));
            }
            values.add(new Dag.Result(steps.size(), 0));
            steps.add(new Dag.Step(name, inputs));
        }
        return new Dag(steps, List.of(values.get(values.size() - 1), values.get(4)));
    }

    private static Operation operation(String name, Dag graph) {
        Operation.Operand word = new Operation.Operand(Operation.OperandType.RAW, 32, 1, false, List.of());
        return new Operation(
                name, List.of(word, word, word), List.of(word, word), List.of(), List.of(), List.of(graph));
    }

    /** The base operations whose names match. */
    private static String named(String stems, String suffix) {
        return OperationSet.BASE.all().stream()
                .map(Operation::name)
                .filter(name -> name.matches("(" + stems + ")" + suffix))
                .collect(Collectors.joining(" "));
    }

    private void check(Machine machine, OperationSet operations, int rows) {
        Tools.need("verilator", "c++");
        Program program = Exercise.of(machine, operations, rows);
        Simulator simulator = new Simulator(machine, operations, program).output(OutputStream.nullOutputStream());
        try (RtlModel model = RtlModel.build(machine, operations, List.of(), rows >= 10_000, Tools.CACHE)) {
            assertThat(model.compare(program, simulator, 1, simulator::run).cycles())
                    .isEqualTo((long) rows * program.instructions().size());
        }
        RtlDirectory.write(directory, RtlFiles.of(Core.of(machine, operations), Map.of(), null));
        Tools.assertLintClean(directory);
    }
}
