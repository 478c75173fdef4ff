package convoy.common.job;

import convoy.common.host.ProgramInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides a program's bytes. It holds no path that a service could open.
 *
 * @param maxCycles if positive, a worker also simulates the program, for at most so long
 * @param input what that run is given, if anything
 */
public record Job(
        List<Module> modules,
        MachineFiles machine,
        LinkOptions linkOptions,
        CodeOptions codeOptions,
        long maxCycles,
        @Nullable ProgramInput input) {
    /** As 0.1.0 stored it. */
    public Job(
            List<Module> modules,
            MachineFiles machine,
            LinkOptions linkOptions,
            CodeOptions codeOptions,
            long maxCycles) {
        this(modules, machine, linkOptions, codeOptions, maxCycles, null);
    }

    public Job(List<Module> modules, MachineFiles machine, LinkOptions linkOptions, CodeOptions codeOptions) {
        this(modules, machine, linkOptions, codeOptions, 0);
    }

    public Job with(CodeOptions other) {
        return new Job(modules, machine, linkOptions, other, maxCycles, input);
    }

    /** The same job, asking for a {@link JobResult#run}. */
    public Job simulated(long cycles) {
        return new Job(modules, machine, linkOptions, codeOptions, cycles, input);
    }

    public Job with(ProgramInput given) {
        return new Job(modules, machine, linkOptions, codeOptions, maxCycles, given.isEmpty() ? null : given);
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
