package io.floegate.eventlog.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;

/** A topic as Kafka describes it, held against what the log needs. */
record TopicRules(Topic topic, TopicDescription shape, Config config) {
    private static final int MIN_MESSAGE_BYTES = 1_000_000;

    static Map<String, String> creationSettings(Topic topic, int replicas) {
        Map<String, String> settings = new HashMap<>();
        settings.put("cleanup.policy", "delete");
        settings.put("retention.ms", String.valueOf(topic.retentionMillis()));
        settings.put("retention.bytes", "-1");
        settings.put("unclean.leader.election.enable", "false");
        settings.put("min.insync.replicas", replicas > 1 ? "2" : "1");
        settings.put("max.message.bytes", "1048588");
        if (replicas <= 1) {
            settings.put("flush.messages", "1");
        }
        return settings;
    }

    int partitions() {
        return shape.partitions().size();
    }

    int minInSync() {
        return Integer.parseInt(valueOf("min.insync.replicas"));
    }

    List<String> faults() {
        List<String> faults = new ArrayList<>();
        if (topic == Topic.ACCESS && partitions() != 1) {
            faults.add(shape.name() + " has " + partitions() + " partitions and must have 1");
        }
        require(faults, "cleanup.policy", "delete");
        require(faults, "unclean.leader.election.enable", "false");
        if (topic.retentionMillis() == Topic.FOR_EVER) {
            require(faults, "retention.ms", "-1");
            require(faults, "retention.bytes", "-1");
        }
        int replicas = shape.partitions().get(0).replicas().size();
        requireAtLeast(faults, "min.insync.replicas", Math.min(2, replicas));
        requireAtLeast(faults, "max.message.bytes", MIN_MESSAGE_BYTES);
        return faults;
    }

    private void require(List<String> faults, String setting, String wanted) {
        if (!valueOf(setting).equals(wanted)) {
            faults.add(fault(setting, wanted));
        }
    }

    private void requireAtLeast(List<String> faults, String setting, long least) {
        String value = valueOf(setting);
        if (!value.matches("\\d{1,18}") || Long.parseLong(value) < least) {
            faults.add(fault(setting, least + " or more"));
        }
    }

    private String fault(String setting, String wanted) {
        return shape.name() + " has " + setting + "=" + valueOf(setting) + ", set it to " + wanted;
    }

    private String valueOf(String setting) {
        ConfigEntry entry = config.get(setting);
        return entry == null || entry.value() == null ? "(unset)" : entry.value();
    }
}
