package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;

/**
 * Looks for what is wrong with the Kafka under an installation. It changes nothing, and creates no topic.
 *
 * @param shards 0 if the topics cannot be found
 */
public record Inspection(List<Findings> findings, int shards) {
    /** Every check. Throws {@link ClusterException} if Kafka cannot be reached or refuses the login. */
    public static Inspection of(Endpoint endpoint) {
        Clients clients = new Clients(endpoint);
        Admin admin = clients.admin();
        try {
            return run(clients, admin, endpoint.namespace(), true);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /** Unless it is thorough, this takes a few small requests, so that services can repeat it. */
    static Inspection run(Clients clients, Admin admin, String namespace, boolean thorough) {
        return clients.call("inspect the cluster", () -> {
            Collection<Node> live = admin.describeCluster().nodes().get();
            Findings brokers = new Findings("brokers");
            Findings topics = new Findings("topics");
            Findings replicas = new Findings("replicas");
            Findings rights = new Findings("ACLs");
            BrokerChecks brokerChecks = new BrokerChecks(admin, live, brokers);
            TopicChecks topicChecks = new TopicChecks(admin, new Topics(clients, admin, namespace), topics);
            ReplicaChecks replicaChecks = new ReplicaChecks(admin, live.size(), replicas);

            brokerChecks.features(thorough);
            replicaChecks.check(brokerChecks.internalTopics(), false);
            replicaChecks.check(topicChecks.shapes(), true);
            if (thorough) {
                brokerChecks.settings();
                topicChecks.settings();
                replicaChecks.check(topicChecks.pools(), true);
                rights.check("the ACLs", () -> Rights.check(admin, namespace).forEach(rights::add));
            }
            replicaChecks.report();
            return new Inspection(List.of(brokers, topics, replicas, rights), topicChecks.shards());
        });
    }

    public List<Problem> problems() {
        return findings.stream().flatMap(found -> found.problems().stream()).toList();
    }
}
