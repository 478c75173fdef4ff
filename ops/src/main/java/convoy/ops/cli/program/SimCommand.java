package convoy.ops.cli.program;

import convoy.common.job.Diagnostic;
import convoy.common.machine.Machine;
import convoy.common.profile.JumpCounts;
import convoy.common.profile.ProbeMap;
import convoy.common.profile.ProfileFile;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.SimulationException;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Interruption;
import convoy.ops.cli.console.Overwriting;
import convoy.ops.cli.options.InputOptions;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy sim}. */
@Command(
        name = "sim",
        mixinStandardHelpOptions = true,
        description = "Runs a program cycle for cycle, and prints its output.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy sim -a examples/machines/dsp.adf program.tpef --stats",
            "  convoy sim -a examples/machines/dsp.adf program.tpef --profile",
            "  convoy sim -a examples/machines/dsp.adf decode.tpef -- in.mp3 out.raw"
        })
public final class SimCommand extends CommandPart implements Callable<Integer> {

    @Mixin
    private final MachineOption machineOption = new MachineOption();

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final RtlOptions rtl = new RtlOptions();

    @Parameters(index = "0", paramLabel = "P.tpef", description = "The program.")
    private Path file = Path.of("");

    @Parameters(index = "1..*", paramLabel = "ARG", description = "After --, the program's arguments.")
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--stats", description = "Print the cycles and the program's length on standard error.")
    private boolean stats;

    @Mixin
    private final ProfilingOptions profiling = new ProfilingOptions();

    @Option(
            names = "--profile-out",
            paramLabel = "FILE",
            description = "Write the counts of calls and branches, for 'cc --profile-use'.")
    private @Nullable Path profileOut;

    @Option(names = "--bus-trace", paramLabel = "FILE", description = "Write the value on each bus in each cycle.")
    private @Nullable Path busTrace;

    @Option(names = "--max-cycles", paramLabel = "N", description = "Fail if the program needs more cycles.")
    private long maxCycles = Long.MAX_VALUE;

    @Option(names = "--exit-status", description = "Exit with the program's own status.")
    private boolean exitStatus;

    @Override
    public Integer call() throws InterruptedException {
        if (maxCycles < 1) {
            throw wrong("--max-cycles must be at least 1");
        }
        input.addArguments(arguments);
        Overwriting.refuse(command(), inputs(), profileOut);
        Overwriting.refuse(command(), inputs(), busTrace);
        profiling.validate(command(), Stream.concat(inputs(), Stream.of(profileOut, busTrace)));
        Machine machine = machineOption.read();
        Program program = TpefReader.read(file, machine);
        Simulator simulator = new Simulator(machine, machineOption.operations(), program)
                .output(new BufferedOutputStream(System.out))
                .errors(new BufferedOutputStream(System.err))
                .host(input.host())
                .maxCycles(maxCycles);
        profiling.prepare(simulator, program);
        try (Interruption interruption = new Interruption(simulator::interrupt)) {
            return runAndReport(simulator, machine, program, interruption);
        }
    }

    private Stream<Path> inputs() {
        return Stream.concat(input.inputs(), Stream.of(file, machineOption.path()));
    }

    /** A failure is printed here, since after Ctrl-C the process ends as soon as this returns. */
    private int runAndReport(Simulator simulator, Machine machine, Program program, Interruption interruption)
            throws InterruptedException {
        try {
            SimulationResult result = rtl.run(
                    machineOption,
                    machine,
                    program,
                    simulator,
                    () -> profileOut == null ? run(simulator) : runCounted(simulator, program, profileOut));
            interruption.workEnded();
            if (stats || profiling.hasMeasured()) {
                printStats(result.cycles(), program);
            }
            profiling.report(machine, program, file, machineOption.path(), result.profile(), null);
            return exitStatus ? result.exitStatus() & 0xFF : ExitCode.OK;
        } catch (SimulationException e) {
            interruption.workEnded();
            try {
                if (profiling.hasMeasured()) {
                    printStats(profiling.measuredCycles(), program);
                }
                profiling.report(machine, program, file, machineOption.path(), e.profile(), e.summary());
            } finally {
                PrintWriter errors = commandLine().getErr();
                errors.println(Console.format(Diagnostic.of("sim", e)));
                errors.flush();
            }
            return ExitCode.SOFTWARE;
        }
    }

    private static void printStats(long cycles, Program program) {
        System.err.println("cycles: " + cycles);
        System.err.println("instructions: " + program.instructions().size());
    }

    private SimulationResult run(Simulator simulator) {
        return busTrace == null ? simulator.run() : runTraced(simulator, busTrace);
    }

    /** A run that fails gives a profile too, so that a program that never ends can be cut off by {@code --max-cycles}. */
    private SimulationResult runCounted(Simulator simulator, Program program, Path destination) {
        ProbeMap.requireIn(program);
        JumpCounts counts = new JumpCounts(program.instructions().size());
        Runnable write = () -> AtomicFile.write(destination, ProfileFile.write(ProbeMap.profile(program, counts)));
        SimulationResult result;
        try {
            result = run(simulator.countJumps(counts));
        } catch (SimulationException e) {
            write.run();
            throw e;
        }
        write.run();
        return result;
    }

    /** A run that fails keeps its trace, which shows how it got there. */
    private static SimulationResult runTraced(Simulator simulator, Path trace) {
        try (OutputStream stream = new BufferedOutputStream(Files.newOutputStream(trace))) {
            return simulator.busTrace(stream).run();
        } catch (IOException e) {
            throw FileFaults.cannot("write", trace, e);
        }
    }
}
