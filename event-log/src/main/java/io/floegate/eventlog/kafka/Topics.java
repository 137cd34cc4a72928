package io.floegate.eventlog.kafka;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates a realm's topics, and refuses ones whose settings could lose history. */
public final class Topics {
    private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(20);

    private Topics() {}

    /**
     * Blocks until all topics exist and have been checked.
     *
     * @return each topic's number of partitions
     * @throws IllegalStateException naming every wrong setting
     * @throws LogUnavailableException if Kafka does not answer
     */
    public static Map<Topic, Integer> ensure(LogSettings settings) {
        Admin admin = Clients.admin(settings);
        try {
            createMissing(admin, settings);
            Map<Topic, Integer> partitions = new EnumMap<>(Topic.class);
            List<String> faults = new ArrayList<>();
            for (Topic topic : Topic.values()) {
                TopicRules found = describe(admin, topic, settings.nameOf(topic));
                Permissions.require(topic, found.shape());
                partitions.put(topic, found.partitions());
                faults.addAll(found.faults());
            }
            if (!faults.isEmpty()) {
                throw new IllegalStateException("Kafka's topics could lose history: " + String.join("; ", faults));
            }
            return partitions;
        } catch (ExecutionException e) {
            throw new LogUnavailableException(
                    "Cannot set up the topics on Kafka at " + settings.bootstrapServers() + ": "
                            + Permissions.explain(settings, e),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LogUnavailableException("Interrupted while setting up the topics", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /** Differs for topics that were made again, or are on another cluster. */
    public static String identity(LogSettings settings) {
        Admin admin = Clients.admin(settings);
        try {
            return admin
                    .describeTopics(Topic.HISTORY.stream().map(settings::nameOf).toList())
                    .allTopicNames()
                    .get()
                    .values()
                    .stream()
                    .map(topic -> topic.topicId().toString())
                    .sorted()
                    .collect(joining(" "));
        } catch (ExecutionException e) {
            throw new LogUnavailableException("Kafka does not describe the topics: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LogUnavailableException("Interrupted while asking for the topics", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /** Of the access topic. */
    static int minInSync(LogSettings settings) {
        Admin admin = Clients.admin(settings);
        try {
            return describe(admin, Topic.ACCESS, settings.nameOf(Topic.ACCESS)).minInSync();
        } catch (ExecutionException e) {
            throw new LogUnavailableException("Kafka does not describe the access topic: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LogUnavailableException("Interrupted while asking for the access topic", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private static void createMissing(Admin admin, LogSettings settings)
            throws ExecutionException, InterruptedException {
        Set<String> existing = admin.listTopics().names().get();
        RestoreSite.refuseUnfinished(settings, existing);
        for (Topic topic : Topic.values()) {
            if (existing.contains(settings.nameOf(topic))) {
                continue;
            }
            int replicas = Math.min(3, admin.describeCluster().nodes().get().size());
            NewTopic wanted = new NewTopic(settings.nameOf(topic), topic.partitions(), (short) Math.max(1, replicas))
                    .configs(TopicRules.creationSettings(topic, replicas));
            try {
                admin.createTopics(List.of(wanted)).all().get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    /** Brokers hear of a new topic a moment after the controller has made it. */
    private static TopicRules describe(Admin admin, Topic topic, String name)
            throws ExecutionException, InterruptedException {
        long deadline = System.nanoTime() + VISIBLE_WITHIN.toNanos();
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        while (true) {
            try {
                TopicDescription shape = admin.describeTopics(
                                List.of(name), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                        .allTopicNames()
                        .get()
                        .values()
                        .iterator()
                        .next();
                Config config = admin.describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .values()
                        .iterator()
                        .next();
                return new TopicRules(topic, shape, config);
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                Thread.sleep(20);
            }
        }
    }
}
