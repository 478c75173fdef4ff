package convoy.common.job;

import java.util.List;

/**
 * Everything that decides a program's bytes. It holds no path that a service could open.
 *
 * @param maxCycles if positive, a worker also simulates the program, for at most so long
 */
public record Job(
        List<Module> modules, MachineFiles machine, LinkOptions linkOptions, CodeOptions codeOptions, long maxCycles) {
    public Job(List<Module> modules, MachineFiles machine, LinkOptions linkOptions, CodeOptions codeOptions) {
        this(modules, machine, linkOptions, codeOptions, 0);
    }

    public Job with(CodeOptions other) {
        return new Job(modules, machine, linkOptions, other, maxCycles);
    }

    /** The same job, asking for a {@link JobResult#run}. */
    public Job simulated(long cycles) {
        return new Job(modules, machine, linkOptions, codeOptions, cycles);
    }

    /**
     * One input as bitcode; the name is for messages and for qualifying its local symbols.
     *
     * @param onDemand marks a member of an archive, which is linked only if it defines a symbol that is needed
     */
    public record Module(String name, byte[] bitcode, boolean onDemand) {
        public Module(String name, byte[] bitcode) {
            this(name, bitcode, false);
        }
    }
}
