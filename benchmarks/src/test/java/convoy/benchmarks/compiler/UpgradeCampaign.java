package convoy.benchmarks.compiler;

import convoy.benchmarks.code.Suite;
import convoy.common.ConvoyException;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.RandomMachines;
import convoy.explore.machine.Buses;
import convoy.explore.machine.Components;
import convoy.explore.machine.RegisterFiles;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures how often more hardware costs cycles. The smaller machine's code would run on the larger one as it is. */
@Command(
        name = "upgrades",
        mixinStandardHelpOptions = true,
        description = "Gives random machines one more bus, unit or register, and counts the programs that get slower.")
public final class UpgradeCampaign implements Callable<Integer> {
    /** A program that takes so many times its cycles counts as slower. */
    private static final double TOLERANCE = 1.02;

    private static final long MAX_CYCLES = 3_000_000_000L;

    enum Upgrade {
        BUS,
        UNIT,
        REGISTER;

        /** The seed chooses the unit to copy, or the file to enlarge. */
        Machine of(Machine machine, long seed, int registers) {
            SplittableRandom random = new SplittableRandom(seed);
            List<FunctionUnit> units = machine.functionUnits().stream()
                    .filter(unit -> !unit.name().equals("io"))
                    .toList();
            List<RegisterFile> files = machine.registerFiles().stream()
                    .filter(file -> file.width() == machine.wordBits() && file.type() == RegisterFile.Type.NORMAL)
                    .toList();
            RegisterFile file = files.get(random.nextInt(files.size()));
            return switch (this) {
                case BUS -> Buses.setCount(machine, machine.buses().size() + 1);
                case UNIT ->
                    Components.setCopies(
                            machine, units.get(random.nextInt(units.size())).name(), 2);
                case REGISTER -> RegisterFiles.setSize(machine, file::equals, file.size() + registers);
            };
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code ratio} is that of the cycles after the upgrade to those before. */
    record Outcome(Upgrade upgrade, double ratio) {}

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--random", description = "How many machines to generate (default: ${DEFAULT-VALUE}).")
    int random = 60;

    @Option(names = "--programs", description = "How many programs to run on each (default: ${DEFAULT-VALUE}).")
    int programsEach = 1;

    @Option(names = "--from", paramLabel = "DIR", description = "The programs, as for benchmarks/code --suite.")
    Path directory = Path.of(System.getProperty("convoy.root"), "benchmarks", "programs");

    @Option(
            names = "--spare-buses",
            description = "Give each machine so many more buses first, so that another seldom helps and chance shows.")
    int spareBuses;

    @Option(names = "--registers", description = "How many registers to add at once (default: ${DEFAULT-VALUE}).")
    int registers = 1;

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int firstSeed = 1;

    @Parameters(paramLabel = "OPTION", description = "After --, options for cc.")
    List<String> compilerOptions = List.of();

    private final List<Outcome> outcomes = new ArrayList<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new UpgradeCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> programs = new Suite(directory).programs();
        Tally runs = new Tally();
        try (TargetRunner runner = options.newRunner()) {
            options.forEach(
                    IntStream.range(firstSeed, firstSeed + random).boxed().toList(), seed -> {
                        for (int i = 0; i < Math.min(programsEach, programs.size()); i++) {
                            compare(
                                    seed,
                                    programs.get(Math.floorMod(seed * programsEach + i, programs.size())),
                                    runner,
                                    runs);
                        }
                    });
        }
        for (Upgrade upgrade : Upgrade.values()) {
            System.out.println(summary(
                    "A " + upgrade.word(),
                    outcomes.stream().filter(each -> each.upgrade == upgrade).toList()));
        }
        System.out.println(summary("Any of them", outcomes));
        System.out.println("Programs: " + runs);
        return runs.passed() == runs.judged() ? 0 : 1;
    }

    static String summary(String subject, List<Outcome> cases) {
        return String.format(
                Locale.ROOT,
                "%s slows %d of %d cases by over 2%%, and takes %.3f of the cycles in the geometric mean",
                subject,
                cases.stream().filter(each -> each.ratio > TOLERANCE).count(),
                cases.size(),
                Math.exp(cases.stream()
                        .mapToDouble(each -> Math.log(each.ratio))
                        .average()
                        .orElse(0)));
    }

    private void compare(int seed, String program, TargetRunner runner, Tally runs)
            throws IOException, InterruptedException {
        Machine plain = RandomMachines.valid(seed);
        Machine machine = Buses.setCount(plain, plain.buses().size() + spareBuses);
        long before = cycles("random-" + seed, machine, program, runner, runs);
        for (Upgrade upgrade : Upgrade.values()) {
            String name = "random-" + seed + "-" + upgrade.word();
            long after = before == 0 ? 0 : cycles(name, upgrade.of(machine, seed, registers), program, runner, runs);
            if (after > TOLERANCE * before) {
                System.out.printf(
                        Locale.ROOT,
                        "%s on %s.adf: %d cycles, after %d (+%.1f%%)%n",
                        program,
                        name,
                        after,
                        before,
                        100.0 * (after - before) / before);
            }
            synchronized (outcomes) {
                if (after > 0) {
                    outcomes.add(new Outcome(upgrade, (double) after / before));
                }
            }
        }
    }

    /** Zero if the program fails. */
    private long cycles(String name, Machine machine, String program, TargetRunner runner, Tally runs)
            throws IOException, InterruptedException {
        Path adf = Files.write(options.work().resolve(name + ".adf"), AdfWriter.write(machine));
        List<String> arguments = new ArrayList<>(compilerOptions);
        Suite suite = new Suite(directory);
        suite.sources(program).forEach(source -> arguments.add(source.toString()));
        try {
            Request request = TargetRunner.request(adf, arguments);
            Execution run =
                    Execution.of(request.machine(), runner.compile(request).program(), MAX_CYCLES);
            boolean right = run.output().equals(suite.expected(program));
            runs.add(adf, arguments, right ? "" : "printed " + run.output());
            return right ? run.cycles() : 0;
        } catch (ConvoyException e) {
            runs.add(adf, arguments, String.valueOf(e.getMessage()));
            return 0;
        }
    }
}
