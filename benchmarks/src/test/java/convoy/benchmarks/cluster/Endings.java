package convoy.benchmarks.cluster;

import convoy.cluster.kafka.Kafka;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.Topic;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.ops.testing.Lab;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Counts how often jobs have ended, from every committed record of the state topic and not only each job's last. */
final class Endings {
    private Endings() {}

    /** Returns the endings, of which there must be one for each of these jobs and no other. */
    static List<JobStatus> requireOneEach(Kafka kafka, Collection<JobId> ids) {
        return requireOneEach(kafka, ids, status -> true);
    }

    /** The same among the jobs that are {@code counted}. */
    static List<JobStatus> requireOneEach(Kafka kafka, Collection<JobId> ids, Predicate<JobStatus> counted) {
        List<JobStatus> states = new ArrayList<>();
        for (int shard = 0; shard < kafka.shards(); shard++) {
            Log log = kafka.log(Topic.STATE, shard);
            kafka.read(reader -> reader.scan(log, 0, kafka.end(log), entry -> {
                if (JobId.tryParse(entry.key()).isPresent()) {
                    states.add(Messages.decode(entry.value(), JobStatus.class));
                }
            }));
        }
        List<JobStatus> endings =
                states.stream().filter(JobStatus::hasEnded).filter(counted).toList();
        Lab.require(
                endings.size() == ids.size()
                        && endings.stream()
                                .map(JobStatus::id)
                                .collect(Collectors.toSet())
                                .equals(Set.copyOf(ids)),
                endings.size() + " endings for " + ids.size() + " jobs");
        return endings;
    }
}
