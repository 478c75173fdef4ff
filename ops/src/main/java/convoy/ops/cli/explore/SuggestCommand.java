package convoy.ops.cli.explore;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppWriter;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import convoy.explore.machine.Editable;
import convoy.explore.measure.Subject;
import convoy.explore.suggest.Formula;
import convoy.explore.suggest.Suggester;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.compile.Request;
import convoy.ops.explore.ProgramRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy machine suggest}. */
@Command(
        name = "suggest",
        mixinStandardHelpOptions = true,
        description = "Finds the operations that make programs fastest for their area, and measures each.",
        customSynopsis = "convoy machine suggest M.adf [OPTION]... -- PROGRAM [-- PROGRAM]...",
        footerHeading = "%nExample:%n",
        footer = "  convoy machine suggest dsp.adf -o faster --area 10 -- -O3 cipher.c main.c")
public final class SuggestCommand extends CommandPart implements Callable<Integer> {
    private static final int MAX_TRIALS = 10_000;

    @Parameters(index = "0", paramLabel = "M.adf", description = "The machine to start from.")
    private Path machine = Path.of("");

    @Option(names = "-o", paramLabel = "DIR", description = "Write the extended machine and its .opp file there.")
    private @Nullable Path directory;

    @Option(names = "--area", paramLabel = "PERCENT", description = "How many more LUTs it may take (default: 25).")
    private String area = "25";

    @Option(names = "--trials", paramLabel = "N", description = "Try at most N machines (default: 30).")
    private int trials = 30;

    @Mixin
    private final ExploreOptions options = new ExploreOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (!area.matches("\\d{1,6}(\\.\\d+)?%?")) {
            throw wrong("--area is a percentage such as 25 or 7.5, not '" + area + "'");
        }
        if (trials < 1 || trials > MAX_TRIALS) {
            throw wrong("--trials must be from 1 to " + MAX_TRIALS);
        }
        options.dropFirstWord();
        List<ProgramRequest> programs = options.programs();
        MachineFiles files = Request.readMachine(machine);
        var editable = Editable.machine(files);
        if (directory != null) {
            prepare(directory);
        }
        Suggester.Result result;
        try (Console console = newConsole();
                Workshop workshop = options.open(console);
                StatusLine status = new StatusLine(console)) {
            status.show("profiling the programs");
            result = Suggester.suggest(
                    workshop.bench(),
                    Subject.of(
                            files.name(),
                            editable,
                            files.operations(),
                            workshop.bench().toolchain()),
                    workshop.workloads(programs),
                    new Suggester.Limits(Double.parseDouble(area.replace("%", "")) / 100, trials, workshop.parallel()),
                    new Progress(console, status, trials));
            console.print(new Diagnostic(
                    Diagnostic.Severity.NOTE,
                    "tried " + result.trials() + (result.trials() == 1 ? " machine" : " machines")
                            + (result.trials() < trials ? "" : ", which is the limit that --trials sets")));
        }
        if (directory != null) {
            write(result.end().subject(), directory);
        }
        commandLine().getOut().print(additions(result) + "\n" + comparison(result, programs));
        commandLine().getOut().flush();
        return ExitCode.OK;
    }

    private record Progress(Console console, StatusLine status, int most) implements Suggester.Listener {
        @Override
        public void trying(int trial, String operations, Suggester.Measured start, Suggester.Measured best) {
            status.show(String.format(
                    Locale.ROOT,
                    "trial %d of at most %d, %.2f times fewer cycles so far",
                    trial,
                    most,
                    best.speedupOver(start)));
        }

        @Override
        public void warn(String problem) {
            console.print(Diagnostic.warning(problem));
        }
    }

    private Path output(Path into) {
        return into.resolve(String.valueOf(machine.getFileName()).replaceFirst("(?i)\\.adf$", "") + ".adf");
    }

    /** Refuses a directory that cannot take the result before the search, and not after it. */
    private void prepare(Path into) {
        if (Files.exists(into) && !Files.isDirectory(into)) {
            throw new ConvoyException(into + ": cannot write into it: it is not a directory");
        }
        FileFaults.createDirectories(into);
        List<Path> inputs = new ArrayList<>(OperationSearchPath.standard().files());
        inputs.add(machine);
        options.checkOutputs(inputs, List.of(output(into), OperationSearchPath.fileBeside(output(into))));
    }

    /** The user's own operations go into the file too, so that the directory stands by itself. */
    private void write(Subject subject, Path into) {
        OperationSet needed = subject.files().ownOperations();
        if (!needed.custom().isEmpty()) {
            AtomicFile.write(OperationSearchPath.fileBeside(output(into)), OppWriter.write(needed));
        }
        AtomicFile.write(output(into), subject.files().adf());
    }

    private static String additions(Suggester.Result result) {
        if (result.additions().isEmpty()) {
            return "No operation within the area saved cycles.\n";
        }
        StringBuilder text = new StringBuilder("  saved   LUTs  latency  operation\n");
        for (Suggester.Addition addition : result.additions()) {
            String formula = Formula.of(addition.operations().get(0));
            text.append(String.format(
                    Locale.ROOT,
                    "%6.1f%% %6d %8s  %s in %s%s\n",
                    100 * addition.saving(),
                    addition.luts(),
                    addition.latency() == 0 ? "-" : Integer.toString(addition.latency()),
                    addition.operations().stream().map(Operation::name).collect(Collectors.joining(", ")),
                    addition.unit(),
                    formula.isEmpty() ? "" : ": " + formula));
        }
        return text.toString();
    }

    private static String comparison(Suggester.Result result, List<ProgramRequest> programs) {
        Suggester.Measured before = result.start();
        Suggester.Measured after = result.end();
        BeforeAndAfter table = new BeforeAndAfter()
                .add(before.cost().luts(), after.cost().luts(), "LUTs")
                .add(before.cost().dsps(), after.cost().dsps(), "DSP blocks")
                .add(before.cost().instructionBits(), after.cost().instructionBits(), "instruction bits");
        for (int i = 0; i < programs.size(); i++) {
            table.add(
                    before.runs().get(i).cycles(),
                    after.runs().get(i).cycles(),
                    "cycles of " + programs.get(i).name());
        }
        return table
                + String.format(
                        Locale.ROOT,
                        "\n%.2f times fewer cycles, at a critical path of %.2f ns\n",
                        after.speedupOver(before),
                        after.cost().delay());
    }
}
