package convoy.cluster.kafka;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;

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
            "fetch.max.wait.ms",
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
            checkLetterCase(name);
            if (!IGNORED.contains(name) && !IGNORED_FAMILIES.contains(name.split("\\.", 2)[0])) {
                settings.put(name, value);
            }
        });
        settings.putAll(required);
        if (settings.containsKey(DELIVERY_TIMEOUT)) {
            // Kafka wants the time for a delivery to cover that for one of its requests.
            settings.put(
                    DELIVERY_TIMEOUT, Math.max(millis(settings, DELIVERY_TIMEOUT), millis(settings, REQUEST_TIMEOUT)));
        }
        return settings;
    }

    /** Kafka passes over a name that it does not know, so {@code Security.Protocol=SSL} would connect in the clear. */
    private static void checkLetterCase(String name) {
        String proper = name.toLowerCase(Locale.ROOT);
        if (!name.equals(proper) && AdminClientConfig.configNames().contains(proper)) {
            throw new IllegalArgumentException("the setting " + name + " must be spelled " + proper);
        }
    }

    /**
     * How long an admin client waits for one broker. A user's time for requests holds only if it fits into that for a
     * whole call, since the calls are how an outage is noticed.
     */
    static int adminRequestMillis(Map<String, String> user, int usual, int usualCall) {
        int request = user.containsKey(REQUEST_TIMEOUT) ? millis(user, REQUEST_TIMEOUT) : usual;
        int call = user.containsKey(CALL_TIMEOUT) ? millis(user, CALL_TIMEOUT) : usualCall;
        return request <= call ? request : Math.min(usual, call);
    }

    private static int millis(Map<String, ?> settings, String name) {
        try {
            return Integer.parseInt(String.valueOf(settings.get(name)).strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " must be a number of milliseconds");
        }
    }
}
