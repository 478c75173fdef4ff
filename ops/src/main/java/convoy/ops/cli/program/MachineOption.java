package convoy.ops.cli.program;

import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The machine that a program is for. */
final class MachineOption {
    @Option(
            names = {"-a", "--adf"},
            required = true,
            paramLabel = "M.adf",
            description = "The machine.")
    private Path adf = Path.of("");

    Path path() {
        return adf;
    }

    OperationSet operations() {
        return OperationSearchPath.standard().loadFor(adf);
    }

    Machine read() {
        return AdfReader.read(adf);
    }
}
