package convoy.coordinator.service;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.ClusterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a shard's topics bounded: expires ended jobs, and trims what no job needs any more. */
final class Housekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

    private final Kafka kafka;
    private final CoordinatorSettings settings;
    private final Ledger ledger;
    private final Log requests;
    private final Log blobs;
    private long lastRound = System.nanoTime();

    /** Found in one round and used in the next, by when every client can see the states that justify it. */
    private long finishedTo;

    Housekeeper(int shard, Facilities facilities, Ledger ledger) {
        kafka = facilities.kafka();
        settings = facilities.settings();
        this.ledger = ledger;
        requests = kafka.log(Topic.JOBS, shard);
        blobs = kafka.log(Topic.JOB_BLOBS, shard);
    }

    /** The ledger must have been flushed. */
    void runIfDue(long readTo) {
        if (System.nanoTime() - lastRound < settings.deadlines().housekeeping().toNanos()) {
            return;
        }
        long finishedNow = Math.min(readTo, ledger.oldestLiveRequest().orElse(readTo));
        // It goes back only if the topic was deleted and made again, and the old offset would then trim live requests.
        finishedTo = Math.min(finishedTo, finishedNow);
        try {
            kafka.trim(requests, finishedTo);
            // A submission that has not been read yet may name any blob.
            long settled = kafka.youngerThan(blobs, settings.deadlines().upload());
            if (kafka.end(requests) <= readTo) {
                kafka.trim(blobs, Math.min(settled, ledger.oldestBlob()));
            }
            ledger.expire(System.currentTimeMillis() - settings.retention().toMillis(), finishedTo);
            finishedTo = finishedNow;
        } catch (ClusterException e) {
            LOG.warn("housekeeping is put off: {}", e.getMessage());
        }
        lastRound = System.nanoTime();
    }
}
