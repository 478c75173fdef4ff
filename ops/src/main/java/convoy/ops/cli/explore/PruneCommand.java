package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.machine.Machine;
import convoy.common.measure.Outcome;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Cost;
import convoy.explore.machine.Editable;
import convoy.explore.measure.Subject;
import convoy.explore.prune.Design;
import convoy.explore.prune.Pruner;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.compile.MachineOutput;
import convoy.ops.compile.Request;
import convoy.ops.explore.ProgramRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy prune}. */
@Command(
        name = "prune",
        mixinStandardHelpOptions = true,
        description = "Removes the connections, buses and ports that programs can do without.",
        customSynopsis = "convoy prune -a M.adf -o OUT.adf [OPTION]... -- PROGRAM [-- PROGRAM]...",
        footerHeading = "%nExample:%n",
        footer = "  convoy prune -a dsp.adf -o lean.adf --slowdown 5 --each -- fir.c fft.c")
public final class PruneCommand extends CommandPart implements Callable<Integer> {
    private static final int MAX_TRIALS = 1_000_000;

    @Option(
            names = {"-a", "--adf-file"},
            required = true,
            paramLabel = "M.adf",
            description = "The machine to start from.")
    private Path machine = Path.of("");

    @Option(names = "-o", required = true, paramLabel = "OUT.adf", description = "Where to write the pruned machine.")
    private Path output = Path.of("");

    @Option(
            names = "--slowdown",
            paramLabel = "PERCENT",
            description = "How many more cycles each program may take (default: 5).")
    private String slowdown = "5";

    @Option(names = "--trials", paramLabel = "N", description = "Try at most N machines (default: 200).")
    private int trials = 200;

    @Mixin
    private final ExploreOptions options = new ExploreOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (!slowdown.matches("\\d{1,6}(\\.\\d+)?%?")) {
            throw wrong("--slowdown is a percentage such as 5 or 2.5, not '" + slowdown + "'");
        }
        if (trials < 1 || trials > MAX_TRIALS) {
            throw wrong("--trials must be from 1 to " + MAX_TRIALS);
        }
        List<ProgramRequest> programs = options.programs();
        options.checkOutputs(List.of(machine), List.of(output));
        MachineFiles files = Request.readMachine(machine);
        Machine editable = Editable.machine(files);
        Pruner.Result result;
        try (Console console = newConsole();
                Workshop workshop = options.open(console);
                StatusLine status = new StatusLine(console)) {
            Subject subject = Subject.of(
                    files.name(), editable, files.operations(), workshop.bench().toolchain());
            int connections = Connection.allOf(subject.machine()).size();
            Pruner.Limits limits =
                    new Pruner.Limits(Double.parseDouble(slowdown.replace("%", "")) / 100, trials, workshop.parallel());
            result = Pruner.prune(
                    workshop.bench(),
                    subject,
                    workshop.workloads(programs),
                    limits,
                    (tried, best) -> status.show("trial " + tried + " of at most " + trials + ", "
                            + Connection.allOf(best.machine()).size() + " of " + connections + " connections left"));
            console.print(new Diagnostic(
                    Diagnostic.Severity.NOTE,
                    "tried " + result.trials() + (result.trials() == 1 ? " machine" : " machines")
                            + (result.trials() < trials ? "" : ", which is the limit that --trials sets")));
        }
        MachineOutput.write(output, result.pruned().subject().files());
        commandLine().getOut().print(comparison(result, programs));
        commandLine().getOut().flush();
        return ExitCode.OK;
    }

    private static String comparison(Pruner.Result result, List<ProgramRequest> programs) {
        Cost before = cost(result.original());
        Cost after = cost(result.pruned());
        BeforeAndAfter table = new BeforeAndAfter()
                .add(before.connections(), after.connections(), "connections")
                .add(before.buses(), after.buses(), "buses")
                .add(before.ports(), after.ports(), "ports")
                .add(before.instructionBits(), after.instructionBits(), "instruction bits")
                .add(before.luts(), after.luts(), "LUTs")
                .add(before.hardware().flipFlops(), after.hardware().flipFlops(), "flip-flops")
                .add(before.hardware().dsps(), after.hardware().dsps(), "DSP blocks")
                .add(before.nanoseconds(1000), after.nanoseconds(1000), "ps of delay");
        for (int i = 0; i < programs.size(); i++) {
            Outcome.Run first = result.original().runs().get(i);
            Outcome.Run last = result.pruned().runs().get(i);
            String name = programs.get(i).name();
            table.add(first.cycles(), last.cycles(), "cycles of " + name)
                    .add(before.nanoseconds(first.cycles()), after.nanoseconds(last.cycles()), "ns to run " + name)
                    .add(
                            before.memoryBits(first.instructions()),
                            after.memoryBits(last.instructions()),
                            "instruction memory bits for " + name);
        }
        return table.toString();
    }

    private static Cost cost(Design design) {
        return Cost.of(design.machine(), design.subject().files().operations());
    }
}
