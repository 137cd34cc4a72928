package io.floegate.eventlog.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.kafka.UnknownOutcomeException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Sends revisions to the access topic. Whether one won its place shows only when it is read back. */
public final class AccessAppender implements AutoCloseable {
    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final String realm;

    public AccessAppender(LogSettings settings) {
        producer = Clients.producer(settings, "access", false);
        topic = settings.nameOf(Topic.ACCESS);
        realm = settings.realm();
    }

    /**
     * Blocks until the revision is durable.
     *
     * @return the offset after it
     * @throws LogUnavailableException if the chained record was never sent
     * @throws UnknownOutcomeException if it was, without an answer
     */
    public long append(SealedRevision revision) {
        boolean sent = false;
        try {
            // Fails here, where it is certain that nothing was sent, if the producer cannot find the topic.
            producer.partitionsFor(topic);
            for (byte[] part : revision.parts()) {
                send(part);
            }
            sent = true;
            return send(revision.chained()) + 1;
        } catch (ExecutionException | KafkaException e) {
            throw failure(sent, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(sent, e);
        }
    }

    private long send(byte[] value) throws ExecutionException, InterruptedException {
        return producer.send(new ProducerRecord<>(topic, 0, realm.getBytes(UTF_8), value))
                .get()
                .offset();
    }

    private static RuntimeException failure(boolean sent, Exception cause) {
        return sent
                ? new UnknownOutcomeException("No acknowledgement came in time, and it may still take effect", cause)
                : new LogUnavailableException("The change could not be sent to Kafka, and was not made", cause);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
