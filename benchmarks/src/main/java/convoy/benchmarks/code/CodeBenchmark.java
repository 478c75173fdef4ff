package convoy.benchmarks.code;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.store.AtomicFile;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Execution;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import convoy.ops.openasip.OpenAsipTools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Compiles and runs the benchmark programs, and compares them with oacc's results. */
@Command(
        name = "benchmarks/code",
        mixinStandardHelpOptions = true,
        description = "Prints cycles, length and compile time for each machine and program, and exits with 1 if any"
                + " program's output is wrong. Compile times are those of a warm process with an empty cache.")
public final class CodeBenchmark implements Callable<Integer> {
    private static final Duration TOOL_LIMIT = Duration.ofMinutes(5);

    /** A program that takes longer is taken to be stuck. */
    private static final long MAX_CYCLES = 2_000_000_000;

    private final Path root = Path.of(System.getProperty("convoy.root", "."));

    @Option(
            names = "--suite",
            paramLabel = "DIR",
            description =
                    "Measure these programs, with --abi=c99, instead of the twelve kernels. Each is NAME.c beside NAME.expected, or a folder of C files and one called expected.")
    private @Nullable Path suite;

    @Option(
            names = "--baseline",
            paramLabel = "TSV",
            description =
                    "For --suite: the pairs to measure, in the columns machine, program and oacc_cycles. Without it, every program runs on every machine.")
    private @Nullable Path baseline;

    @Option(
            names = "--machines",
            paramLabel = "DIR",
            description = "Where OpenASIP's ADF files are (../shared/machines); may be repeated.")
    private List<Path> machines = List.of(root.resolve("../shared/machines"));

    @Option(names = "-m", paramLabel = "REGEX", description = "Only machines whose name contains this.")
    private Pattern machineFilter = Pattern.compile("");

    @Option(names = "-p", paramLabel = "REGEX", description = "Only programs whose name contains this.")
    private Pattern programFilter = Pattern.compile("");

    @Option(names = "-O", paramLabel = "LEVEL", description = "0 to 3, or s.")
    private String level = "3";

    @Option(names = "--partitions", paramLabel = "N", description = "As for cc.")
    private int partitions;

    @Option(names = "--effort", paramLabel = "N", description = "As for cc.")
    private int effort = 1;

    @Option(names = "--disable-pass", paramLabel = "NAME", split = ",", description = "As for cc.")
    private List<String> disabledPasses = List.of();

    @Option(names = "--pgo", description = "As for cc.")
    private boolean pgo;

    @Option(names = "--remarks", description = "As for cc.")
    private boolean remarks;

    @Option(names = "-j", paramLabel = "N", description = "Measure this many pairs at once (default: all cores).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--openasip", description = "Also check each program with ttasim and generatebits from the PATH.")
    private boolean openAsip;

    @Option(names = "--keep", paramLabel = "DIR", description = "Write each MACHINE.PROGRAM.tpef here.")
    private @Nullable Path keep;

