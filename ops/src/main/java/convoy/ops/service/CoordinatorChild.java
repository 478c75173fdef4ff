package convoy.ops.service;

import convoy.common.step.Child;
import convoy.coordinator.Coordinator;

/** The process in which a coordinator service links and reassembles. */
public final class CoordinatorChild {
    private CoordinatorChild() {}

    public static void main(String[] arguments) {
        Child.serveJobs(new Coordinator()::run);
    }
}
