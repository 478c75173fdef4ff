package convoy.ops.cli.explore;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.operation.OperationSet;
import convoy.explore.design.DesignDirectory;
import convoy.explore.design.DesignResult;
import convoy.explore.design.Designer;
import convoy.explore.design.Goal;
import convoy.explore.design.Sketch;
import convoy.explore.report.CsvReport;
import convoy.explore.report.HtmlReport;
import convoy.explore.suggest.Formula;
import convoy.explore.sweep.Candidate;
import convoy.explore.sweep.Sweep;
import convoy.explore.sweep.SweepResults;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Interruption;
import convoy.ops.compile.Request;
import convoy.ops.explore.ProgramRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy design}. */
@Command(
        name = "design",
        mixinStandardHelpOptions = true,
        description = "Searches for the machine that runs programs fastest for its size.",
        customSynopsis =
                "convoy design -o DIR [--max-luts N] [--target-cycles N] [OPTION]... -- PROGRAM [-- PROGRAM]...",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy design -o fir --max-luts 3000 -- fir.c",
            "  convoy design -o both --from dsp.adf --target-cycles 40000 --each -- fir.c fft.c"
        })
public final class DesignCommand extends CommandPart implements Callable<Integer> {
    private static final int MIN_TRIALS = 8;
    private static final int MAX_TRIALS = 20_000;
    private static final int MAX_BATCH = 256;

    @Option(
            names = "-o",
            required = true,
            paramLabel = "DIR",
            description = "Where to write the machines and the report.")
    private Path output = Path.of("");

    @Option(names = "--max-luts", paramLabel = "N", description = "Find the fastest machine of at most N LUTs.")
    private @Nullable Integer maxLuts;

    @Option(
            names = "--target-cycles",
            paramLabel = "N",
            description = "Find the smallest machine on which each program takes at most N cycles.")
    private @Nullable Long targetCycles;

    @Option(
            names = "--from",
            paramLabel = "M.adf",
            description = "Start from this machine, and keep its memories, devices, word size and byte order.")
    private @Nullable Path from;

    @Option(
            names = "--trials",
            paramLabel = "N",
            description = "Compile for at most N machines (default: " + Designer.DEFAULT_TRIALS + ").")
    private int trials = Designer.DEFAULT_TRIALS;

    @Option(
            names = "--batch",
            paramLabel = "N",
            description =
                    "Keep N machines under way (default: " + Designer.DEFAULT_BATCH + "). More suit a large cluster.")
    private int batch = Designer.DEFAULT_BATCH;

    @Option(names = "--seed", paramLabel = "N", description = "Search along another path (default: 1).")
    private long seed = 1;

    @Option(names = "--log", description = "Print each trial: what it changed, and what it measured.")
    private boolean log;

    @Mixin
    private final ExploreOptions options = new ExploreOptions();

    @Override
    public Integer call() throws InterruptedException {
        Designer.Settings settings = settings();
        List<ProgramRequest> programs = options.programs();
        MachineFiles start = from == null ? null : Request.readMachine(from);
        OperationSet known = start == null ? Request.userOperations() : start.operations();
        DesignDirectory directory = new DesignDirectory(output);
        List<Path> replaced = new ArrayList<>(directory.earlierFiles());
        directory.create();
        if (replaced.isEmpty()) {
            replaced.add(output.resolve(DesignDirectory.REPORT));
        }
        options.checkOutputs(Stream.ofNullable(from).toList(), replaced);
        // As in a sweep, the inner interruption holds the process until all is written.
        try (Interruption unused = new Interruption(() -> {});
                Console console = newConsole();
                Workshop workshop = options.open(console);
                DesignProgress progress = new DesignProgress(console, settings, log);
                Designer designer = new Designer(
                        workshop.bench(),
                        workshop.workloads(programs),
                        start,
                        known,
                        settings,
                        workshop.parallel(),
                        progress);
                Interruption interruption = new Interruption(designer::stop)) {
            // A stopped search waits for no trial, so it is sure to get to its report.
            interruption.workEnded();
            Optional<DesignResult> found = designer.run();
            progress.close();
            DesignResult result =
                    found.orElseThrow(() -> new ConvoyException("interrupted before the first machine was measured"));
            String note =
                    designer.wasStopped() ? "interrupted after " + result.trials() + " of " + trials + " trials" : "";
            console.print(new Diagnostic(
                    Diagnostic.Severity.NOTE,
                    note.isEmpty()
                            ? "tried " + result.trials() + " machines"
                                    + (result.remembered() == 0
                                            ? ""
                                            : "; " + result.remembered() + " came from the cache")
                            : note + "; the same command goes on from there"));
            SweepResults compared = compare(result, workshop, designer);
            directory.write(
                    result,
                    Map.of(
                            DesignDirectory.REPORT,
                            HtmlReport.of(compared, "Convoy design", note, HtmlReport.Speed.TIME),
                            DesignDirectory.TABLE,
                            CsvReport.of(compared)));
            result.best().flatMap(best -> inventions(best.sketch(), known)).ifPresent(console::print);
            commandLine().getOut().print(directory.summary(result, String.valueOf(from)));
            commandLine().getOut().flush();
            if (designer.outage().isPresent()) {
                throw designer.outage().get();
            }
            if (result.best().isEmpty()) {
                console.print(
                        new Diagnostic(Diagnostic.Severity.ERROR, result.shortfall() + ", so there is no best.adf"));
                return ExitCode.SOFTWARE;
            }
            return ExitCode.OK;
        }
    }

    /** Their names alone do not tell what they compute. */
    private static Optional<Diagnostic> inventions(Sketch best, OperationSet known) {
        String formulas = best.known().custom().stream()
                .filter(operation -> known.find(operation.name()).isEmpty() && best.has(operation.name()))
                .map(operation -> "\n  " + operation.name() + ": " + Formula.of(operation))
                .collect(Collectors.joining());
        return formulas.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Diagnostic(Diagnostic.Severity.NOTE, "best.adf has these new operations:" + formulas));
    }

    private Designer.Settings settings() {
        if (maxLuts != null && maxLuts < 1) {
            throw wrong("--max-luts must be positive");
        }
        if (targetCycles != null && targetCycles < 1) {
            throw wrong("--target-cycles must be positive");
        }
        if (trials < MIN_TRIALS || trials > MAX_TRIALS) {
            throw wrong("--trials must be from " + MIN_TRIALS + " to " + MAX_TRIALS);
        }
        if (batch < 1 || batch > MAX_BATCH) {
            throw wrong("--batch must be from 1 to " + MAX_BATCH);
        }
        return new Designer.Settings(new Goal(maxLuts, targetCycles), trials, batch, seed);
    }

    /** A sweep of the machines that are written. The cache has all of its rows. */
    private SweepResults compare(DesignResult result, Workshop workshop, Designer designer)
            throws InterruptedException {
        List<Candidate> machines = new ArrayList<>();
        DesignDirectory.machines(result)
                .forEach((name, point) ->
                        machines.add(Candidate.of(point.sketch().files(name))));
        if (result.start() != null) {
            machines.add(Candidate.of(result.start().sketch().files(from + " (the start)")));
        }
        try (Sweep sweep = new Sweep(workshop.bench(), designer.programs(), workshop.parallel(), (row, cached) -> {})) {
            return sweep.run(machines, 0);
        }
    }
}
