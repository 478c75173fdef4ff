package convoy.ops.explore.measure;

import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import java.nio.file.Path;
import java.util.List;

/**
 * One program, to be built for any machine.
 *
 * @param request gives the sources and options, for a machine
 * @param maxCycles a run that takes longer fails
 */
public record Workload(String name, java.util.function.Function<MachineFiles, Request> request, long maxCycles) {
    /** With the defaults of {@code convoy cc}. */
    public static Workload of(Path file, long maxCycles) {
        return new Workload(
                file.toString(),
                machine -> new Request(
                        machine, Sources.of(List.of(file)), new LinkOptions(0), CodeOptions.of(OptimizationLevel.O3)),
                maxCycles);
    }
}
