package convoy.explore.measure;

import convoy.common.host.InputCollector;
import convoy.common.job.Job;

/**
 * One program, to be built for any machine.
 *
 * @param maxCycles a run that takes longer fails
 */
public record Workload(String name, Source source, long maxCycles, InputCollector input) {
    /** A program that is given no input. */
    public Workload(String name, Source source, long maxCycles) {
        this(name, source, maxCycles, InputCollector.empty());
    }

    /** The program's files and options, with a front end that reads them. Thread-safe. */
    @FunctionalInterface
    public interface Source {
        /** Throws the front end's errors. It is asked often, so it should remember its work. */
        Job jobFor(Subject subject) throws InterruptedException;
    }
}
