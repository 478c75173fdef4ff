package convoy.benchmarks.compiler;

import convoy.backend.MachineCheck;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.testing.RandomMachines;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the benchmark programs on machines that nobody has tried, and checks that broken ones are refused. */
@Command(
        name = "machines",
        mixinStandardHelpOptions = true,
        description = "Runs the benchmark programs on random machines, and checks broken ones.")
public final class MachineCampaign implements Callable<Integer> {
    private static final List<List<String>> SETTINGS =
            List.of(List.of("-O3"), List.of("-O0"), List.of("-Os"), List.of("-O3", "--partitions=4"));

    private static final Path TWO_SPACES = Path.of(
            System.getProperty("convoy.root"), "benchmarks/src/test/resources/convoy/benchmarks/compiler/two-spaces.c");
    static final Pattern NAMED_PORT = Pattern.compile("port \\w+\\.\\w+(, whose|;| has \\d+ bits)");

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--random", description = "How many valid machines to generate (default: ${DEFAULT-VALUE}).")
    int random = 200;

    @Option(names = "--broken", description = "How many broken machines to generate (default: ${DEFAULT-VALUE}).")
    int broken = 50;

    @Option(
            names = "--variants",
            description = "How often to take one of --machines with other latencies, delay slots and register counts"
                    + " (default: ${DEFAULT-VALUE}).")
    int variants;

    @Option(
            names = "--damaged",
            description =
                    "How many generated machines to damage at random; each must be refused or work (default: ${DEFAULT-VALUE}).")
    int damaged;

    @Option(
            names = "--reshaped",
            description = "How many generated machines to give other widths, guards, file types and flags; each must be"
                    + " refused or work (default: ${DEFAULT-VALUE}).")
    int reshaped;

    @Option(names = "--programs", description = "How many programs to run on each machine (default: all).")
    int programsEach = Integer.MAX_VALUE;

    @Option(names = "--from", paramLabel = "DIR", description = "Each NAME.c here must print its NAME.expected.")
    Path directory = Path.of(System.getProperty("convoy.root"), "benchmarks", "programs");

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int firstSeed = 1;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new MachineCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Tally runs = new Tally();
        Tally refusals = new Tally();
        List<Path> programs = programsIn(directory);
        try (TargetRunner runner = options.newRunner()) {
            options.forEach(seeds(broken), seed -> refuse(seed, refusals));
            options.forEach(
                    seeds(random),
                    seed -> run(save("random-" + seed, RandomMachines.valid(seed)), seed, programs, runner, runs));
            options.forEach(seeds(damaged), seed -> {
                Machine machine = MachineVariants.damaged(RandomMachines.valid(seed), seed);
                if (MachineCheck.problems(machine, OperationSet.BASE).isEmpty()) {
                    run(save("damaged-" + seed, machine), seed, programs, runner, runs);
                } else {
                    runs.skip("refused by the check");
                }
            });
            options.forEach(seeds(reshaped), seed -> runReshaped(seed, programs, runner, runs));
            options.forEach(seeds(variants), seed -> {
                Path base = options.machines()
                        .get(Math.floorMod(seed, options.machines().size()));
                Machine variant = MachineVariants.varied(AdfReader.read(base), seed);
                run(save("variant-" + seed, variant), seed / options.machines().size(), programs, runner, runs);
            });
        }
        System.out.println("Programs on " + (random + damaged + reshaped + variants) + " machines: " + runs);
        System.out.println("Refusals of broken machines: " + refusals);
        return runs.passed() == runs.judged() && refusals.passed() == broken ? 0 : 1;
    }

    static List<Path> programsIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(".c") && Files.exists(expectedOf(file)))
                    .sorted()
                    .toList();
        }
    }

    static Path expectedOf(Path program) {
        return program.resolveSibling(program.getFileName().toString().replaceFirst("\\.c$", ".expected"));
    }

    private List<Integer> seeds(int count) {
        return IntStream.range(firstSeed, firstSeed + count).boxed().toList();
    }

    private Path save(String name, Machine machine) throws IOException {
        return Files.write(options.work().resolve(name + ".adf"), AdfWriter.write(machine));
    }

    private void runReshaped(int seed, List<Path> programs, TargetRunner runner, Tally tally)
            throws IOException, InterruptedException {
        Machine machine = Reshaping.of(RandomMachines.valid(seed), seed);
        Path adf = save("reshaped-" + seed, machine);
        if (!MachineCheck.problems(machine, OperationSet.BASE).isEmpty()) {
            tally.skip("refused by the check");
            return;
        }
        run(adf, seed, programs, runner, tally);
        if (machine.dataSpace(1).isPresent() && machine.dataSpaces().size() > 1) {
            run(adf, seed, List.of(TWO_SPACES), runner, tally);
        }
    }

    private void run(Path adf, int round, List<Path> programs, TargetRunner runner, Tally tally)
            throws IOException, InterruptedException {
        int count = Math.min(programsEach, programs.size());
        for (int i = 0; i < count; i++) {
            int index = round * count + i;
            Path program = programs.get(Math.floorMod(index, programs.size()));
            List<String> arguments =
                    new ArrayList<>(SETTINGS.get(Math.floorMod(index + index / programs.size(), SETTINGS.size())));
            arguments.add(program.toString());
            TargetRunner.Outcome outcome = runner.run(adf, arguments);
            if (NAMED_PORT.matcher(outcome.fault()).find()) {
                tally.skip("refused for a named port");
                continue;
            }
            boolean right = outcome.output().equals(Files.readString(expectedOf(program)));
            tally.add(adf, arguments, outcome.succeeded() && !right ? "printed " + outcome.output() : outcome.fault());
        }
    }

    private void refuse(int seed, Tally tally) throws IOException {
        BrokenMachine sample = BrokenMachine.of(seed);
        List<String> problems = MachineCheck.problems(sample.machine(), OperationSet.BASE);
        tally.add(
                save("broken-" + seed, sample.machine()),
                List.of(),
                sample.isExplainedBy(problems)
                        ? ""
                        : "has the defect " + sample.defect() + ", but the check says " + problems);
    }
}
