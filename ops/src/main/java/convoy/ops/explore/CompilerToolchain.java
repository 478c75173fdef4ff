package convoy.ops.explore;

import convoy.backend.MachineCheck;
import convoy.common.frontend.Abi;
import convoy.common.host.Host;
import convoy.common.host.InputCollector;
import convoy.common.host.PrivateFiles;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.machine.Machine;
import convoy.common.measure.DataFlow;
import convoy.common.operation.OperationSet;
import convoy.common.profile.ExecutionProfile;
import convoy.coordinator.library.LibraryMember;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.explore.measure.Toolchain;
import convoy.explore.measure.Workload;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Training;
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

    private final Compiler compiler;
    private final FrontEnds frontEnds;
    private final JobRunner runner;

    /** {@code compiler} runs the front end, whose warnings go to {@code warnings}. */
    public CompilerToolchain(Compiler compiler, JobRunner runner, Consumer<Diagnostic> warnings) {
        this.compiler = compiler;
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
    public DataFlow dataFlow(Job job, long maxCycles, InputCollector input) throws InterruptedException {
        Host host = input.pack().host(new PrivateFiles(input));
        // A training build is slower than the real one. If that takes it to the limit, the counts so far will do.
        ExecutionProfile profile = Training.train(job, runner::run, maxCycles, host, unused -> {})
                .codeOptions()
                .profile();
        return profile == null ? DataFlow.join(List.of()) : compiler.survey(job, profile);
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
