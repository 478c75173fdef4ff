package convoy.cluster.kafka;

import convoy.common.cluster.ClusterException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that Kafka has dropped a broker. One that is cut off from the controller, but not from us, goes on answering as
 * the leader that it was, with logs that no longer grow. Kafka's clients get no error from it and ask nobody else, so
 * they would wait there for ever. Only another broker can tell.
 */
final class BrokerWatch {
    /** About half of the time that Kafka itself takes to drop a silent broker. */
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(BrokerWatch.class);

    private final String bootstrap;
    private final Function<String, List<String>> ask;
    private final Consumer<String> reconnect;
    private List<String> live;
    private int turn;

    /**
     * @param live the addresses of the brokers that are known at first
     * @param ask gives the addresses of the live brokers, as the given servers see it
     * @param reconnect starts all clients afresh from the given servers
     */
    BrokerWatch(String bootstrap, List<String> live, Function<String, List<String>> ask, Consumer<String> reconnect) {
        this.bootstrap = bootstrap;
        this.live = live;
        this.ask = ask;
        this.reconnect = reconnect;
    }

    void run() throws InterruptedException {
        while (true) {
            Thread.sleep(INTERVAL.toMillis());
            askNext();
        }
    }

    /** If the brokers that we know are all gone, the user's addresses may lead to others. */
    synchronized void askNext() {
        for (int i = 0; i < live.size(); i++) {
            if (heed(live.get(Math.floorMod(turn++, live.size())))) {
                return;
            }
        }
        heed(bootstrap);
    }

    /** Afterwards, no client reads from a broker that any other in reach knows to be dropped. False if none answers. */
    synchronized boolean askAll() {
        boolean answered = false;
        for (String broker : live) {
            if (live.contains(broker)) {
                answered |= heed(broker);
            }
        }
        return answered;
    }

    private boolean heed(String servers) {
        List<String> answer;
        try {
            answer = ask.apply(servers);
        } catch (ClusterException e) {
            return false;
        }
        if (answer.isEmpty()) {
            return false;
        }
        List<String> dropped =
                live.stream().filter(broker -> !answer.contains(broker)).toList();
        live = answer;
        if (!dropped.isEmpty()) {
            LOG.warn("Kafka has dropped {}; carrying on with {}", dropped, live);
            reconnect.accept(String.join(",", live));
        }
        return true;
    }
}
