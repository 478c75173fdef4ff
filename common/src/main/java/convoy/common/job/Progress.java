package convoy.common.job;

/** Hears how far a job has come. Calls may come from any thread. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (step, done, total) -> {};

    /** {@code total} is 0 for a step that has no countable parts. */
    void report(String step, int done, int total);
}
