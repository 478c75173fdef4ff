package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.common.measure.Outcome;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import convoy.explore.report.CsvReport;
import convoy.explore.report.HtmlReport;
import convoy.explore.report.Summary;
import convoy.explore.sweep.Candidate;
import convoy.explore.sweep.Range;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.Sweep;
import convoy.explore.sweep.SweepResults;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Interruption;
import convoy.ops.compile.MachineOutput;
import convoy.ops.compile.Request;
import convoy.ops.explore.ProgramRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy sweep}. */
@Command(
        name = "sweep",
        mixinStandardHelpOptions = true,
        description = "Compiles and simulates programs on many machines, and compares them.",
        customSynopsis = "convoy sweep --machines M.adf... [OPTION]... -- PROGRAM [-- PROGRAM]...",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy sweep --machines *.adf --csv out.csv -- -O2 fir.c",
            "  convoy sweep --machines dsp.adf --vary buses=1..6 --vary copies.mul=0..2 \\",
            "      --html out.html --each -- fir.c fft.c"
        })
public final class SweepCommand extends CommandPart implements Callable<Integer> {
    private static final int MAX_ROWS_EXPLAINED = 5;
    private static final int LEAST_DEFAULT_TRIALS = 30;
    private static final int ROWS_PER_DEFAULT_TRIAL = 10;

    @Option(
            names = {"--machines", "-a"},
            required = true,
            arity = "1..*",
            paramLabel = "M.adf",
            description = "The machines, or the one to vary.")
    private List<Path> machines = new ArrayList<>();

    @Option(
            names = "--vary",
            paramLabel = "WHAT=VALUES",
            description = "Try every combination of these. WHAT is buses, registers[.FILE], read-ports[.FILE],"
                    + " write-ports[.FILE], copies.UNIT, latency.UNIT, operation.OP (how many units have it), guards,"
                    + " immediate-bits[.BUS] or long-immediates; VALUES are like 1,2,4 or 2..6 or 8..32:8.")
    private List<String> ranges = new ArrayList<>();

    @Option(
            names = "--csv",
            paramLabel = "OUT.csv",
            description = "Write a row for each program on each machine; - is standard output.")
    private @Nullable Path csv;

    @Option(names = "--html", paramLabel = "OUT.html", description = "Write a report to look at.")
    private @Nullable Path html;

    @Option(names = "--save-machines", paramLabel = "DIR", description = "Write each variation's ADF there.")
    private @Nullable Path saved;

    @Option(
            names = "--trials",
            paramLabel = "N",
            description = "Spend at most N further runs on finding bottlenecks for the CSV and the report"
                    + " (default: 30, or one for every ten rows if that is more).")
    private @Nullable Integer trials;

