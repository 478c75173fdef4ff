package convoy.explore.measure;

import convoy.common.host.InputCollector;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.LinkOptions;
import convoy.common.machine.Machine;
import convoy.common.measure.DataFlow;
import convoy.common.operation.OperationSet;
import java.util.List;
import java.util.function.Predicate;

/** What exploration asks of the compiler, once a {@link Workload} has made a job of its sources. Thread-safe. */
public interface Toolchain {
    /** Every reason why C cannot be compiled for the machine. */
    List<String> problems(Machine machine, OperationSet operations);

    /** Compiles, in this process or on a cluster. Bad input gives a result with errors. */
    JobResult run(Job job) throws InterruptedException;

    /** Counts a run of a job, and tells what it computes. */
    DataFlow dataFlow(Job job, long maxCycles, InputCollector input) throws InterruptedException;

    /** Tells by its name whether a procedure stands in for an operation that the machine lacks. */
    Predicate<String> emulationRoutines(Machine machine, LinkOptions options) throws InterruptedException;
}
