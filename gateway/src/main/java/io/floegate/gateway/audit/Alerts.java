package io.floegate.gateway.audit;

import io.floegate.eventlog.alert.Alert;
import io.floegate.gateway.api.AuditLogEndpoints.AlertList;
import io.floegate.gateway.api.AuditLogEndpoints.AlertQuery;
import io.floegate.gateway.api.AuditLogEndpoints.AlertView;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.http.Json;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the alerts that this node was the first to raise, and lists those of the realm. Thread-safe. */
public final class Alerts implements Consumer<Alert> {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int TRIES = 4;
    private static final int MAX_UNDER_WAY = 100;

    private final MeterRegistry meters;
    private final @Nullable Webhook webhook;
    private final Semaphore room = new Semaphore(MAX_UNDER_WAY);

    /** @param url is often a secret itself */
    private record Webhook(Secret url, HttpClient http) {}

    public Alerts(MeterRegistry meters, @Nullable Secret webhookUrl) {
        this.meters = meters;
        this.webhook = webhookUrl == null
                ? null
                : new Webhook(
                        webhookUrl,
                        HttpClient.newBuilder()
                                .version(HttpClient.Version.HTTP_1_1)
                                .connectTimeout(TIMEOUT)
                                .build());
    }

    static AlertList list(Trail trail, Auditor auditor, AlertQuery query) {

        Instant since =
                AuditParameters.time("since", query.since(), auditor.now()).orElse(Instant.MIN);
        int limit = AuditParameters.count("limit", query.limit(), 10_000).orElse(1000);
        List<Alert> alerts = trail
                .read(Trail.WITH_READS, caughtUp -> trail.index().alerts())
                .stream()
                .filter(alert -> !alert.time().isBefore(since)
                        && auditor.mayAudit(new Entry.About(alert.path(), alert.object(), null)))
                .sorted(Comparator.comparing(Alert::time))
                .toList();
        return new AlertList(
                alerts.size() > limit,
                alerts.stream()
                        .skip(Math.max(0, alerts.size() - limit))
                        .map(Alerts::describe)
                        .toList());
    }

    @Override
    public void accept(Alert alert) {
        meters.counter("floegate.alerts", "kind", alert.kind()).increment();
        LOG.warn("Alert: {}", alert.message());
        if (webhook != null && room.tryAcquire()) {
            send(webhook, alert, 1);
        } else if (webhook != null) {
            giveUp(alert, "too many are under way");
        }
    }

    private void send(Webhook to, Alert alert, int attempt) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(to.url().reveal()))
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(Documents.of(describe(alert)))))
                .build();
        var unused = to.http()
                .sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .whenComplete((response, failure) -> {
                    boolean delivered = failure == null && response.statusCode() / 100 == 2;
                    if (!delivered && attempt < TRIES) {
                        CompletableFuture.delayedExecutor((long) attempt * attempt, TimeUnit.SECONDS)
                                .execute(() -> send(to, alert, attempt + 1));
                        return;
                    }
                    room.release();
                    if (!delivered) {
                        giveUp(
                                alert,
                                failure == null ? "it answered " + response.statusCode() : "it cannot be reached");
                    }
                });
    }

    private void giveUp(Alert alert, String why) {
        meters.counter("floegate.alerts.undelivered").increment();
        LOG.warn("The webhook did not get the alert {}: {}", alert.id(), why);
    }

    private static AlertView describe(Alert alert) {
        return new AlertView(
                alert.id(),
                alert.time(),
                alert.kind(),
                alert.principal(),
                alert.path().depth() == 0 ? null : alert.path().toString(),
                alert.message(),
                Objects.toString(alert.decision(), null));
    }
}
