package convoy.coordinator.service;

import convoy.cluster.child.JobStep;
import convoy.cluster.kafka.CacheIndex;
import convoy.cluster.kafka.Kafka;
import convoy.cluster.zookeeper.Roster;
import io.micrometer.core.instrument.MeterRegistry;

/** What the leaders in one process share. */
record Facilities(
        Kafka kafka,
        CacheIndex cache,
        Roster roster,
        JobStep step,
        CoordinatorSettings settings,
        MeterRegistry meters) {
    Fleet fleet() {
        return Fleet.of(roster.workers(), settings.build(), kafka.shards());
    }
}
