package convoy.benchmarks.design;

import convoy.benchmarks.code.Suite;
import convoy.benchmarks.costs.Synthesis;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.MachineFiles;
import convoy.common.job.Progress;
import convoy.common.operation.OperationSet;
import convoy.common.store.DiskCache;
import convoy.explore.design.DesignDirectory;
import convoy.explore.design.DesignPoint;
import convoy.explore.design.DesignResult;
import convoy.explore.design.Designer;
import convoy.explore.design.Evaluator;
import convoy.explore.design.Goal;
import convoy.explore.design.Sketch;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Workload;
import convoy.hardware.rtl.Core;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.explore.CompilerToolchain;
import convoy.ops.explore.ProgramRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Designs a machine for each kernel within the LUTs of two machines that were made by hand, and compares them. */
@Command(
        name = "benchmarks/design",
        mixinStandardHelpOptions = true,
        description = "Prints each designed machine's cycles and run time against the machine whose LUTs it had to keep"
                + " to, and exits with 1 if a target is missed. 'benchmarks/cluster design' times workers.")
public final class DesignBenchmark implements Callable<Integer> {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root", "."));
    private static final long MAX_CYCLES = 1_000_000_000;

    /** A machine, and the share of its cycles that a designed one may take. */
    private record Rival(String name, Path adf, double target) {}

    private static final List<Rival> RIVALS = List.of(
            new Rival("small_2c", ROOT.resolve("../shared/machines/small_2c.adf"), 0.5),
            new Rival("dsp", ROOT.resolve("examples/machines/dsp.adf"), 0.65));

    private record Row(
            DesignPoint rival, DesignPoint best, @Nullable DesignPoint random) {}

    @Option(names = "--suite", paramLabel = "DIR", description = "These programs instead of the twelve kernels.")
    private Path suite = ROOT.resolve("benchmarks/programs");

    @Option(names = "-m", paramLabel = "REGEX", description = "Only small_2c, or only dsp.")
    private Pattern machineFilter = Pattern.compile("");

    @Option(names = "-p", paramLabel = "REGEX", description = "Only programs whose name contains this.")
    private Pattern programFilter = Pattern.compile("");

    @Option(names = "--trials", paramLabel = "N", description = "As for design.")
    private int trials = Designer.DEFAULT_TRIALS;

    @Option(names = "--seed", paramLabel = "N", description = "As for design.")
    private long seed = 1;

    @Option(names = "--log", description = "As for design.")
    private boolean log;

    @Option(names = "-j", paramLabel = "N", description = "Work on this many threads (default: all cores).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--random", description = "Also search at random, with as many trials.")
    private boolean random;

    @Option(
            names = "--others",
            description = "Also run every other program on each best machine, and check its output.")
    private boolean others;

    @Option(names = "--yosys", paramLabel = "REGEX", description = "Synthesize the best machines for these programs.")
    private @Nullable Pattern synthesized;

