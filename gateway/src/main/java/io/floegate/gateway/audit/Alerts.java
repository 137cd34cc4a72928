package io.floegate.gateway.audit;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.alert.Alert;
import io.floegate.gateway.api.AuditLogEndpoints.AlertList;
import io.floegate.gateway.api.AuditLogEndpoints.AlertQuery;
import io.floegate.gateway.api.AuditLogEndpoints.AlertView;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the alerts that this node was the first to raise, and lists those of the realm. Thread-safe. */
public final class Alerts implements Consumer<Alert> {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int TRIES = 4;
    private static final int MAX_UNDER_WAY = 100;
    private static final Set<String> COUNTED =
            Set.of("across-environments", "outside-locations", "ddl-burst", "denial-burst");

    /** A burst is stored when it reaches its threshold, before its count is known. */
    private static final Pattern THRESHOLD =
            Pattern.compile("at least \\d+(?= (times|changes of definition) within a minute)");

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
        return trail.read(Trail.WITH_READS, view -> {
            List<Alert> alerts = trail.index().alerts().stream()
                    .filter(alert -> !alert.time().isBefore(since)
                            && auditor.mayAudit(new Entry.About(alert.path(), alert.object(), null), alert.time()))
                    .sorted(Comparator.comparing(Alert::time))
                    .toList();
            List<Alert> shown = alerts.subList(Math.max(0, alerts.size() - limit), alerts.size());
            ToLongFunction<Alert> counts = view.countsOf(shown);
            return new AlertList(
                    alerts.size() > limit,
                    shown.stream()
                            .map(alert -> describe(alert, counts.applyAsLong(alert)))
                            .toList());
        });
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
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(Documents.of(describe(alert, 0)))))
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

    /** From this moment on, the alert's count grows no more. */
    @Internal
    public static Instant countedUntil(Alert alert) {
        return COUNTED.contains(alert.kind()) ? minuteOf(alert).plusSeconds(60) : Instant.EPOCH;
    }

    /** @param count 0 if it is not known */
    @Internal
    public static AlertView describe(Alert alert, long count) {
        boolean named = alert.path().depth() > 0;
        return new AlertView(
                alert.id(),
                alert.time(),
                alert.kind(),
                alert.principal(),
                named ? alert.path().toString() : null,
                count == 0
                        ? alert.message()
                        : THRESHOLD.matcher(alert.message()).replaceFirst(Long.toString(count)),
                Objects.toString(alert.decision(), null),
                named ? alert.path().catalog() : null,
                count == 0 ? null : count,
                eventsOf(alert));
    }

    private static String eventsOf(Alert alert) {
        boolean counted = COUNTED.contains(alert.kind());
        var filters = new LinkedHashMap<String, String>();
        if (alert.principal() != null) {
            filters.put("principal", alert.principal());
        }
        if (alert.path().depth() > 0) {
            filters.put("object", alert.path().toString());
        }
        if (counted && !alert.kind().equals("ddl-burst")) {
            filters.put("outcome", Entry.DENIED);
        }
        // The other kinds are found some time after what led to them.
        filters.put(
                "since",
                minuteOf(alert).minus(Duration.ofHours(counted ? 0 : 1)).toString());
        filters.put("until", minuteOf(alert).plusSeconds(60).toString());
        return Percent.encodeForm(filters);
    }

    private static Instant minuteOf(Alert alert) {
        return alert.time().truncatedTo(ChronoUnit.MINUTES);
    }
}
