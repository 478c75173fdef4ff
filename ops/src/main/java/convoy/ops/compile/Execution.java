package convoy.ops.compile;

import convoy.common.host.Host;
import convoy.common.job.MachineFiles;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/**
 * What a program did in Convoy's simulator.
 *
 * @param instructions the program's length
 */
public record Execution(String output, long cycles, int instructions, int exitStatus) {
    /** Runs a program to its end, without arguments, input or files. Throws on a runtime error, and at the cycle limit. */
    public static Execution of(MachineFiles machine, byte[] tpef, long maxCycles) {
        Program program = TpefReader.read("the program", tpef, machine.machine());
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        SimulationResult result = new Simulator(machine.machine(), machine.operations(), program)
                .output(output)
                .host(Host.empty())
                .maxCycles(maxCycles)
                .run();
        return new Execution(
                output.toString(StandardCharsets.UTF_8),
                result.cycles(),
                program.instructions().size(),
                result.exitStatus());
    }
}
