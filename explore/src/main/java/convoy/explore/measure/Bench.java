package convoy.explore.measure;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.host.InputCollector;
import convoy.common.host.ProgramInput;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.StepOutput;
import convoy.common.measure.Outcome;
import convoy.common.measure.Simulation;
import convoy.common.store.Cache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Compiles and simulates programs, and remembers the outcomes in the cache. Thread-safe. */
public final class Bench {
    /** An outcome, and whether it came from the cache. */
    public record Measured(Outcome outcome, boolean remembered) {}

    /** An outcome, and an input that holds all that the run used. */
    private record Ran(Outcome outcome, ProgramInput input) {}

    private final Toolchain toolchain;
    private final OutcomeCache cache;
    private final Map<InputCollector, Lock> findingFiles = new ConcurrentHashMap<>();
    private final Semaphore simulators;
    private final Consumer<Diagnostic> warnings;

    /**
     * Makes a bench.
     *
     * @param simulators how many of the simulations that no worker did may run at once
     */
    public Bench(Toolchain toolchain, Cache cache, int simulators, Consumer<Diagnostic> warnings) {
        this.toolchain = toolchain;
        this.cache = new OutcomeCache(cache);
        this.simulators = new Semaphore(simulators, true);
        this.warnings = warnings;
    }

    public Toolchain toolchain() {
        return toolchain;
    }

    /** A fault of the machine or the program is an outcome. Only a fault of the cluster is thrown. */
    public Measured measure(Workload program, Subject subject) throws InterruptedException {
        Measured measured = recallOrRun(program, subject);
        if (measured.outcome() instanceof Outcome.Run run && run.timed()) {
            warnings.accept(new Diagnostic(
                    Diagnostic.Severity.NOTE,
                    program.name() + " reads the clock, so a machine on which its output differs is not ruled out"));
        }
        return measured;
    }

    private Measured recallOrRun(Workload program, Subject subject) throws InterruptedException {
        if (!subject.problems().isEmpty()) {
            return failure(Outcome.Stage.MACHINE, String.join("\n", subject.problems()));
        }
        Job job;
        try {
            job = program.source().jobFor(subject);
        } catch (ConvoyException e) {
            return failure(Outcome.Stage.COMPILE, String.valueOf(e.getMessage()));
        }
        ContentKey key = key(job, program.maxCycles());
        Optional<StepOutput> stored = cache.find(key, program.input());
        if (stored.isPresent()) {
            stored.get().diagnostics().forEach(warnings);
            return new Measured(JobCodec.decode(stored.get().content(), Outcome.class), true);
        }

        ProgramInput sent = program.input().pack();
        JobResult result = toolchain.run(job.simulated(program.maxCycles()).with(sent));
        List<Diagnostic> messages = result.diagnostics().stream()
                .filter(diagnostic -> !diagnostic.isError())
                .toList();
        messages.forEach(warnings);
        Simulation simulation;
        try {
            simulation = new Simulation(subject.machine(), job.machine().operations(), result.program());
        } catch (ConvoyException e) {
            // Not remembered, since on a cluster the cause may be a worker's crash.
            return failure(Outcome.Stage.COMPILE, String.valueOf(e.getMessage()));
        }
        // A worker knows nothing of this host's stream files and behaviours.
        if (!simulation.isRepeatable()) {
            return new Measured(simulateHere(simulation, job, program), false);
        }
        Ran ran = result.run() != null
                ? new Ran(result.run(), sent)
                : runWithMissingFiles(simulation, job, program, sent);
        cache.store(key, ran.input(), new StepOutput(JobCodec.encode(ran.outcome()), messages));
        return new Measured(ran.outcome(), false);
    }

    /**
     * No worker ran the program, most likely since it wanted a file that had not been sent. One run here finds out which
     * files those are, while the other machines wait to be sent again with them.
     */
    private Ran runWithMissingFiles(Simulation simulation, Job job, Workload program, ProgramInput sent)
            throws InterruptedException {
        InputCollector input = program.input();
        Lock finding = findingFiles.computeIfAbsent(input, unused -> new ReentrantLock());
        finding.lockInterruptibly();
        try {
            if (input.pack().index().equals(sent.index())) {
                return new Ran(simulateHere(simulation, job, program), input.pack());
            }
        } finally {
            finding.unlock();
        }
        ProgramInput more = input.pack();
        Outcome outcome =
                toolchain.run(job.simulated(program.maxCycles()).with(more)).run();
        return outcome != null ? new Ran(outcome, more) : new Ran(simulateHere(simulation, job, program), input.pack());
    }

    private Outcome simulateHere(Simulation simulation, Job job, Workload program) throws InterruptedException {
        simulators.acquire();
        try {
            return simulation.run(
                    program.maxCycles(),
                    job.linkOptions().measure(),
                    program.input().pack(),
                    program.input());
        } finally {
            simulators.release();
        }
    }

    private static Measured failure(Outcome.Stage stage, String reason) {
        return new Measured(new Outcome.Failure(stage, reason), false);
    }

    private static ContentKey key(Job job, long maxCycles) {
        MachineFiles nameless =
                new MachineFiles("", job.machine().adf(), job.machine().operations());
        Job content = new Job(job.modules(), nameless, job.linkOptions(), job.codeOptions());
        return ContentKey.ofText(
                "outcome",
                BuildId.current().hex(),
                ContentKey.of(JobCodec.encode(content)).hex(),
                Long.toString(maxCycles));
    }
}
