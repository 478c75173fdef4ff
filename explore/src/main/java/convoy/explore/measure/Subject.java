package convoy.explore.measure;

import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.List;

/**
 * A machine to measure, parsed and checked once for all programs.
 *
 * @param problems why C cannot be compiled for it
 */
public record Subject(MachineFiles files, Machine machine, List<String> problems) {
    /** Throws if the ADF is malformed. */
    public static Subject of(MachineFiles files, Toolchain toolchain) {
        Machine machine = files.machine();
        return new Subject(files, machine, toolchain.problems(machine, files.operations()));
    }

    /** A machine that was made here, as it reads from its file. */
    public static Subject of(String name, Machine machine, OperationSet operations, Toolchain toolchain) {
        return of(new MachineFiles(name, AdfWriter.write(machine), operations), toolchain);
    }
}
