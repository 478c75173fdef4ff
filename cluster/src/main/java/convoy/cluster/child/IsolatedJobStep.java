package convoy.cluster.child;

import convoy.common.job.Job;
import convoy.common.job.JobCodec;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.common.job.TaskQueue;
import convoy.common.store.BlobStore;
import convoy.common.store.Cache;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs jobs in one warm child. They spend most of their time waiting for workers, so a child each would be a waste.
 * When it dies, any of its jobs may be the cause: each gets another try there, and then a last one in a child of its
 * own, so only the guilty one fails.
 */
public final class IsolatedJobStep implements JobStep {
    private static final Logger LOG = LoggerFactory.getLogger(IsolatedJobStep.class);
    private static final int SHARED_TRIES = 2;
    private static final int MAX_PRIVATE_CHILDREN = 2;

    private final ChildCommand command;
    private final Semaphore privateChildren = new Semaphore(MAX_PRIVATE_CHILDREN, true);
    private ChildProcess shared;

    public IsolatedJobStep(ChildCommand command) {
        this.command = command;
        shared = new ChildProcess(command, ChildCommand.QUICK_START);
    }

    @Override
    public JobResult run(Job job, TaskQueue queue, BlobStore blobs, Progress progress) throws InterruptedException {
        Hosting host = new Hosting(blobs, queue, progress, Cache.NONE);
        for (int tries = 0; tries < SHARED_TRIES; tries++) {
            ChildProcess child = shared();
            try {
                return run(child, job, host);
            } catch (CrashException e) {
                if (child.isAlive()) {
                    throw e;
                }
                LOG.warn("trying again, because {}", e.getMessage());
            }
        }
        privateChildren.acquire();
        try (ChildProcess own = new ChildProcess(command, ChildCommand.QUICK_START)) {
            return run(own, job, host);
        } finally {
            privateChildren.release();
        }
    }

    private static JobResult run(ChildProcess child, Job job, Hosting host) throws InterruptedException {
        return JobCodec.decode(child.call(() -> JobCodec.encode(job), host), JobResult.class);
    }

    private synchronized ChildProcess shared() {
        if (!shared.isAlive()) {
            shared = new ChildProcess(command, ChildCommand.QUICK_START);
        }
        return shared;
    }

    @Override
    public synchronized void close() {
        shared.close();
    }
}
