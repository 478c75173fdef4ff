package convoy.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class UserSettingsTest {
    private static final String REQUEST = "request.timeout.ms";
    private static final String CALL = "default.api.timeout.ms";

    @Test
    void aLongRequestTimeoutDoesNotDelayTheNewsOfAnOutage() {
        Map<String, String> user = Map.of(REQUEST, "60000");
        assertThat(UserSettings.merge(Map.of(CALL, 10_000), user, Map.of("delivery.timeout.ms", 45_000)))
                .containsEntry(CALL, 10_000)
                .containsEntry("delivery.timeout.ms", 60_000);
        assertThat(adminRequestMillis(user)).isEqualTo(2500);
    }

    @Test
    void aRequestTimeoutHoldsWhereItFitsIntoACall() {
        assertThat(adminRequestMillis(Map.of(REQUEST, "8000"))).isEqualTo(8000);
        assertThat(adminRequestMillis(Map.of(REQUEST, "60000", CALL, "90000"))).isEqualTo(60_000);
        assertThat(adminRequestMillis(Map.of(CALL, "1000"))).isEqualTo(1000);
    }

    @Test
    void aSettingThatKafkaWouldMissForItsCapitalsIsRefused() {
        assertThatThrownBy(() -> UserSettings.merge(Map.of(), Map.of("Security.Protocol", "SSL"), Map.of()))
                .hasMessage("the setting Security.Protocol must be spelled security.protocol");
        assertThat(UserSettings.merge(Map.of(), Map.of("plugin.clientId", "a"), Map.of()))
                .containsKey("plugin.clientId");
    }

    private static int adminRequestMillis(Map<String, String> user) {
        return UserSettings.adminRequestMillis(user, 2500, 10_000);
    }
}
