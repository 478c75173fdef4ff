package convoy.coordinator.service;

import convoy.common.cluster.kafka.Kafka;
import convoy.common.cluster.kafka.SharedCache;
import convoy.common.cluster.zookeeper.Roster;
import convoy.common.step.JobStep;
import io.micrometer.core.instrument.MeterRegistry;

/** What the leaders in one process share. */
record Facilities(
        Kafka kafka,
        SharedCache cache,
        Roster roster,
        JobStep step,
        CoordinatorSettings settings,
        MeterRegistry meters) {
    Fleet fleet() {
        return Fleet.of(roster.workers(), settings.build(), kafka.shards());
    }
}
