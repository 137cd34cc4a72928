package io.floegate.eventlog.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Digests;
import java.io.ByteArrayOutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One writer's chain in one partition. One thread extends it, a record at a time; any may read its head. */
final class WriterChain {
    /** What all the chains of a writer share. */
    record Writer(String id, LogSettings settings, ObjectMapper json, Clock clock) {}

    private final Writer writer;
    private final Topic topic;
    private volatile JournalRecord.Head head;

    WriterChain(Writer writer, Topic topic, int partition) {
        this.writer = writer;
        this.topic = topic;
        this.head = new JournalRecord.Head(topic.suffix(), partition, 0, Digests.NONE);
    }

    JournalRecord.Head head() {
        return head;
    }

    /** @param events JSON values with commas between them, spliced in so that no event is serialized twice */
    ProducerRecord<byte[], byte[]> events(String key, byte[] events) {
        byte[] frame = frame(JournalRecord.EVENTS, null);
        var body = new ByteArrayOutputStream(frame.length + events.length + 16);
        body.write(frame, 0, frame.length - 1);
        body.writeBytes(",\"events\":[".getBytes(UTF_8));
        body.writeBytes(events);
        body.writeBytes("]}".getBytes(UTF_8));
        return sealed(key, body.toByteArray());
    }

    ProducerRecord<byte[], byte[]> anchor(String type, List<JournalRecord.Head> heads) {
        return sealed(writer.id(), frame(type, heads));
    }

    void acknowledged(ProducerRecord<byte[], byte[]> sent) {
        JournalRecord.Head last = head;
        head = new JournalRecord.Head(last.topic(), last.partition(), last.sequence() + 1, Digests.of(sent.value()));
    }

    private byte[] frame(String type, @Nullable List<JournalRecord.Head> heads) {
        var frame = new JournalRecord(
                JournalRecord.VERSION,
                type,
                writer.id(),
                head.partition(),
                head.sequence() + 1,
                head.digest(),
                writer.clock().instant(),
                heads,
                null);
        try {
            return writer.json().writeValueAsBytes(frame);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProducerRecord<byte[], byte[]> sealed(String key, byte[] body) {
        LogSettings settings = writer.settings();
        return new ProducerRecord<>(
                settings.nameOf(topic),
                head.partition(),
                key.getBytes(UTF_8),
                settings.seal(settings.key(), topic, body));
    }
}
