package convoy.ops.cli;

import convoy.common.ConvoyException;
import convoy.common.job.MachineFiles;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Runs the program that {@code cc} has just compiled. */
final class RunOptions {
    @Option(names = "--run", description = "Simulate the program and print its output.")
    private boolean run;

    boolean isRequested() {
        return run;
    }

    int run(Path adf, MachineFiles machine, byte[] tpef) throws InterruptedException {
        throw new ConvoyException("--run: the simulator is not connected yet");
    }
}
