package io.floegate.eventlog.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.broker.TestBroker;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.eventlog.reader.ReadReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class TopicsTest {
    private final LogSettings settings = TestBroker.newRealm();

    @Test
    void topicsAreCreatedOnceAndThenAccepted() {
        assertThat(Topics.ensure(settings))
                .isEqualTo(Map.of(Topic.ACCESS, 1, Topic.ACTIVITY, 8, Topic.READS, 8, Topic.ALERTS, 1))
                .isEqualTo(Topics.ensure(settings));
    }

    @Test
    void everySettingThatCouldLoseHistoryIsNamed() throws Exception {
        try (Admin admin = Clients.admin(settings)) {
            admin.createTopics(List.of(
                            new NewTopic(settings.nameOf(Topic.ACCESS), 2, (short) 1),
                            new NewTopic(settings.nameOf(Topic.ACTIVITY), 1, (short) 1)
                                    .configs(Map.of(
                                            "cleanup.policy", "compact",
                                            "retention.bytes", "1000000",
                                            "max.message.bytes", "1000",
                                            "unclean.leader.election.enable", "true"))))
                    .all()
                    .get();
        }

        assertThatThrownBy(() -> Topics.ensure(settings))
                .hasMessageContainingAll(
                        "access has 2 partitions",
                        "access has retention.ms=604800000, set it to -1",
                        "activity has cleanup.policy=compact",
                        "activity has retention.bytes=1000000",
                        "activity has max.message.bytes=1000",
                        "activity has unclean.leader.election.enable=true");
    }

    @Test
    void theProbeTellsTheEndAndNamesTheCauseWhenItCannot() {
        try (var probe = new EndProbe(settings)) {
            assertThatThrownBy(() -> probe.end(0, Duration.ofSeconds(1)))
                    .isInstanceOf(LogUnavailableException.class)
                    .hasMessageContaining(settings.nameOf(Topic.ACCESS));
            Topics.ensure(settings);
            assertThat(probe.end(0, Duration.ofSeconds(30))).isZero();
        }
        assertThat(Topics.minInSync(settings)).isEqualTo(1);
    }

    @Test
    void readersPassOverAPulse() {
        Topics.ensure(settings);
        byte[] pulse = settings.seal(settings.key(), Topic.READS, "{\"v\":1,\"type\":\"pulse\"}".getBytes(UTF_8));
        TestBroker.send(settings, Topic.READS, 0, "pulse".getBytes(UTF_8), pulse);

        try (var reader = new LogReader(settings)) {
            assertThat(reader.readReads(event -> {})).isEqualTo(new ReadReport(0, 0));
        }
    }
}
