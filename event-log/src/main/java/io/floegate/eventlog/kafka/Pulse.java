package io.floegate.eventlog.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows that a client's {@code acks=all} writes succeed. Nodes rely on {@link EndProbe} instead, but logs hold the pulses
 * of earlier releases, which readers pass over.
 *
 * <p>Pulses go to the reads topic, which expires, and to a partition under the access topic's leader if there is one.
 * A topic with one replica has no other leader, and needs none. The pulse has its own thread.
 */
public final class Pulse implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final String BODY = "{\"v\":1,\"type\":\"pulse\"}";
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    /** Under Kafka's default session of 9 s, so a node stops trusting a silent leader before another is elected. */
    private static final Duration GOOD_FOR = Duration.ofSeconds(5);

    private static final Duration RETRY_AFTER = Duration.ofMillis(100);

    private final LogSettings settings;
    private final Producer<byte[], byte[]> producer;
    private final int fromReplicas;
    private final Thread thread = new Thread(this::run, "floegate-pulse");
    private volatile long goodUntil = System.nanoTime();
    private volatile boolean needed = true;

    private Pulse(LogSettings settings, int fromReplicas) {
        this.settings = settings;
        this.producer = Clients.producer(settings, "pulse", false);
        this.fromReplicas = fromReplicas;
    }

    /** Blocks for the first beat. */
    public static Pulse start(LogSettings settings) {
        return start(settings, 2);
    }

    static Pulse start(LogSettings settings, int fromReplicas) {
        var pulse = new Pulse(settings, fromReplicas);
        try {
            pulse.beat();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pulse.thread.setDaemon(true);
        pulse.thread.start();
        return pulse;
    }

    /** Whether a record's body is a pulse, which carries nothing and belongs to no chain. */
    public static boolean isPulse(byte[] body) {
        return Arrays.equals(body, BODY.getBytes(UTF_8));
    }

    public boolean writesSucceed() {
        return !needed || System.nanoTime() - goodUntil < 0;
    }

    private void run() {
        try {
            boolean healthy = writesSucceed();
            while (true) {
                Thread.sleep((healthy ? INTERVAL : RETRY_AFTER).toMillis());
                healthy = beat();
            }
        } catch (InterruptedException closed) {
            LOG.debug("The pulse has stopped");
        }
    }

    private boolean beat() throws InterruptedException {
        long sentAt = System.nanoTime();
        try {
            PartitionInfo access =
                    producer.partitionsFor(settings.nameOf(Topic.ACCESS)).get(0);
            needed = access.replicas().length >= fromReplicas;
            if (needed) {
                producer.send(recordBeside(access)).get();
                goodUntil = sentAt + GOOD_FOR.toNanos();
            }
            return true;
        } catch (ExecutionException | KafkaException e) {
            LOG.debug("A pulse failed", e);
            return false;
        }
    }

    private ProducerRecord<byte[], byte[]> recordBeside(PartitionInfo access) {
        String topic = settings.nameOf(Topic.READS);
        List<PartitionInfo> partitions = producer.partitionsFor(topic);
        PartitionInfo chosen = partitions.stream()
                .filter(partition ->
                        partition.leader() != null && partition.leader().equals(access.leader()))
                .findFirst()
                .orElse(partitions.get(0));
        byte[] value = settings.seal(settings.key(), Topic.READS, BODY.getBytes(UTF_8));
        return new ProducerRecord<>(topic, chosen.partition(), "pulse".getBytes(UTF_8), value);
    }

    @Override
    public void close() {
        thread.interrupt();
        try {
            thread.join(GOOD_FOR.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        producer.close(Duration.ZERO);
    }
}