    @Option(names = "--summary", description = "Print only failures and means.")
    private boolean summaryOnly;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CodeBenchmark())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(Diagnostic.of("benchmark", failure).message());
                    return ExitCode.SOFTWARE;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Baseline> pairs = pairs().stream()
                .filter(pair -> machineFilter.matcher(pair.machine()).find())
                .filter(pair -> programFilter.matcher(pair.program()).find())
                .toList();
        if (pairs.isEmpty() || !level.matches("[0-3s]")) {
            System.err.println("nothing to measure: check --machines (" + machines + "), -m, -p and -O");
            return ExitCode.USAGE;
        }
        List<Measurement> good = new ArrayList<>();
        Path cache = Files.createTempDirectory("convoy-benchmark");
        ExecutorService pool = Threads.pool("benchmark", threads);
        try (Compiler compiler = new Compiler(cache, threads)) {
            List<Future<Measurement>> rows = new ArrayList<>();
            pairs.forEach(pair -> rows.add(pool.submit(() -> measure(compiler, pair))));
            System.out.println(Measurement.HEADER);
            for (Future<Measurement> pending : rows) {
                Measurement row = Threads.await(pending);
                if (row.fault().isEmpty()) {
                    good.add(row);
                }
                if (!summaryOnly || !row.fault().isEmpty()) {
                    System.out.println(row.row());
                }
            }
        } finally {
            Threads.stop(pool);
            PathUtils.deleteDirectory(cache);
        }
        printMeans(good, row -> row.baseline().machine());
        printMeans(good, row -> row.baseline().program());
        System.out.println("\n" + Measurement.summary("all: " + good.size() + " of " + pairs.size() + " right", good));
        good.stream()
                .filter(row -> row.baseline().cycles() > 0)
                .max(Comparator.comparingDouble(Measurement::cycleRatio))
                .ifPresent(worst -> System.out.println("\nweakest:\n" + worst.row()));
        return good.size() == pairs.size() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private Suite programs() {
        return new Suite(suite != null ? suite : root.resolve("benchmarks/programs"));
    }

    private List<Baseline> pairs() {
        if (suite == null || baseline != null) {
            return Baseline.read(
                    baseline != null ? baseline : programs().directory().resolve("oacc-2.2.tsv"));
        }
        return machines.stream()
                .flatMap(folder -> Suite.list(folder).stream())
                .map(file -> String.valueOf(file.getFileName()))
                .filter(name -> name.endsWith(".adf"))
                .flatMap(name -> programs().programs().stream()
                        .map(program -> new Baseline(FilenameUtils.removeExtension(name), program, 0, 0)))
                .toList();
    }

    private static void printMeans(List<Measurement> rows, java.util.function.Function<Measurement, String> key) {
        Map<String, List<Measurement>> groups =
                rows.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
        if (groups.size() > 1 && groups.size() < rows.size()) {
            System.out.println();
            groups.forEach((name, group) -> System.out.println(Measurement.summary(name, group)));
        }
    }

    private Measurement measure(Compiler compiler, Baseline pair) throws InterruptedException {
        List<Path> places = machines.stream()
                .map(folder -> folder.resolve(pair.machine() + ".adf"))
                .toList();
        Path adf = places.stream().filter(Files::exists).findFirst().orElse(places.get(0));
        try {
            OptimizationLevel chosen = OptimizationLevel.valueOf("O" + level.toUpperCase(Locale.ROOT));
            Request request = new Request(
                    Request.readMachine(adf),
                    Sources.of(programs().sources(pair.program()), "-w"),
                    new LinkOptions(partitions).withWideTypes(suite != null),
                    new CodeOptions(chosen, effort, CodeOptions.DEFAULT, CodeOptions.DEFAULT, remarks)
                            .withoutPasses(disabledPasses));
            long start = System.nanoTime();
            JobResult result = pgo ? compiler.compileTrained(request, MAX_CYCLES) : compiler.compile(request);
            double seconds = (System.nanoTime() - start) / 1e9;
            byte[] tpef = result.program();
            result.diagnostics().forEach(diagnostic -> System.out.println(diagnostic.message()));
            if (keep != null) {
                keep.toFile().mkdirs();
                AtomicFile.write(keep.resolve(pair.machine() + "." + pair.program() + ".tpef"), tpef);
            }
            Execution run = Execution.of(request.machine(), tpef, MAX_CYCLES);
            check(pair, adf, tpef, run);
            return new Measurement(pair, run.cycles(), run.instructions(), seconds, "");
        } catch (RuntimeException e) {
            return new Measurement(pair, 0, 0, 0, Diagnostic.of("benchmark", e).message());
        }
    }

    private void check(Baseline pair, Path adf, byte[] tpef, Execution run) throws InterruptedException {
        String expected = programs().expected(pair.program());
        if (!run.output().equals(expected)) {
            throw new ConvoyException("printed " + oneLine(run.output()) + ", not " + oneLine(expected));
        }
        if (openAsip) {
            OpenAsipTools.Run other = OpenAsipTools.simulate(adf, tpef, TOOL_LIMIT);
            String printed = new String(other.output(), StandardCharsets.UTF_8);
            if (!printed.equals(expected) || other.cycles() != run.cycles()) {
                throw new ConvoyException("ttasim printed " + oneLine(printed) + " in " + other.cycles()
                        + " cycles, not " + oneLine(expected) + " in " + run.cycles());
            }
            OpenAsipTools.generateBits(adf, tpef, TOOL_LIMIT);
        }
    }

    private static String oneLine(String text) {
        return String.format("'%.80s'", text.strip().replace('\n', ' '));
    }
}
