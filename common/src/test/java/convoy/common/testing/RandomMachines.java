package convoy.common.testing;

import static convoy.common.testing.MachineBuilder.blocking;
import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.MachineBuilder.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded machines that can run C and print. However sparse they are, every unit can exchange values with the first
 * register file, directly or through a second one.
 */
public final class RandomMachines {
    private enum Conditions {
        BOOLEAN_FILE,
        ONE_POLARITY,
        GENERAL_REGISTER,
        RESULT_PORT,
        BRANCH_ON_VALUE,
        BRANCH_ON_COMPARISON
    }

    private final SplittableRandom random;
    private final boolean wide;
    private final boolean littleEndian;
    private final int buses;
    private final double density;
    private final Conditions conditions;
    /** Buses from 0 up to this reach the first register file. Bus 0 has guards and a useful immediate. */
    private final int hubs;
    /** Whether some units lie only on the other buses, behind a second file. */
    private final boolean hasSatellite;

    private final MachineBuilder builder;

    private RandomMachines(long seed, boolean allowWide) {
        random = new SplittableRandom(seed);
        wide = chance(0.15) && allowWide;
        littleEndian = chance(0.5) || wide;
        buses = pick(1, 2, 2, 3, 3, 4, 4, 5, 6, 8);
        density = pick(0.0, 0.3, 0.6, 1.0, 1.0);
        hubs = density == 1 ? buses : random.nextInt(1, buses + 1);
        hasSatellite = hubs < buses && chance(0.5);
        conditions = chance(0.4) ? Conditions.BOOLEAN_FILE : pick(Conditions.values());
        List<Machine.Flag> flags = new ArrayList<>();
        flags.addAll(littleEndian ? List.of(Machine.Flag.LITTLE_ENDIAN) : List.of());
        flags.addAll(wide ? List.of(Machine.Flag.BITNESS64) : List.of());
        flags.addAll(chance(0.15) ? List.of(Machine.Flag.TRIGGER_INVALIDATES_OLD_RESULTS) : List.of());
        builder = new MachineBuilder(wordBits(), flags);
    }

    /** About one in seven is a 64-bit machine. */
    public static Machine valid(long seed) {
        return new RandomMachines(seed, true).build();
    }

    public static Machine valid32(long seed) {
        return new RandomMachines(seed, false).build();
    }

    private Machine build() {
        int guardLatency = pick(1, 1, 1, 2, 0);
        boolean usesBooleans = conditions == Conditions.BOOLEAN_FILE || conditions == Conditions.ONE_POLARITY;
        int booleans = random.nextInt(1, 5);
        addBuses(booleans);
        addUnits();
        addFiles(usesBooleans ? booleans : 0, guardLatency == 0 ? 1 : pick(0, 0, 0, 1));
        builder.space("instructions", 0, (1L << pick(18, 20, 24)) - 1);
        builder.space("data", pick(0, 0, 0, 256), (1L << pick(18, 20, 24)) - 1, 0);
        String branches =
                switch (conditions) {
                    case BRANCH_ON_VALUE -> pick(" bnz", " bz1 bnz1");
                    case BRANCH_ON_COMPARISON -> " beq bne" + some("bgt bgtu bge bgeu blt bltu ble bleu", 0.6);
                    default -> chance(0.15) ? " bnz beq" : "";
                };
        builder.control(
                "jump call" + branches + some("jumpr", 0.15), random.nextInt(1, 6), guardLatency, () -> withBus(0));
        addLongImmediates();
        return builder.build();
    }

    private void addBuses(int booleans) {
        List<Guard> guards =
                switch (conditions) {
                    case BOOLEAN_FILE -> MachineBuilder.bothWays("bool", booleans);
                    case ONE_POLARITY ->
                        MachineBuilder.bothWays("bool", booleans).stream()
                                .filter(guard -> !guard.inverted())
                                .toList();
                    case GENERAL_REGISTER ->
                        List.of(new Guard.OfRegister("rf0", 5, false), new Guard.OfRegister("rf0", 5, true));
                    case RESULT_PORT ->
                        List.of(new Guard.OfPort("alu0", "out1", false), new Guard.OfPort("alu0", "out1", true));
                    case BRANCH_ON_VALUE, BRANCH_ON_COMPARISON -> List.of();
                };
        builder.bus(pick(8, 12, 16, 20, 32, 32), chance(0.6), guards);
        for (int bus = 1; bus < buses; bus++) {
            builder.bus(pick(0, 3, 6, 8, 12, 16, 32), chance(0.6), chance(0.7) ? guards : List.of());
        }
    }

