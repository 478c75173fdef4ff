package convoy.ops.cli.cc;

import convoy.common.job.MachineFiles;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Measure;
import convoy.common.sim.Measurement;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.openasip.OpenAsipTools;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Runs the program that {@code cc} has just compiled. */
final class RunOptions extends CommandPart {
    private static final String OWN = "convoy";
    private static final String TTASIM = "ttasim";
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    @Option(names = "--run", description = "Simulate the program and print its output.")
    private boolean run;

    @Option(
            names = "--simulator",
            paramLabel = "convoy|ttasim",
            description = "Run in Convoy's simulator or in OpenASIP's.")
    private String simulator = OWN;

    @Option(names = "--stats", description = "After the run, print its cycles and the program's length.")
    private boolean stats;

    @Option(names = "--exit-status", description = "Exit with the status of the program that was run.")
    private boolean exitStatus;

    @Option(names = "--max-cycles", paramLabel = "N", description = "Fail a run that takes longer.")
    private long maxCycles = Long.MAX_VALUE;

    /** Refuses wrong combinations, before any work is done. */
    void validate() {
        boolean needsOwn = exitStatus || maxCycles != Long.MAX_VALUE;
        if (!simulator.equals(OWN) && !simulator.equals(TTASIM)) {
            throw wrong("--simulator is convoy or ttasim, not '" + simulator + "'");
        }
        if (!run && (needsOwn || stats || simulator.equals(TTASIM))) {
            throw wrong("--simulator, --stats, --exit-status and --max-cycles go with --run");
        }
        if (needsOwn && simulator.equals(TTASIM)) {
            throw wrong("ttasim has neither --exit-status nor --max-cycles");
        }
        if (maxCycles <= 0) {
            throw wrong("--max-cycles must be positive");
        }
    }

    boolean isRequested() {
        return run;
    }

    boolean usesOwnSimulator() {
        return run && simulator.equals(OWN);
    }

    int run(Path adf, MachineFiles machine, byte[] tpef, InputOptions input, @Nullable Measure measure)
            throws InterruptedException {
        Program program = TpefReader.read("the program", tpef, machine.machine());
        Measurement measurement = measure == null ? null : new Measurement(measure, program);
        SimulationResult result;
        if (simulator.equals(TTASIM)) {
            if (measure != null) {
                throw wrong("ttasim has no --measure");
            }
            OpenAsipTools.Run ended = OpenAsipTools.simulate(adf, tpef, NO_LIMIT);
            System.out.writeBytes(ended.output());
            System.out.flush();
            result = new SimulationResult(ended.cycles(), 0, null);
        } else {
            Simulator own = new Simulator(machine.machine(), machine.operations(), program);
            if (measurement != null) {
                own.measure(measurement);
            }
            result = own.output(System.out)
                    .errors(System.err)
                    .host(input.host())
                    .maxCycles(maxCycles)
                    .run();
        }
        if (stats || measurement != null) {
            var errors = commandLine().getErr();
            errors.println("cycles: " + result.cycles() + "\ninstructions: "
                    + program.instructions().size());
            errors.print(measurement == null ? "" : measurement.report());
            errors.flush();
        }
        return exitStatus ? result.exitStatus() : ExitCode.OK;
    }
}
