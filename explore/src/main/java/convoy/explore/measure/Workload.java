package convoy.explore.measure;

import convoy.common.host.InputCollector;
import convoy.common.job.Job;
import convoy.common.job.MachineFiles;
import convoy.common.operation.OperationSet;

/**
 * One program, to be built for any machine.
 *
 * @param maxCycles a run that takes longer fails
 */
public record Workload(String name, Source source, long maxCycles, InputCollector input) {

    /**
     * The program for machines that have this one's ABI. Their new operations only add macros that the sources do not
     * use, which is no reason to run Clang again.
     */
    public Workload withFrontEndOf(Subject start) {
        Source shared = subject -> {
            Job job = source.jobFor(start);
            MachineFiles files = subject.files();
            OperationSet operations = new OperationSet(
                    files.operations().custom(), job.machine().operations().emulated());
            return new Job(
                    job.modules(),
                    new MachineFiles(files.name(), files.adf(), operations),
                    job.linkOptions(),
                    job.codeOptions());
        };
        return new Workload(name, shared, maxCycles, input);
    }

    /** The program's files and options, with a front end that reads them. Thread-safe. */
    @FunctionalInterface
    public interface Source {
        /** Throws the front end's errors. It is asked often, so it should remember its work. */
        Job jobFor(Subject subject) throws InterruptedException;
    }
}
