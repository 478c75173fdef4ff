package convoy.benchmarks.costs;

import static convoy.common.testing.MachineBuilder.blocking;
import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.testing.MachineBuilder;
import convoy.common.testing.MachineBuilder.Timing;
import convoy.common.testing.RandomMachines;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded machines that span what a search may try: 1 to 12 buses, sparse and full, files with many ports, custom
 * operations, and units at short and long latencies. Every third is one of the compiler tests' random machines.
 */
final class CostMachines {
    /** A machine with the definitions of its operations. */
    record Subject(String name, Machine machine, OperationSet operations) {}

    private static final int[] BUSES = {1, 4, 2, 8, 3, 1, 6, 2, 12, 3, 5, 2, 10};

    private final SplittableRandom random;
    private final int buses;
    private final double density;
    private final MachineBuilder builder = new MachineBuilder(32, List.of(Machine.Flag.LITTLE_ENDIAN));
    private final List<Operation> custom = new ArrayList<>();

    private CostMachines(int seed) {
        random = new SplittableRandom(seed);
        buses = BUSES[seed % BUSES.length];
        density = pick(0.15, 0.4, 0.7, 1.0, 1.0);
        for (int i = pick(0, 1, 1, 2, 3); i > 0; i--) {
            custom.add(customOperation("custom" + i));
        }
    }

    static Subject of(int seed) {
        String name = "seed-" + seed;
        if (seed % 3 == 2) {
            return new Subject(name, RandomMachines.valid(seed), OperationSet.BASE);
        }
        CostMachines generator = new CostMachines(seed);
        OperationSet operations = new OperationSet(generator.custom);
        generator.builder.define(operations);
        return new Subject(name, generator.build(), operations);
    }

    private Machine build() {
        int booleans = pick(1, 2, 2, 4);
        for (int bus = 0; bus < buses; bus++) {
            List<Guard> guards = bus == 0 || chance(0.6) ? MachineBuilder.bothWays("bool", booleans) : List.of();
            builder.bus(bus == 0 ? pick(12, 16, 32) : pick(0, 6, 12, 16, 32), chance(0.7), guards);
        }
        addUnits();
        for (int i = random.nextInt(1, 2 + buses / 4); i > 0; i--) {
            int reads = random.nextInt(1, 2 + Math.min(buses, 8));
            int writes = random.nextInt(1, 2 + Math.min(buses, 10) / 2);
            builder.file("rf" + i, pick(4, 8, 16, 16, 32, 32, 64, 128), 32, reads, writes, this::wiring);
        }
        builder.file("bool", booleans, 1, 1, 1, this::wiring);
        if (chance(0.6)) {
            builder.immediateUnit("imm", pick(1, 1, 2, 4), true, this::wiring);
            builder.template("imm", 32, "B" + (buses - 1));
        }
        builder.space("instructions", 0, (1L << pick(12, 16, 20)) - 1);
        builder.space("data", 0, (1L << pick(15, 20, 24)) - 1, 0);
        builder.control("jump call" + some("bnz hwloop", 0.2), pick(1, 2, 3, 3), 1, this::wiring);
        return builder.build();
    }

    private void addUnits() {
        String shifts = pick("shl shr shru", "shl shr shru", "shr1_32 shru1_32");
        List<Timing> main = new ArrayList<>(pipelined(
                pick(1, 1, 1, 2, 3),
                "add sub and ior xor eq gt gtu " + shifts
                        + some("ne min max abs shl2add sxqw sxhw select rotl", 0.25)));
        for (Operation operation : custom) {
            List<Timing> timing = pipelined(pick(1, 1, 2, 3), operation.name());
            if (chance(0.3)) {
                main.addAll(timing);
            } else {
                builder.unit(operation.name(), null, timing, this::wiring);
            }
        }
        builder.unit("alu0", null, main, this::wiring);
        for (int i = random.nextInt(1 + buses / 3); i > 0; i--) {
            String operations = "add" + some("sub and ior xor eq gt shl shru", 0.5);
            builder.unit("alu" + i, null, pipelined(pick(1, 1, 2), operations), this::wiring);
        }
        if (chance(0.6)) {
            builder.unit("mul", null, pipelined(pick(1, 2, 3, 4), "mul" + some("mac mulhi", 0.3)), this::wiring);
        }
        if (chance(0.2)) {
            int latency = pick(6, 10, 18, 35);
            builder.unit("div", null, blocking(latency, latency - 1, "divu" + some("div modu", 0.5)), this::wiring);
        }
        if (chance(0.15)) {
            builder.unit(
                    "fpu", null, pipelined(pick(1, 3, 5), "addf" + some("subf mulf cif cfi gtf", 0.5)), this::wiring);
        }
        for (int i = buses > 4 && chance(0.5) ? 1 : 0; i >= 0; i--) {
            String operations = "ld32 st32 st16 st8 ldu16 ldu8" + some("ld16 ld8", 0.6);
            builder.unit("lsu" + i, "data", pipelined(pick(1, 2, 3, 3, 4), operations), this::wiring);
        }
        builder.unit("io", null, pipelined(1, "stdout"), this::wiring);
    }

    /** A chain of integer operations, each on the one before and on an input, an earlier result or a constant. */
    private Operation customOperation(String name) {
        int inputs = random.nextInt(2, 4);
        List<Dag.Step> steps = new ArrayList<>();
        Dag.Argument last = new Dag.Input(0);
        int count = random.nextInt(inputs, 8);
        for (int i = 0; i < count; i++) {
            String operation = pick("add", "add", "sub", "xor", "xor", "and", "ior", "shl", "shru", "mul", "max");
            Dag.Argument other;
            if (i + 1 < inputs) {
                other = new Dag.Input(i + 1);
            } else if (operation.startsWith("sh")) {
                other = new Dag.Literal(random.nextInt(1, 12));
            } else if (chance(0.3)) {
                other = new Dag.Literal(random.nextInt() >>> random.nextInt(20));
            } else {
                other = chance(0.5) ? new Dag.Input(random.nextInt(inputs)) : new Dag.Result(random.nextInt(i), 0);
            }
            steps.add(new Dag.Step(operation, List.of(last, other)));
            last = new Dag.Result(i, 0);
        }
        Operation.Operand word = new Operation.Operand(Operation.OperandType.UNSIGNED, 32, 1, false, List.of());
        return new Operation(
                name,
                Stream.generate(() -> word).limit(inputs).toList(),
                List.of(word),
                List.of(),
                List.of(),
                List.of(new Dag(steps, List.of(last))));
    }

    private List<Integer> wiring() {
        int certain = random.nextInt(buses);
        return IntStream.range(0, buses)
                .filter(bus -> bus == certain || chance(density))
                .boxed()
                .toList();
    }

    private String some(String words, double probability) {
        return Stream.of(words.split(" ", -1))
                .filter(word -> chance(probability))
                .map(word -> " " + word)
                .collect(Collectors.joining());
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
