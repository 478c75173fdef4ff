package convoy.benchmarks.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import convoy.backend.MachineCheck;
import convoy.common.ConvoyException;
import convoy.common.host.Confinement;
import convoy.common.host.DiskFiles;
import convoy.common.host.Host;
import convoy.common.job.JobResult;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.RandomProgram;
import convoy.common.sim.SimulationException;
import convoy.common.sim.Simulator;
import convoy.common.store.DiskCache;
import convoy.common.testing.RandomMachines;
import convoy.explore.machine.Units;
import convoy.hardware.cosim.RtlModel;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlDirectory;
import convoy.hardware.rtl.RtlFiles;
import convoy.hardware.unit.UserModule;
import convoy.ops.testing.TargetRunner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks the Verilog of real and random machines against the simulator, the linter and Yosys. */
@Command(
        name = "rtl",
        mixinStandardHelpOptions = true,
        description = "Runs programs on the Verilog of many machines, with and without stalls, beside the simulator.")
public final class RtlCampaign implements Callable<Integer> {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));
    private static final Path SHORT_PROGRAM =
            ROOT.resolve("benchmarks/src/test/resources/convoy/benchmarks/compiler/a-bit-of-everything.c");
    private static final Path HOST_PROGRAM = SHORT_PROGRAM.resolveSibling("echo.c");
    private static final String SHORT_OUTPUT = "86c83961\n";
    private static final int RANDOM_CYCLES = 2000;
    private static final Duration TOOL_LIMIT = Duration.ofMinutes(20);

    enum Part {
        RANDOM,
        RESHAPED,
        CONFORMANCE,
        BENCHMARKS,
        GATES
    }

    /** @param output null if the program may print anything, and may fail */
    private record Run(String name, Program program, String output) {}

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--only", split = ",", description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
    List<Part> parts = List.of(Part.values());

    @Option(
            names = "--shared",
            paramLabel = "DIR",
            description = "Holds machines and conformance (default: ../shared).")
    Path shared = ROOT.resolve("../shared");

    @Option(names = "--random", description = "How many machines to generate (default: ${DEFAULT-VALUE}).")
    int random = 100;

    @Option(
            names = "--reshaped",
            description = "How many more to give odd widths, guards and spaces (default: ${DEFAULT-VALUE}).")
    int reshaped = 20;

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int firstSeed = 1;

    private final Tally tally = new Tally();
    private final AtomicLong cycles = new AtomicLong();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new RtlCampaign())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Path> sharedMachines = files(shared.resolve("machines"), ".*\\.adf");
        if (sharedMachines.isEmpty()) {
            System.out.println("There are no machines in " + shared + ", so only the examples are run.");
        }
        List<Path> named = Stream.concat(options.machines().stream(), sharedMachines.stream())
                .toList();
        try (TargetRunner runner = options.newRunner()) {
            for (Part part : parts) {
                switch (part) {
                    case RANDOM -> options.forEach(seeds(random), seed -> generated("random", seed, runner));
                    case RESHAPED -> options.forEach(seeds(reshaped), seed -> generated("reshaped", seed, runner));
                    case CONFORMANCE -> options.forEach(sharedMachines, this::conformance);
                    case BENCHMARKS -> options.forEach(named, adf -> benchmarks(adf, runner));
                    case GATES -> gates(TargetRunner.exampleMachine("dsp"), runner);
                }
                System.out.println("After " + part + ": " + tally + "; " + cycles + " cycles compared");
            }
        }
        return tally.passed() == tally.judged() ? 0 : 1;
    }

    private List<Integer> seeds(int count) {
        return IntStream.range(firstSeed, firstSeed + count).boxed().toList();
    }

    private void generated(String kind, int seed, TargetRunner runner) throws IOException, InterruptedException {
        Machine plain = RandomMachines.valid(seed);
        Machine machine = kind.equals("random") ? plain : Reshaping.of(plain, seed);
        if (!MachineCheck.problems(machine, OperationSet.BASE).isEmpty()) {
            tally.skip("refused by the check");
            return;
        }
        Path adf = save(kind + "-" + seed, machine);
        List<Run> runs = new ArrayList<>();
        // The generator's jumps may have no guard, which such a bus cannot encode.
        if (machine.buses().stream()
                .allMatch(bus -> bus.hasAlwaysTrueGuard() || bus.conditions().isEmpty())) {
            runs.add(new Run("random moves", RandomProgram.of(machine, seed, 96), null));
        }
        compile(adf, SHORT_PROGRAM, runner)
                .ifPresent(program -> runs.add(new Run(SHORT_PROGRAM.toString(), program, SHORT_OUTPUT)));
        lint(adf, false);
        compare(adf, runs, false);
    }

    private void conformance(Path adf) throws IOException {
        List<Run> runs = new ArrayList<>();
        for (Path file : files(shared.resolve("conformance"), stem(adf) + "\\.\\w+\\.tpef")) {
            Program program = TpefReader.read(file.toString(), Files.readAllBytes(file), AdfReader.read(adf));
            runs.add(new Run(file.toString(), program, null));
        }
        if (!runs.isEmpty()) {
            // The benchmarks need this build too, and find it in the cache.
            compare(adf, runs, parts.contains(Part.BENCHMARKS));
        }
    }

    private void benchmarks(Path original, TargetRunner runner) throws IOException, InterruptedException {
        Machine machine = AdfReader.read(original);
        for (UserModule module : Core.of(machine, OperationSet.BASE).userModules()) {
            System.out.println(stem(original) + ": without unit " + module.unit() + ", which needs a user's module");
            machine = Units.remove(machine, module.unit());
        }
        Path adf = save(stem(original), machine);
        List<Run> runs = new ArrayList<>();
        for (Path source : MachineCampaign.programsIn(ROOT.resolve("benchmarks/programs"))) {
            String expected = Files.readString(MachineCampaign.expectedOf(source));
            compile(adf, source, runner).ifPresent(program -> runs.add(new Run(source.toString(), program, expected)));
        }
        compile(adf, HOST_PROGRAM, runner)
                .ifPresent(program -> runs.add(new Run(HOST_PROGRAM.toString(), program, "hello, world")));
        lint(adf, true);
        compare(adf, runs, true);
        System.out.println(stem(adf) + ": " + runs.size() + " programs");
    }

    private void compare(Path adf, List<Run> runs, boolean optimize) throws IOException {
        Machine machine = AdfReader.read(adf);
        DiskCache cache = new DiskCache(options.work().resolve("cache"));
        try (RtlModel model = RtlModel.build(machine, OperationSet.BASE, List.of(), optimize, cache)) {
            for (Run run : runs) {
                for (int stallSeed : List.of(0, 1)) {
                    tally.add(
                            adf, List.of(run.name, "--rtl-stalls=" + stallSeed), fault(model, machine, run, stallSeed));
                }
            }
        } catch (ConvoyException e) {
            tally.add(adf, List.of(), e.getMessage());
        }
    }

    private String fault(RtlModel model, Machine machine, Run run, int stallSeed) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Simulator simulator = new Simulator(machine, OperationSet.BASE, run.program)
                .output(output)
                .host(new Host(
                        List.of("hello, "),
                        new ByteArrayInputStream("world".getBytes(ISO_8859_1)),
                        new DiskFiles(new Confinement(options.work(), List.of()))))
                .maxCycles(run.output == null ? RANDOM_CYCLES : Long.MAX_VALUE);
        try {
            cycles.addAndGet(model.compare(run.program, simulator, stallSeed, simulator::run)
                    .cycles());
        } catch (SimulationException e) {
            return run.output == null ? "" : e.getMessage();
        } catch (ConvoyException e) {
            return e.getMessage();
        }
        String printed = output.toString(ISO_8859_1);
        return run.output == null || run.output.equals(printed) ? "" : "printed " + printed;
    }

    private void lint(Path adf, boolean latches) throws IOException, InterruptedException {
        String command = "verilator --lint-only -Wall *.v"
                + (latches ? " && yosys -q -p 'proc; check -assert; select -assert-none t:$*latch*' *.v" : "");
        tally.add(adf, List.of("(lint)"), shell(write(adf, null), command).isPresent() ? "" : "fails: " + command);
    }

    /** The netlist takes the place of the core under the same test bench. */
    private void gates(Path adf, TargetRunner runner) throws IOException, InterruptedException {
        Program program = compile(adf, SHORT_PROGRAM, runner).orElseThrow();
        long expected = new Simulator(AdfReader.read(adf), OperationSet.BASE, program)
                .run()
                .cycles();
        String printed = shell(write(adf, program), "make -s gates").orElse("nothing");
        boolean right = printed.equals(SHORT_OUTPUT + "cycles: " + expected + "\n");
        tally.add(adf, List.of("(make gates)"), right ? "" : "printed " + printed);
    }

    private Optional<Program> compile(Path adf, Path source, TargetRunner runner) throws InterruptedException {
        List<String> arguments = List.of("-O3", source.toString());
        JobResult result = runner.compile(TargetRunner.request(adf, arguments));
        byte[] tpef = result.tpef();
        // Only reshaping makes a port too narrow for the program, such as a return address of 8 bits.
        if (tpef == null
                && stem(adf).startsWith("reshaped-")
                && MachineCampaign.NAMED_PORT
                        .matcher(result.diagnostics().toString())
                        .find()) {
            tally.skip("refused for a named port");
        } else if (tpef == null) {
            tally.add(adf, arguments, "does not compile: " + result.diagnostics());
        }
        return Optional.ofNullable(tpef).map(bytes -> TpefReader.read(source.toString(), bytes, AdfReader.read(adf)));
    }

    private Path write(Path adf, Program program) throws IOException {
        Path directory = options.work().resolve("rtl-" + stem(adf));
        RtlDirectory.write(directory, RtlFiles.of(Core.of(AdfReader.read(adf), OperationSet.BASE), Map.of(), program));
        return directory;
    }

    private static Optional<String> shell(Path directory, String command) throws IOException, InterruptedException {
        return HostProcess.output(directory, TOOL_LIMIT, List.of("sh", "-c", command));
    }

    private Path save(String name, Machine machine) throws IOException {
        return Files.write(options.work().resolve(name + ".adf"), AdfWriter.write(machine));
    }

    private static String stem(Path adf) {
        return adf.getFileName().toString().replaceFirst("\\.adf$", "");
    }

    private static List<Path> files(Path directory, String pattern) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(directory)) {
            return all.filter(file -> file.getFileName().toString().matches(pattern))
                    .sorted()
                    .toList();
        }
    }
}
