package io.floegate.gateway.upstream.transport;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Loaded;
import io.floegate.gateway.upstream.MetadataScanCache;
import io.floegate.gateway.upstream.Transport;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.gateway.upstream.auth.Credential;
import io.floegate.gateway.upstream.auth.UpstreamCall;
import io.floegate.gateway.upstream.auth.UpstreamLogin;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gateway's standing with one upstream: its login and its dialect, both fetched when first needed. */
@Internal
public final class UpstreamClient {
    private static final Duration DIALECT_KEPT = Duration.ofMinutes(5);

    private static final Set<String> TRACE_HEADERS = Set.of("traceparent", "tracestate");

    private final CatalogConfig catalog;
    private final Transport transport;
    private final UpstreamLogin login;
    private final ManifestCheck pin;
    private final CircuitBreaker breaker;
    private final MetadataScanCache scans;
    private final ReplyRoom room;
    private final Tracing tracing;
    private final SharedCalls<Load, Loaded> loads;
    private @Nullable Future<Dialect> known;
    private @Nullable Future<Dialect> asking;
    private long askedAt;

    /**
     * All that the upstream is told with a load.
     *
     * @param crowding the owner, if nobody else should have to wait for room with it
     */
    private record Load(
            Credential credential,
            String target,
            Map<String, String> headers,
            @Nullable Object crowding) {}

    public UpstreamClient(Upstreams.Surroundings node, CatalogConfig catalog) {
        this.pin = new ManifestCheck(node, catalog);
        this.breaker = node.sightings().breakerOf(catalog);
        this.catalog = catalog;
        this.transport = new Transport(
                node.vertx(),
                "the catalog '%s'".formatted(catalog.name()),
                catalog.caCertificates(),
                catalog.timeout(),
                node.room());
        this.room = node.room();
        this.tracing = node.tracing();
        this.scans = node.sightings().scans();
        this.loads = new SharedCalls<>(node.vertx());
        this.login = UpstreamLogin.of(catalog, transport, node.issuer());
    }

    /** For Nessie, on the branch that the log has pinned by now. */
    public Future<Dialect> dialect() {
        return catalog.flavor() != Flavor.NESSIE
                ? announced()
                : announced()
                        .compose(dialect ->
                                pin.branch(dialect).map(branch -> NessiePrefix.on(catalog, dialect, branch)));
    }

    /** Of a Nessie catalog: its branch as it was at that commit. */
    public Future<Dialect> dialectAt(String commit) {
        return announced()
                .compose(dialect ->
                        pin.branch(dialect).map(branch -> NessiePrefix.on(catalog, dialect, branch + "@" + commit)));
    }

    private Future<Dialect> announced() {
        if (asking == null
                || (asking.isComplete() && (known == null || System.nanoTime() - askedAt > DIALECT_KEPT.toNanos()))) {
            askedAt = System.nanoTime();
            asking = askForDialect(Capability.READ)
                    .andThen(result -> known = result.succeeded() ? succeededFuture(result.result()) : known);
        }
        return known != null ? known : asking;
    }

    /** For a request that is safe to repeat, as it is once after a broken connection or an expired login. */
    public Future<UpstreamReply> read(
            UpstreamCall call, HttpMethod method, String target, Map<String, String> headers, @Nullable Buffer body) {
        return sendOnce(call, method, target, headers, body)
                .recover(failure -> again(failure, call, method, target, headers, body));
    }

    /** As {@link #read}, for a table or view. Loads that would reach the upstream alike may share a call, and its trace. */
    public Future<Loaded> load(UpstreamCall call, String target, Map<String, String> headers) {
        return load(call, target, headers, null);
    }

    /** @param large may take the reply over, unless the call is shared */
    public Future<Loaded> load(
            UpstreamCall call, String target, Map<String, String> headers, @Nullable LargeLoad large) {
        Map<String, String> telling = withoutTrace(headers);
        return credentialFor(call)
                .compose(credential -> loads.join(
                        new Load(credential, target, telling, room.isCrowdedBy(call.owner()) ? call.owner() : null),
                        () -> loadAs(call, credential, target, headers, null),
                        () -> loadAs(call, credential, target, headers, large)));
    }

    private Future<Loaded> loadAs(
            UpstreamCall call,
            Credential credential,
            String target,
            Map<String, String> headers,
            @Nullable LargeLoad large) {
        return sendAs(call, credential, HttpMethod.GET, target, headers, null, large)
                .recover(failure -> again(failure, call, HttpMethod.GET, target, headers, null))
                .compose(reply -> scans.of(catalog.name() + target, reply));
    }

