package io.floegate.eventlog.kafka;

import io.floegate.eventlog.kafka.EndOffsetQuorum.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.ListOffsetsResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.jspecify.annotations.Nullable;

/**
 * Asks the replicas of the access topic where it ends, until a {@link EndOffsetQuorum} has proof. It has connections of its own,
 * on which no idle fetch can be ahead of the question. One thread owns it.
 */
public final class EndProbe implements AutoCloseable {
    /** After this long without proof, the question goes out again, and in every form. */
    private static final long AGAIN_AFTER = Duration.ofMillis(50).toNanos();

    private static final long SEEDS_AFTER = Duration.ofMillis(500).toNanos();
    private static final Duration POLL = Duration.ofMillis(10);

    private enum Form {
        LEADERS_END,
        LAYOUT,
        LOG_END
    }

    private record Ask(Form form, int broker) {}

    private final LogSettings settings;
    private final String topic;
    private final BrokerConnections lines;
    private Layout layout = Layout.UNKNOWN;
    private int minInSync;
    private @Nullable String lastError;

    public EndProbe(LogSettings settings) {
        this.settings = settings;
        this.topic = settings.nameOf(Topic.ACCESS);
        this.lines = new BrokerConnections(settings, "end");
    }

    /**
     * The offset after the last durable record.
     *
     * @param consumed how far the caller has read, which lets the replicas answer while they have no leader
     */
    public long end(long consumed, Duration timeout) {
        var answers = new EndOffsetQuorum(layout, consumed);
        var askedAfter = new HashMap<Ask, Long>();
        long began = System.nanoTime();
        lastError = null;
        try {
            for (long waited = 0; waited < timeout.toNanos(); waited = System.nanoTime() - began) {
                for (Ask ask : due(answers.layout(), waited)) {
                    if (waited - askedAfter.getOrDefault(ask, -AGAIN_AFTER) >= AGAIN_AFTER && send(ask, answers)) {
                        askedAfter.put(ask, waited);
                    }
                }
                lines.poll(POLL);
                layout = answers.layout();
                OptionalLong end = answers.end();
                if (end.isPresent()) {
                    return end.getAsLong();
                }
            }
        } catch (KafkaException e) {
            throw new LogUnavailableException("Kafka does not say where " + topic + " ends: " + e.getMessage(), e);
        }
        throw new LogUnavailableException("Kafka does not say where " + topic + " ends: " + cause(answers, timeout));
    }

    private List<Ask> due(Layout known, long waited) {
        var asks = new ArrayList<Ask>();
        if (known.leader() != Layout.NO_LEADER) {
            asks.add(new Ask(Form.LEADERS_END, known.leader()));
        }
        boolean late = waited >= AGAIN_AFTER;
        for (int replica : known.replicas()) {
            if (late || (replica != known.leader() && known.quorum() > 1)) {
                asks.add(new Ask(Form.LAYOUT, replica));
            }
            if (late && known.replicas().size() > 1) {
                asks.add(new Ask(Form.LOG_END, replica));
            }
        }
        if (known.replicas().isEmpty() || waited >= SEEDS_AFTER) {
            lines.seeds().forEach(seed -> asks.add(new Ask(Form.LAYOUT, seed)));
        }
        return asks;
    }

    /** An answer goes to the round that asked, so a late one never counts for a later question. */
    private boolean send(Ask ask, EndOffsetQuorum answers) {
        Layout asked = answers.layout();
        int broker = ask.broker();
        return switch (ask.form()) {
            // A broker refuses this unless it leads in that very epoch.
            case LEADERS_END ->
                lines.send(
                        broker,
                        latest(
                                ListOffsetsRequest.Builder.forConsumer(false, IsolationLevel.READ_UNCOMMITTED),
                                asked.epoch()),
                        answer -> offsetIn(answer).ifPresent(end -> answers.claimed(asked, end)));
            // Under this replica id a follower answers too, with the end of its own log.
            case LOG_END ->
                lines.send(
                        broker,
                        latest(
                                ListOffsetsRequest.Builder.forReplica(
                                        ApiKeys.LIST_OFFSETS.latestVersion(false),
                                        ListOffsetsRequest.DEBUGGING_REPLICA_ID),
                                -1),
                        answer -> offsetIn(answer).ifPresent(end -> answers.holds(broker, end)));
            case LAYOUT ->
                lines.send(
                        broker,
                        new MetadataRequest.Builder(List.of(topic), false),
                        answer ->
                                layoutIn((MetadataResponse) answer).ifPresent(seen -> answers.described(broker, seen)));
        };
    }

    private ListOffsetsRequest.Builder latest(ListOffsetsRequest.Builder request, int epochOrAny) {
        var partition = new ListOffsetsPartition()
                .setPartitionIndex(0)
                .setCurrentLeaderEpoch(epochOrAny)
                .setTimestamp(ListOffsetsRequest.LATEST_TIMESTAMP);
        return request.setTargetTimes(
                List.of(new ListOffsetsTopic().setName(topic).setPartitions(List.of(partition))));
    }

    private OptionalLong offsetIn(AbstractResponse answer) {
        return ((ListOffsetsResponse) answer)
                .topics().stream()
                        .flatMap(each -> each.partitions().stream())
                        .filter(partition -> isFine(Errors.forCode(partition.errorCode())) && partition.offset() >= 0)
                        .mapToLong(partition -> partition.offset())
                        .findFirst();
    }

    private Optional<Layout> layoutIn(MetadataResponse answer) {
        lines.learn(answer.brokers());
        return answer.topicMetadata().stream()
                .filter(each -> isFine(each.error()))
                .flatMap(each -> each.partitionMetadata().stream())
                .filter(partition -> partition.partition() == 0)
                .findFirst()
                .map(partition -> new Layout(
                        partition.leaderEpoch.orElse(-1),
                        partition.leaderId.orElse(Layout.NO_LEADER),
                        partition.replicaIds,
                        partition.inSyncReplicaIds,
                        quorumOf(partition.replicaIds.size())));
    }

    /** {@link TopicRules} demands two in sync. Only with more than three replicas is a higher setting worth asking for. */
    private int quorumOf(int replicas) {
        if (replicas > 3 && minInSync == 0) {
            minInSync = Topics.minInSync(settings);
        }
        return Quorum.size(replicas, replicas > 3 ? minInSync : 2);
    }

    private boolean isFine(Errors error) {
        if (error != Errors.NONE) {
            lastError = error.message();
        }
        return error == Errors.NONE;
    }

    private String cause(EndOffsetQuorum answers, Duration timeout) {
        return answers.leaderAnswered()
                ? "too few replicas confirm the broker that answers, so it may be a deposed leader"
                : lines.refusedLogin()
                        .or(() -> Optional.ofNullable(lastError))
                        .orElse("no answer within " + timeout.toMillis() + " ms");
    }

    @Override
    public void close() {
        lines.close();
    }
}
