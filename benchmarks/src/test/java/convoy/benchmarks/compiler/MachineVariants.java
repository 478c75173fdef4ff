package convoy.benchmarks.compiler;

import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Changes one aspect of a machine, by editing the regular text that {@link AdfWriter} gives for it. */
public final class MachineVariants {
    /** In the replacement, {@code #} stands for a number from 1 to 8. */
    private record Damage(String pattern, String replacement, double greatestChance) {}

    private static final List<Damage> DAMAGES = List.of(
            new Damage("(?<=</(reads-from|writes-to)>)\\s*<(reads-from|writes-to)><bus>.*?</\\2>", "", 1),
            new Damage("<(operation|ctrl-operation)>\\s*<name>(?!stdout|add|jump|..(32|64|w)<).*?</\\1>", "", 0.5),
            new Damage("<guard><(simple|inverted).*?</guard>", "", 1),
            new Damage("(<register-file name=\"(rf[1-9]|satellite)\">\\s*<type>\\w+</type><size>)\\d+", "$1#", 1),
            new Damage("(<register-file name=\"rf0\">\\s*<type>\\w+</type><size>)\\d+", "$17", 1),
            new Damage("(</extension><width>)\\d+", "$1#", 1),
            new Damage(
                    "(<port name=\"(out\\d|in\\d)\">(?:(?!</port>).)*</width>)(?=\\s*</port>)",
                    "$1<no-register/>",
                    0.3));

    private MachineVariants() {}

    public static Machine withDelaySlots(Machine machine, int delaySlots) {
        return edit(machine, "(?<=<delay-slots>)\\d+", match -> Integer.toString(delaySlots));
    }

    /** Resizes every file of at least 32-bit registers, but keeps the registers that guards name. */
    public static Machine withRegisters(Machine machine, int count) {
        return edit(
                machine,
                "(<register-file name=\"([^\"]+)\">\\s*<type>\\w+</type><size>)(\\d+)(?=</size><width>(\\d+))",
                match -> {
                    int guarded = machine.buses().stream()
                            .flatMap(bus -> bus.guards().stream())
                            .mapToInt(guard -> guard instanceof Guard.OfRegister register
                                            && register.file().equals(match.group(2))
                                    ? register.index() + 1
                                    : 0)
                            .max()
                            .orElse(0);
                    return Integer.parseInt(match.group(4)) < 32
                            ? match.group()
                            : match.group(1) + Math.max(count, guarded);
                });
    }

    /** Gives every output of every operation a latency from 1 to {@code longest}. */
    public static Machine withRandomLatencies(Machine machine, long seed, int longest) {
        SplittableRandom random = new SplittableRandom(seed);
        return edit(
                machine,
                "(<writes name=\"\\d+\"><start-cycle>)\\d+</start-cycle><cycles>\\d+",
                match -> match.group(1) + random.nextInt(longest) + "</start-cycle><cycles>1");
    }

    /** Latencies of 1 to 6, 1 to 5 delay slots and 7 to 300 registers in a file. */
    public static Machine varied(Machine machine, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int registers = random.nextBoolean() ? random.nextInt(7, 17) : random.nextInt(7, 301);
        return withRandomLatencies(
                withRegisters(withDelaySlots(machine, random.nextInt(1, 6)), registers), random.nextLong(), 6);
    }

    /** Loses a random share of its connections, operations, guards, registers and immediate bits. It may not survive. */
    public static Machine damaged(Machine machine, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Machine result = machine;
        for (Damage damage : DAMAGES) {
            double chance = random.nextBoolean() ? 0 : damage.greatestChance * random.nextDouble();
            result = edit(
                    result,
                    damage.pattern,
                    match -> random.nextDouble() >= chance
                            ? "$0"
                            : damage.replacement.replace("#", Integer.toString(random.nextInt(1, 9))));
        }
        return result;
    }

    static Machine edit(Machine machine, String pattern, java.util.function.Function<MatchResult, String> replacement) {
        String adf = new String(AdfWriter.write(machine), StandardCharsets.UTF_8);
        String edited = Pattern.compile(pattern, Pattern.DOTALL).matcher(adf).replaceAll(replacement);
        return AdfReader.read("variant.adf", edited.getBytes(StandardCharsets.UTF_8));
    }
}
