package io.floegate.projections.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.alert.Alert;
import io.floegate.eventlog.alert.AlertLog;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.seal.RealmKey;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RetiredKeyAlertsTest {
    private static Alert alert(String id, Instant time) {
        return new Alert(id, "ddl-burst", time, "etl", ObjectPath.SERVICE, null, "Many changes", null);
    }

    @Test
    void aRetiredKeyNeitherRaisesALaterAlertNorSilencesOne() {
        try (var realm = new TestRealm()) {
            realm.founder();
            LogSettings rotated = realm.withKeys(RealmKey.of("another key of thirty-two characters"), TestRealm.KEY);
            Replica node = realm.node(rotated, TestRealm.newDirectory());
            TestRealm.write(node, new AccessEvent.KeyRetired(TestRealm.KEY.id()))
                    .join();
            Instant retired = node.keys().retired().get(TestRealm.KEY.id());
            Alert old = alert("old", retired.minusSeconds(1));
            Alert real = alert("taken", retired.plusSeconds(1));

            try (var leaked = new AlertLog(realm.settings);
                    var alerts = new AlertLog(rotated, node::vouches)) {
                leaked.raise(old);
                leaked.raise(alert("made-up", retired.plusSeconds(1)));
                leaked.raise(alert("taken", retired.minusSeconds(1)));

                assertThat(alerts.raise(real)).isTrue();
                assertThat(alerts.raise(real)).isFalse();
                assertThat(alerts.all()).containsExactly(old, real);
            }
        }
    }
}
