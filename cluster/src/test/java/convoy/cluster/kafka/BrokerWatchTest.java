package convoy.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.ClusterException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BrokerWatchTest {
    private static final List<String> ALL = List.of("a", "b", "c");
    private static final List<String> WITHOUT_A = List.of("b", "c");

    /** Whom each broker in reach takes to be alive. */
    private final Map<String, List<String>> views = new HashMap<>(Map.of("a", ALL, "b", ALL, "c", ALL));

    private final List<String> reconnections = new ArrayList<>();
    private final BrokerWatch watch = new BrokerWatch("bootstrap", ALL, this::ask, reconnections::add);

    private List<String> ask(String broker) {
        List<String> view = views.get(broker);
        if (view == null) {
            throw ClusterException.passing("no answer", null);
        }
        return view;
    }

    private void askInTurn(int times) {
        for (int i = 0; i < times; i++) {
            watch.askNext();
        }
    }

    @Test
    void clientsLeaveADroppedBrokerOnceThoughItStillCountsItselfIn() {
        views.putAll(Map.of("b", WITHOUT_A, "c", WITHOUT_A));
        askInTurn(10);
        assertThat(reconnections).containsExactly("b,c");
    }

    @Test
    void askingAllHearsTheOnlyBrokerThatKnows() {
        views.remove("b");
        views.put("c", WITHOUT_A);
        assertThat(watch.askAll()).isTrue();
        assertThat(reconnections).containsExactly("b,c");
    }

    @Test
    void silenceAloneDisturbsNoClient() {
        views.clear();
        askInTurn(3);
        assertThat(watch.askAll()).isFalse();
        assertThat(reconnections).isEmpty();
    }

    @Test
    void aBrokerThatCameBackCanBeDroppedAgain() {
        for (List<String> view : List.of(WITHOUT_A, ALL, WITHOUT_A)) {
            views.putAll(Map.of("b", view, "c", view));
            askInTurn(3);
        }
        assertThat(reconnections).containsExactly("b,c", "b,c");
    }

    @Test
    void brokersThatHaveAllMovedAreFoundThroughTheUsersAddress() {
        views.clear();
        views.put("bootstrap", List.of("d", "e"));
        watch.askNext();
        assertThat(reconnections).containsExactly("d,e");
    }
}
