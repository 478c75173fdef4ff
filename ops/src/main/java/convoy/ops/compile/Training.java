package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.host.Host;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.profile.JumpCounts;
import convoy.common.profile.ProbeMap;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Measure;
import convoy.common.sim.Measurement;
import convoy.common.sim.SimulationException;
import convoy.common.sim.Simulator;
import java.io.OutputStream;
import java.util.function.Consumer;

/** The first half of {@code --pgo}: builds a program so that all its branches show, and runs it for a profile. */
public final class Training {
    /** About a minute of simulation. Many embedded programs never end. */
    public static final long DEFAULT_MAX_CYCLES = 1_000_000_000;

    /** Compiles a job, in this process or on a cluster. */
    public interface Builder {
        JobResult build(Job job) throws InterruptedException;
    }

    private Training() {}

    /**
     * The job with the profile of a run, whose output is dropped. A run that fails draws a warning, and gives the counts
     * up to there. A job that does not compile is returned as it is, and its own build will say why.
     */
    public static Job train(Job job, Builder builder, long maxCycles, Host host, Consumer<Diagnostic> warnings)
            throws InterruptedException {
        if (job.machine().nativeTarget() != null) {
            throw new ConvoyException("a profile comes from the simulator, so it needs a TTA machine");
        }
        Job plain = new Job(job.modules(), job.machine(), job.linkOptions().withTemporaries(false), job.codeOptions());
        JobResult built = builder.build(plain.with(job.codeOptions().forTraining()));
        if (!built.succeeded()) {
            // Unoptimized code may be too long for the machine. The usual build shows most branches.
            built = builder.build(plain);
        }
        if (!built.succeeded()) {
            return job;
        }
        Program program =
                TpefReader.read("the program", built.program(), job.machine().machine());
        JumpCounts counts = new JumpCounts(program.instructions().size());
        try {
            Simulator simulator =
                    new Simulator(job.machine().machine(), job.machine().operations(), program);
            Measure measure = job.linkOptions().measure();
            if (measure != null && measure.calls() > 0) {
                simulator.measure(new Measurement(measure, program));
            }
            simulator
                    .host(host)
                    .streamOutput(OutputStream.nullOutputStream())
                    .maxCycles(maxCycles)
                    .countJumps(counts)
                    .run();
        } catch (SimulationException e) {
            warnings.accept(Diagnostic.warning("the profile covers the training run only up to a " + e.summary()));
        }
        return job.with(job.codeOptions().withProfile(ProbeMap.profile(program, counts)));
    }
}
