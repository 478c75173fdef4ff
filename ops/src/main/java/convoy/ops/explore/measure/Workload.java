package convoy.ops.explore.measure;

import convoy.common.job.MachineFiles;
import convoy.ops.compile.Request;
import java.util.function.Function;

/**
 * One program, to be built for any machine.
 *
 * @param request gives the sources and options, for a machine
 * @param maxCycles a run that takes longer fails
 */
public record Workload(String name, Function<MachineFiles, Request> request, long maxCycles) {}
