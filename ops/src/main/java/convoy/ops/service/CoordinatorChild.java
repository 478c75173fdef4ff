package convoy.ops.service;

import convoy.cluster.child.Child;
import convoy.common.Threads;
import convoy.common.job.Trust;
import convoy.common.llvm.LlvmTools;
import convoy.coordinator.Coordinator;

/** The process in which a coordinator service links and reassembles. */
public final class CoordinatorChild {
    /** Each holds a copy of the program's bitcode while it cuts, outside the heap that the operator limits. */
    private static final int SPARE_THREADS = 2;

    private CoordinatorChild() {}

    public static void main(String[] arguments) {
        LlvmTools.loadLibrary();
        Child.serveJobs(new Coordinator(Trust.ANY_JOB, Threads.pool("split", SPARE_THREADS))::run);
    }
}
