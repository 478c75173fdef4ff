package convoy.worker.service;

import convoy.cluster.kafka.Follower;
import convoy.cluster.kafka.Kafka;
import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.Withdrawal;
import java.util.LinkedHashSet;
import java.util.Set;

/** The attempts that leaders have lately taken back from a pool. Missing one only wastes its work. */
final class Withdrawals implements AutoCloseable {
    private static final int MAX_REMEMBERED = 50_000;

    private final Set<Long> attempts = new LinkedHashSet<>();
    private final Follower follower;

    Withdrawals(Kafka kafka, Pool pool) {
        // A leader that writes to a missing topic waits for it, and all its jobs wait too.
        follower = Follower.restoring(
                kafka,
                kafka.withdrawalsOf(pool),
                entry -> add(Messages.decode(entry.value(), Withdrawal.class)),
                () -> kafka.restorePool(pool));
    }

    private synchronized void add(Withdrawal withdrawal) {
        attempts.add(withdrawal.attempt());
        if (attempts.size() > MAX_REMEMBERED) {
            attempts.remove(attempts.iterator().next());
        }
    }

    synchronized boolean contains(Attempt attempt) {
        return attempts.contains(attempt.id());
    }

    @Override
    public void close() {
        follower.close();
    }
}
