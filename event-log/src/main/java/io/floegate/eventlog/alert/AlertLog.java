package io.floegate.eventlog.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.eventlog.seal.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Appends alerts and reads them back. Of records with one id, the first counts. Thread-safe; calls block. */
public final class AlertLog implements AutoCloseable {
    private static final int KEPT = 100_000;

    private record Body(int v, String writer, Alert alert) {}

    private final ObjectMapper json = EventJson.newMapper();
    private final String writer = Id.random().value();
    private final Map<String, Body> byId = new LinkedHashMap<>();
    private final LogSettings settings;
    private final KafkaSource source;
    private final Producer<byte[], byte[]> producer;
    private long next;

    public AlertLog(LogSettings settings) {
        this.settings = settings;
        this.source = new KafkaSource(settings);
        this.producer = Clients.producer(settings, "alerts", false);
    }

    /**
     * Whether this node was the first to write the alert, and so is the one to report it.
     *
     * @throws LogUnavailableException after which it can be raised again
     */
    public synchronized boolean raise(Alert alert) {
        if (byId.containsKey(alert.id())) {
            return false;
        }
        catchUp();
        if (!byId.containsKey(alert.id())) {
            try {
                byte[] value =
                        settings.seal(settings.key(), Topic.ALERTS, json.writeValueAsBytes(new Body(1, writer, alert)));
                producer.send(new ProducerRecord<>(
                                settings.nameOf(Topic.ALERTS), 0, alert.id().getBytes(UTF_8), value))
                        .get();
            } catch (ExecutionException | KafkaException | JsonProcessingException e) {
                throw new LogUnavailableException("An alert could not be written: " + e.getMessage(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LogUnavailableException("Interrupted while writing an alert", e);
            }
            catchUp();
        }
        return Optional.ofNullable(byId.get(alert.id()))
                .filter(first -> first.writer().equals(writer))
                .isPresent();
    }

    public synchronized List<Alert> all() {
        catchUp();
        return byId.values().stream().map(Body::alert).toList();
    }

    private void catchUp() {
        source.scan(Topic.ALERTS, source.extents(Topic.ALERTS).get(0).from(next), stored -> {
            next = stored.offset() + 1;
            Envelope.parse(stored.value())
                    .flatMap(envelope -> settings.open(Topic.ALERTS, envelope))
                    .flatMap(this::read)
                    .ifPresent(body -> byId.putIfAbsent(body.alert().id(), body));
            if (byId.size() > KEPT) {
                byId.remove(byId.keySet().iterator().next());
            }
        });
    }

    private Optional<Body> read(byte[] body) {
        try {
            return Optional.of(json.readValue(body, Body.class));
        } catch (IOException ofANewerVersion) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized void close() {
        try (source) {
            producer.close(Duration.ZERO);
        }
    }
}
