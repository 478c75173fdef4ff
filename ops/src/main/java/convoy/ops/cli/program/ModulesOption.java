package convoy.ops.cli.program;

import convoy.common.ConvoyException;
import convoy.common.operation.OperationSearchPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Where the user's Verilog modules lie. */
final class ModulesOption {
    @Option(
            names = "--modules",
            paramLabel = "DIR",
            description = "Look here first for your own Verilog modules, then beside the machine and its operations.")
    private List<Path> given = new ArrayList<>();

    boolean isGiven() {
        return !given.isEmpty();
    }

    List<Path> directories(MachineOption machine) {
        for (Path directory : given) {
            if (!Files.isDirectory(directory)) {
                throw new ConvoyException("--modules: " + directory + " is not a directory");
            }
        }
        List<Path> all = new ArrayList<>(given);
        all.add(machine.path().resolveSibling(""));
        all.addAll(OperationSearchPath.standard().directories());
        return all;
    }
}
