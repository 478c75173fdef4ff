package convoy.ops.explore;

import convoy.backend.MachineCheck;
import convoy.common.frontend.Abi;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.coordinator.library.LibraryMember;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.explore.measure.Toolchain;
import convoy.explore.measure.Workload;
import convoy.ops.compile.Compiler;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Convoy's compiler as exploration sees it. Thread-safe. */
public final class CompilerToolchain implements Toolchain {
    /** Where jobs are run: in this process, or on a cluster. Thread-safe. */
    @FunctionalInterface
    public interface JobRunner {
        JobResult run(Job job) throws InterruptedException;
    }

    private final FrontEnds frontEnds;
    private final JobRunner runner;

    /** {@code compiler} runs the front end, whose warnings go to {@code warnings}. */
    public CompilerToolchain(Compiler compiler, JobRunner runner, Consumer<Diagnostic> warnings) {
        this.frontEnds = new FrontEnds(compiler, warnings);
        this.runner = runner;
    }

    public Workload workload(ProgramRequest program) {
        return new Workload(
                program.name(),
                subject -> frontEnds.job(program.request().apply(subject.files()), subject.machine()),
                program.maxCycles(),
                program.input());
    }

    @Override
    public List<String> problems(Machine machine, OperationSet operations) {
        return MachineCheck.problems(machine, operations);
    }

    @Override
    public JobResult run(Job job) throws InterruptedException {
        return runner.run(job);
    }

    @Override
    public Predicate<String> emulationRoutines(Machine machine, LinkOptions options) throws InterruptedException {
        return emulationRoutines(machine, options.wideTypes());
    }

    public static Predicate<String> emulationRoutines(Machine machine, boolean wideTypes) throws InterruptedException {
        RuntimeLibrary library = RuntimeLibrary.of(Abi.of(machine, wideTypes));
        return name -> library.definer(name).filter(LibraryMember::isEmulation).isPresent();
    }
}
