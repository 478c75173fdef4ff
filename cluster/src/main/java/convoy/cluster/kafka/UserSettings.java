package convoy.cluster.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Fits a user's properties to Convoy's clients. A team's file is often written for other programs too, and Kafka refuses
 * to make a client whose settings contradict each other or its kind.
 */
final class UserSettings {
    private static final String REQUEST_TIMEOUT = "request.timeout.ms";
    private static final String CALL_TIMEOUT = "default.api.timeout.ms";
    private static final String DELIVERY_TIMEOUT = "delivery.timeout.ms";

    /** How records are grouped, delivered and acknowledged is the protocol's business. */
    private static final Set<String> IGNORED = Set.of(
            "auto.offset.reset",
            "buffer.memory",
            "buffer.memory.allocation.strategy",
            "enable.auto.commit",
            "fetch.min.bytes",
            "heartbeat.interval.ms",
            "interceptor.classes",
            "isolation.level",
            "max.in.flight.requests.per.connection",
            "max.request.size",
            "partition.assignment.strategy",
            "retries",
            "session.timeout.ms");

    private static final Set<String> IGNORED_FAMILIES = Set.of("group", "share", "transaction", "transactional");

    private UserSettings() {}

    /** The user's settings override the defaults, and the required ones override both. */
    static Map<String, Object> merge(
            Map<String, Object> defaults, Map<String, String> user, Map<String, Object> required) {
        Map<String, Object> settings = new HashMap<>(defaults);
        user.forEach((name, value) -> {
            if (!IGNORED.contains(name) && !IGNORED_FAMILIES.contains(name.split("\\.", 2)[0])) {
                settings.put(name, value);
            }
        });
        settings.putAll(required);
        outlastRequest(settings, CALL_TIMEOUT);
        outlastRequest(settings, DELIVERY_TIMEOUT);
        return settings;
    }

    /** Kafka wants the time for a whole call to cover that for one of its requests. */
    private static void outlastRequest(Map<String, Object> settings, String whole) {
        if (settings.containsKey(whole)) {
            settings.put(whole, Math.max(millis(settings, whole), millis(settings, REQUEST_TIMEOUT)));
        }
    }

    private static int millis(Map<String, Object> settings, String name) {
        try {
            return Integer.parseInt(String.valueOf(settings.get(name)).strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " must be a number of milliseconds");
        }
    }
}
