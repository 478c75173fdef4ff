package convoy.ops.client;

import convoy.common.io.UserFiles;
import convoy.common.job.CodeOptions;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.operation.OperationSearchPath;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Makes jobs without the compiler, from objects that {@code convoy cc -c} has written. */
public final class Jobs {
    private Jobs() {}

    /** With the defaults of {@code convoy cc}, and the custom operations on OpenASIP's search path. */
    public static Job ofObjects(Path machine, Path... objects) {
        return new Job(
                Stream.of(objects)
                        .map(object -> new Job.Module(object.toString(), UserFiles.read(object)))
                        .toList(),
                new MachineFiles(
                        machine.toString(),
                        UserFiles.read(machine),
                        OperationSearchPath.standard().loadFor(machine)),
                new LinkOptions(0),
                CodeOptions.of(OptimizationLevel.O3));
    }
}