    @Option(names = "--keep", paramLabel = "DIR", description = "Keep the cache and the machines here.")
    private @Nullable Path keep;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new DesignBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Path directory = keep != null ? Files.createDirectories(keep) : Files.createTempDirectory("convoy-design");
        boolean met = true;
        try (Compiler compiler = new Compiler(directory.resolve("cache"), threads)) {
            for (Rival rival : RIVALS) {
                if (machineFilter.matcher(rival.name).find()) {
                    met &= compare(rival, compiler, directory);
                }
            }
        } finally {
            if (keep == null) {
                PathUtils.deleteDirectory(directory);
            }
        }
        return met ? 0 : 1;
    }

    private boolean compare(Rival rival, Compiler compiler, Path directory) throws Exception {
        CompilerToolchain toolchain =
                new CompilerToolchain(compiler, job -> compiler.run(job, Progress.NONE), any -> {});
        Bench bench = new Bench(toolchain, new DiskCache(directory.resolve("cache")), threads, any -> {});
        List<Row> rows = new ArrayList<>();
        for (String program : new Suite(suite).programs()) {
            if (programFilter.matcher(program).find()) {
                Workload workload = toolchain.workload(
                        new ProgramRequest(program, machine -> request(machine, program), MAX_CYCLES));
                Row row = measure(rival, bench, workload, directory.resolve(rival.name + "." + program));
                rows.add(row);
                if (others) {
                    runAll(compiler, row.best.sketch().files("best.adf"));
                }
                if (synthesized != null && synthesized.matcher(program).find()) {
                    synthesize(row.best, directory);
                }
            }
        }
        double cycles = mean(rows, row -> row.best.cycles() / row.rival.cycles());
        double time = mean(rows, row -> row.best.microseconds() / row.rival.microseconds());
        say(
                "against %s: %.3f of the cycles (target %.2f), %.3f of the run time (target 1)",
                rival.name, cycles, rival.target, time);
        double chance = random ? mean(rows, row -> row.best.microseconds() / row.random.microseconds()) : 0;
        if (random) {
            say(
                    "against random search: %.3f of the run time, and faster for %d of %d programs",
                    chance,
                    rows.stream()
                            .filter(row -> row.best.microseconds() < row.random.microseconds())
                            .count(),
                    rows.size());
        }
        return cycles <= rival.target && time <= 1 && chance < 1;
    }

    private Request request(MachineFiles machine, String program) {
        return Request.of(machine, new Suite(suite).sources(program).toArray(Path[]::new));
    }

    private Row measure(Rival rival, Bench bench, Workload workload, Path output) throws Exception {
        try (Evaluator evaluator = new Evaluator(bench, List.of(workload), threads)) {
            MachineFiles given = Request.readMachine(rival.adf);
            Sketch sketch = new Sketch(given.machine(), given.operations());
            DesignPoint theirs = evaluator
                    .start(sketch, evaluator.subject(sketch, rival.name))
                    .await();
            Goal goal = new Goal(theirs.cost().luts(), null);
            long start = System.nanoTime();
            double searching = Threads.cpuSeconds();
            DesignResult result = design(bench, workload, goal);
            DesignPoint best = result.best().orElseThrow(() -> new ConvoyException(result.shortfall()));
            say(
                    "%-8s %-8s %s: %.3f of the cycles, %.3f of the run time, in %.0f s, of which choosing took %.0f s",
                    rival.name,
                    workload.name(),
                    best,
                    best.cycles() / theirs.cycles(),
                    best.microseconds() / theirs.microseconds(),
                    (System.nanoTime() - start) / 1e9,
                    Threads.cpuSeconds() - searching);
            DesignDirectory files = new DesignDirectory(output);
            files.create();
            files.write(result, Map.of());
            DesignPoint lucky = null;
            if (random) {
                OperationSet invented = best.sketch().known();
                lucky = goal.choose(new RandomSearch(seed, invented).run(evaluator, goal.maxLuts(), result.trials()));
                say("         at random: %s", lucky);
            }
            return new Row(theirs, best, lucky);
        }
    }

    private DesignResult design(Bench bench, Workload workload, Goal goal) throws InterruptedException {
        Designer.Settings settings = new Designer.Settings(goal, trials, Designer.DEFAULT_BATCH, seed);
        try (Designer designer =
                new Designer(bench, List.of(workload), null, OperationSet.BASE, settings, threads, trial -> {
                    if (log || trial.refusal() != null) {
                        say("%s", trial);
                    }
                })) {
            return designer.run().orElseThrow();
        }
    }

    private void runAll(Compiler compiler, MachineFiles machine) throws InterruptedException {
        Suite programs = new Suite(suite);
        for (String program : programs.programs()) {
            byte[] tpef = compiler.compile(request(machine, program)).program();
            if (!Execution.of(machine, tpef, MAX_CYCLES).output().equals(programs.expected(program))) {
                throw new ConvoyException(program + " gives the wrong output on that machine");
            }
        }
        say("         all %d programs run right on it", programs.programs().size());
    }

    private static void synthesize(DesignPoint point, Path directory) throws IOException, InterruptedException {
        Synthesis synthesis =
                Synthesis.of(Core.of(point.sketch().machine(), point.sketch().known()), directory.resolve("yosys"));
        say("         Yosys: %,d LUTs, %.2f ns", synthesis.total().luts(), synthesis.delay());
    }

    private static double mean(List<Row> rows, ToDoubleFunction<Row> ratio) {
        return Math.exp(
                rows.stream().mapToDouble(ratio).map(Math::log).average().orElse(Double.NaN));
    }

    private static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
