package convoy.ops.service;

import convoy.cluster.child.Child;
import convoy.common.llvm.LlvmTools;
import convoy.worker.Worker;

/** The process in which one slot of a worker service compiles. */
public final class WorkerChild {
    private WorkerChild() {}

    public static void main(String[] arguments) {
        LlvmTools.loadLibrary();
        Child.serveTasks(cache -> new Worker(cache)::run);
    }
}
