package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Step;

/** The scheduler found no place for a step. */
final class Stuck extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stuck(Step step) {
        super("no place for " + step, null, false, false);
    }
}