    private void addUnits() {
        String shifts = pick("shl shr shru", "shl shr shru", wide ? "shr1_64 shru1_64" : "shr1_32 shru1_32");
        String extras = "ne ge geu lt ltu le leu neg not min max minu maxu abs rotl rotr shl1add shl2add select";
        String extensions = wide ? " sxq64 sxh64 sxw64" : some("sxqw sxhw andn", 0.4);
        unit(
                "alu0",
                null,
                pipelined(
                        pick(1, 1, 1, 2),
                        sized("add sub and ior xor eq gt gtu " + shifts + some(extras, 0.25)) + extensions));
        for (int i = random.nextInt(3); i > 0; i--) {
            List<Timing> operations = new ArrayList<>(pipelined(1, sized("add" + some("sub and ior xor eq gt", 0.6))));
            operations.addAll(pipelined(random.nextInt(1, 4), sized("shl" + some("shr shru mul", 0.5))));
            unit("alu" + i, null, operations);
        }
        if (chance(0.6)) {
            int latency = random.nextInt(1, 6);
            unit(
                    "mul",
                    null,
                    blocking(
                            latency,
                            chance(0.3) ? latency : 0,
                            sized("mul" + some("mac", 0.4)) + (wide ? "" : some("mulhi mulhiu", 0.3))));
        }
        if (chance(0.3)) {
            int latency = random.nextInt(3, 20);
            unit("divider", null, blocking(latency, latency - 1, sized("divu" + some("div mod modu", 0.7))));
        }
        if (chance(0.25) && !wide) {
            List<Timing> operations = new ArrayList<>(
                    pipelined(random.nextInt(2, 6), "addf" + some("subf mulf divf cif cfi cifu cfiu sqrtf", 0.7)));
            operations.addAll(pipelined(1, "negf" + some("absf eqf nef gtf gef ltf lef", 0.6)));
            unit("fpu", null, operations);
        }
        String memory = littleEndian
                ? "ld32 st32 st16 st8 " + pick("ld16 ldu16 ld8 ldu8", "ld16 ldu16 ld8 ldu8", "ldu16 ldu8", "ld16 ld8")
                        + (wide ? " ld64 st64 ldu32" : some("ald32 ast32 aldu8", 0.15))
                : "ldw stw sth stq " + pick("ldh ldhu ldq ldqu", "ldh ldhu ldq ldqu", "ldhu ldqu", "ldh ldq");
        for (int i = pick(0, 0, 0, 1); i >= 0; i--) {
            unit("lsu" + i, "data", pipelined(random.nextInt(1, 6), memory));
        }
        unit("io", null, pipelined(1, "stdout"));
    }

    private void unit(String name, @Nullable String space, List<Timing> operations) {
        boolean remote = hasSatellite && chance(0.3);
        // Operands without registers must all arrive in one cycle, which takes buses and read ports enough.
        boolean noRegister = density == 1 && buses >= 3 && chance(0.15);
        Supplier<List<Integer>> wiring = remote ? () -> List.of(random.nextInt(hubs, buses)) : this::nearHub;
        builder.unit(name, space, operations, wiring, pick(1, 1, 2), noRegister);
    }

    private void addFiles(int booleans, int guardLatency) {
        int reads = density == 1 && buses >= 3 ? 3 : random.nextInt(1, 4);
        RegisterFile first = new RegisterFile(
                "rf0",
                RegisterFile.Type.NORMAL,
                pick(9, 12, 16, 16, 32, 32, 64, 300),
                wordBits(),
                guardLatency,
                List.of(),
                chance(0.2));
        builder.file(first, reads, random.nextInt(1, 3), () -> range(hubs));
        if (hasSatellite) {
            builder.file("satellite", pick(4, 8, 16), wordBits(), pick(1, 2), 1, () -> range(buses));
        }
        for (int i = pick(0, 0, 1, 2); i > 0; i--) {
            RegisterFile.Type type = chance(0.15) ? RegisterFile.Type.RESERVED : RegisterFile.Type.NORMAL;
            builder.file(
                    new RegisterFile("rf" + i, type, pick(2, 8, 16), wordBits(), 0, List.of(), false),
                    pick(1, 2),
                    1,
                    this::nearHub);
        }
        if (booleans > 0) {
            builder.file(
                    new RegisterFile("bool", RegisterFile.Type.NORMAL, booleans, 1, guardLatency, List.of(), false),
                    1,
                    1,
                    this::nearHub);
        }
    }

    private void addLongImmediates() {
        if (chance(0.35)) {
            return;
        }
        builder.immediateUnit("imm", pick(1, 1, 2, 4), chance(0.5), this::nearHub);
        String last = "B" + (buses - 1);
        if (chance(0.5)) {
            builder.template("imm", pick(12, 16, 20), last);
        }
        if (buses > 1 && chance(0.6)) {
            builder.template("imm", 16, "B" + (buses - 2), last);
        } else {
            builder.template("imm", pick(24, 32, 32), chance(0.4) ? "immediate_slot" : last);
        }
    }

    private List<Integer> nearHub() {
        return withBus(random.nextInt(hubs));
    }

    private List<Integer> withBus(int certain) {
        return IntStream.range(0, buses)
                .filter(bus -> bus == certain || chance(density))
                .boxed()
                .toList();
    }

    private static List<Integer> range(int end) {
        return IntStream.range(0, end).boxed().toList();
    }

    /** Each of the words with the given chance, each after a space. */
    private String some(String words, double probability) {
        return Stream.of(words.split(" ", -1))
                .filter(word -> chance(probability))
                .map(word -> " " + word)
                .collect(Collectors.joining());
    }

    private String sized(String operations) {
        return wide ? operations.replaceAll("(?<=[a-z])( |$)", "64$1") : operations;
    }

    private int wordBits() {
        return wide ? 64 : 32;
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