    private static Map<String, String> withoutTrace(Map<String, String> headers) {
        if (Collections.disjoint(headers.keySet(), TRACE_HEADERS)) {
            return headers;
        }
        var rest = new HashMap<>(headers);
        rest.keySet().removeAll(TRACE_HEADERS);
        return rest;
    }

    public Future<UpstreamReply> sendOnce(
            UpstreamCall call, HttpMethod method, String target, Map<String, String> headers, @Nullable Buffer body) {
        return credentialFor(call).compose(credential -> sendAs(call, credential, method, target, headers, body, null));
    }

    private Future<UpstreamReply> again(
            Throwable failure,
            UpstreamCall call,
            HttpMethod method,
            String target,
            Map<String, String> headers,
            @Nullable Buffer body) {
        return failure instanceof Outage outage && outage.status() != 504 && !ResponseBodyReader.foundNoRoom(outage)
                ? sendOnce(call, method, target, headers, body)
                : failedFuture(failure);
    }

    private Future<Credential> credentialFor(UpstreamCall call) {
        return isPinned() ? login.credentialFor(call) : failedFuture(notPinned());
    }

    private Future<UpstreamReply> sendAs(
            UpstreamCall call,
            Credential credential,
            HttpMethod method,
            String target,
            Map<String, String> extraHeaders,
            @Nullable Buffer body,
            @Nullable LargeLoad large) {
        MultiMap headers = HttpHeaders.headers().addAll(extraHeaders).set(HttpHeaders.ACCEPT, "application/json");
        catalog.headers().forEach((name, value) -> headers.set(name, value.reveal()));

        if (body != null) {
            headers.set(HttpHeaders.CONTENT_TYPE, "application/json");
        }
        return breaker.guard(() -> tracing.calling(
                        catalog.name(),
                        method,
                        headers,
                        () -> {
                            credential.authorize(new Credential.Request(method, catalog.uri(), target, headers, body));
                            return transport.send(method, catalog.uri(), target, headers, body, call.owner(), large);
                        },
                        UpstreamReply::status))
                .map(reply -> checked(reply, credential));
    }

    public Flavor flavor() {
        return catalog.flavor();
    }

    public boolean isPinned() {
        return pin.holds();
    }

    public Outage notPinned() {
        return pin.broken();
    }

    public void close() {
        transport.close();
    }

    private UpstreamReply checked(UpstreamReply reply, Credential credential) {
        if (login.isRefusedBy(reply)) {
            login.rejected(credential);
            throw Outage.unavailable(
                    "The catalog '%s' refused the gateway's own login".formatted(catalog.name()), null);
        }
        if (reply.status() < 400) {
            return reply;
        }
        // Nessie's 400 for this would pass for a fault of the request.
        if (catalog.flavor() == Flavor.NESSIE
                && reply.status() / 100 == 4
                && reply.error("type")
                        .filter("NoSuchReferenceException"::equals)
                        .isPresent()) {
            throw Outage.unavailable(
                    "The catalog '%s' is pinned to a branch that its Nessie does not have".formatted(catalog.name()),
                    null);
        }
        // An error may quote the request that caused it.
        String text = reply.body().toString();
        for (String secret : Stream.concat(
                        credential.secrets().stream(),
                        catalog.headers().values().stream().map(Secret::reveal))
                .filter(value -> value.length() >= 8)
                .toList()) {
            text = text.replace(secret, "[secret]");
        }
        return new UpstreamReply(reply.status(), reply.headers(), Buffer.buffer(text));
    }

    public Future<Dialect> askForDialect(Capability login) {
        String query = catalog.warehouse() == null ? "" : "?warehouse=" + Percent.encode(catalog.warehouse());
        return read(
                        new UpstreamCall(login, List.of(ObjectPath.ofCatalog(catalog.name())), null),
                        HttpMethod.GET,
                        Dialect.root(catalog) + "/config" + query,
                        Map.of(),
                        null)
                .map(reply -> {
                    if (!reply.succeeded()) {
                        throw Outage.unavailable(
                                "The catalog '%s' answered %d when asked for its configuration; check its uri and warehouse"
                                        .formatted(catalog.name(), reply.status()),
                                null);
                    }
                    return Dialect.read(catalog, reply.json());
                })
                // The caller's own request has not left, whatever became of this one.
                .recover(failure -> failedFuture(Outage.unavailable(String.valueOf(failure.getMessage()), failure)));
    }
}