    @Mixin
    private final ExploreOptions options = new ExploreOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (trials != null && trials < 0) {
            throw wrong("--trials cannot be negative");
        }
        List<ProgramRequest> programs = options.programs();
        options.checkOutputs(
                machines,
                Stream.concat(Stream.ofNullable(csvFile()), Stream.ofNullable(html))
                        .toList());
        List<Candidate> candidates = candidates();
        if (saved != null) {
            FileFaults.createDirectories(saved);
            MachineOutput.writeAll(saved, candidates.stream().map(Candidate::files));
        }
        int rows = candidates.size() * programs.size();
        // After Ctrl-C the inner interruption holds the process until the reports are written. The outer one gives
        // threads a moment to leave LLVM, but does not wait for a long simulation.
        try (Interruption unused = new Interruption(() -> {});
                Console console = newConsole();
                Workshop workshop = options.open(console);
                SweepProgress progress = new SweepProgress(console, rows);
                Sweep sweep = new Sweep(workshop.bench(), workshop.workloads(programs), workshop.parallel(), progress);
                Interruption interruption = new Interruption(sweep::stop)) {
            SweepResults results = sweep.run(candidates, trialsFor(rows));
            interruption.workEnded();
            progress.close();
            long finished = results.rows().stream()
                    .filter(row -> !(row.result() instanceof Row.Unfinished))
                    .count();
            String note = sweep.wasStopped() ? "interrupted after " + finished + " of " + rows + " rows" : "";
            if (!note.isEmpty()) {
                console.print(new Diagnostic(Diagnostic.Severity.NOTE, note + "; the same command goes on from there"));
            }
            if (finished > 0) {
                explain(results, finished, progress.remembered(), console);
                write(results, note);
            }
            return results.rows().stream().anyMatch(row -> row.result() instanceof Row.Ran)
                    ? ExitCode.OK
                    : ExitCode.SOFTWARE;
        }
    }

    /** Only the CSV and the report show bottlenecks. */
    private int trialsFor(int rows) {
        return csv == null && html == null
                ? 0
                : Objects.requireNonNullElse(trials, Math.max(LEAST_DEFAULT_TRIALS, rows / ROWS_PER_DEFAULT_TRIAL));
    }

    /** Null also if the CSV goes to standard output. */
    private @Nullable Path csvFile() {
        return csv == null || csv.toString().equals("-") ? null : csv;
    }

    private void write(SweepResults results, String note) {
        Path csvFile = csvFile();
        if (csvFile != null) {
            AtomicFile.write(csvFile, CsvReport.of(results));
        }
        boolean csvIsOutput = csv != null && csvFile == null;
        if (html != null) {
            AtomicFile.write(html, HtmlReport.of(results, "Convoy sweep", note));
        }
        commandLine()
                .getOut()
                .print(csvIsOutput ? new String(CsvReport.of(results), StandardCharsets.UTF_8) : Summary.of(results));
        commandLine().getOut().flush();
    }

    private List<Candidate> candidates() {
        if (ranges.isEmpty()) {
            if (saved != null) {
                throw wrong("--save-machines goes with --vary");
            }
            return machines.stream()
                    .map(file -> Candidate.of(file, Request.operationsFor(file)))
                    .toList();
        }
        if (machines.size() > 1) {
            throw wrong("--vary needs exactly one machine");
        }
        Map<String, Range> parsed = new LinkedHashMap<>();
        for (String text : ranges) {
            Range range;
            try {
                range = Range.parse(text);
            } catch (IllegalArgumentException mistake) {
                throw wrong("--vary: " + mistake.getMessage());
            }
            if (parsed.put(range.name(), range) != null) {
                throw wrong("--vary names " + range.name() + " twice; separate its values with commas");
            }
        }
        return Candidate.variations(Request.readMachine(machines.get(0)), List.copyOf(parsed.values()));
    }

    private static void explain(SweepResults results, long rows, int remembered, Console console) {
        List<String> failures = new ArrayList<>();
        List<String> mismatches = new ArrayList<>();
        for (Row row : results.rows()) {
            String place = row.program() + " on " + row.machine() + ": ";
            if (row.result() instanceof Row.Failed failed) {
                String reason = failed.reason().lines().findFirst().orElse("");
                String about = failed.stage() == Outcome.Stage.MACHINE ? row.machine() + ": " : place;
                failures.add(reason.startsWith(row.machine() + ":") ? reason : about + reason);
            } else if (row.result() instanceof Row.Ran ran
                    && results.match(row.program(), ran) != SweepResults.Match.SAME) {
                mismatches.add(place + "the output or exit status differs from other machines'");
            }
        }
        Stream.of(failures, mismatches)
                .flatMap(messages -> messages.stream().distinct().limit(MAX_ROWS_EXPLAINED))
                .forEach(message -> console.print(new Diagnostic(Diagnostic.Severity.WARNING, message)));
        if (failures.stream().anyMatch(failure -> failure.contains("duplicate symbol 'main'"))) {
            console.print(new Diagnostic(Diagnostic.Severity.NOTE, "--each takes every file as a program of its own"));
        }
        if (failures.size() < rows && Summary.of(results).isEmpty()) {
            console.print(new Diagnostic(
                    Diagnostic.Severity.NOTE, "no machine ran every program right, so there is no Pareto front"));
        }
        console.print(new Diagnostic(
                failures.size() == rows ? Diagnostic.Severity.ERROR : Diagnostic.Severity.NOTE,
                (rows - failures.size()) + " of " + rows + " ran"
                        + (mismatches.isEmpty() ? "" : ", " + mismatches.size() + " with another output")
                        + (remembered == 0 ? "" : "; " + remembered + " came from the cache")));
    }
}
