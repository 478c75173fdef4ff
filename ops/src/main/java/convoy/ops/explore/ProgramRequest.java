package convoy.ops.explore;

import convoy.common.host.InputCollector;
import convoy.common.job.MachineFiles;
import convoy.ops.compile.Request;
import java.util.function.Function;

/**
 * A program to explore with, as the user named it.
 *
 * @param request gives the sources and options, for a machine
 * @param maxCycles a run that takes longer fails
 */
public record ProgramRequest(
        String name, Function<MachineFiles, Request> request, long maxCycles, InputCollector input) {
    /** A program that is given no input. */
    public ProgramRequest(String name, Function<MachineFiles, Request> request, long maxCycles) {
        this(name, request, maxCycles, InputCollector.empty());
    }
}
