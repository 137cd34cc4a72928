package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Causes;
import io.floegate.gateway.http.Flushes;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.upstream.transport.Deadlines;
import io.floegate.gateway.upstream.transport.LargeLoad;
import io.floegate.gateway.upstream.transport.ResponseBodyReader;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends one request once, and tells a request that never left from one whose fate is unknown. */
public final class Transport {
    static final int CONNECTIONS = 128;
    private static final int WAITING_REQUESTS = 4096;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    /** Shorter than servers' idle time-outs, so that a commit rarely meets a connection that is being closed. */
    private static final int KEEP_ALIVE_SECONDS = 4;

    private final HttpClient client;
    private final Deadlines deadlines;
    private final String peer;
    private final Duration timeout;
    private final ResponseBodyReader.Terms terms;

    /** @param peer how errors name the other side */
    public Transport(Vertx vertx, String peer, @Nullable Path caCertificates, Duration timeout) {
        this(vertx, peer, caCertificates, timeout, ReplyRoom.forThisHeap());
    }

    @Internal
    public Transport(Vertx vertx, String peer, @Nullable Path caCertificates, Duration timeout, ReplyRoom room) {
        this.terms = new ResponseBodyReader.Terms(room, peer, timeout, new Semaphore(CONNECTIONS / 4));
        this.deadlines = new Deadlines(vertx, timeout);
        var options = new HttpClientOptions()
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                .setDecompressionSupported(true)
                .setMaxHeaderSize(Limits.HEADER_BYTES)
                .setMaxChunkSize(1 << 16)
                .setVerifyHost(true);
        if (caCertificates != null) {
            options.setTrustOptions(new PemTrustOptions().addCertPath(caCertificates.toString()));
        }
        this.client = vertx.httpClientBuilder()
                .with(options)
                .with(new PoolOptions().setHttp1MaxSize(CONNECTIONS).setMaxWaitQueueSize(WAITING_REQUESTS))
                .withConnectHandler(Flushes::batchOn)
                .build();
        this.peer = peer;
        this.timeout = timeout;
    }

    /** @param target the path and query, already encoded */
    public Future<UpstreamReply> send(
            HttpMethod method, URI server, String target, MultiMap headers, @Nullable Buffer body) {
        return send(method, server, target, headers, body, ReplyRoom.GATEWAY);
    }

    /** @param owner whose part of the room a large reply takes */
    @Internal
    public Future<UpstreamReply> send(
            HttpMethod method, URI server, String target, MultiMap headers, @Nullable Buffer body, Object owner) {
        return send(method, server, target, headers, body, owner, null);
    }

    /** @param large may take over a large reply before all of it has come */
    @Internal
    public Future<UpstreamReply> send(
            HttpMethod method,
            URI server,
            String target,
            MultiMap headers,
            @Nullable Buffer body,
            Object owner,
            @Nullable LargeLoad large) {
        boolean tls = "https".equals(server.getScheme());
        // Compressing costs both sides more than it saves between two servers, but a compressed reply is understood.
        headers.set(HttpHeaders.ACCEPT_ENCODING, HttpHeaders.IDENTITY);
        var options = new RequestOptions()
                .setMethod(method)
                .setSsl(tls)
                .setHost(server.getHost())
                .setPort(server.getPort() >= 0 ? server.getPort() : tls ? 443 : 80)
                .setURI(target)
                .setHeaders(headers);
        Deadlines.Deadline deadline = deadlines.newDeadline();
        return connect(options, deadline)
                .compose(
                        request -> {
                            deadline.set(timeout, () -> request.reset(0, new TimeoutException()));
                            return (body == null ? request.send() : request.send(body))
                                    .compose(response -> ResponseBodyReader.of(
                                            new ResponseBodyReader.Source(response, terms, owner, deadline), large))
                                    .recover(failure -> {
                                        deadline.cancel();
                                        return lost(failure);
                                    });
                        },
                        failure -> {
                            deadline.cancel();
                            return failedFuture(Outage.unavailable(
                                    "Cannot connect to %s (%s)".formatted(peer, Causes.of(failure)), failure));
                        });
    }

    /** A connection that comes too late gets no request. */
    private Future<HttpClientRequest> connect(RequestOptions options, Deadlines.Deadline deadline) {
        Promise<HttpClientRequest> connected = Promise.promise();
        client.request(options)
                .onComplete(
                        request -> {
                            if (!connected.tryComplete(request)) {
                                request.reset();
                            }
                        },
                        connected::tryFail);
        if (!connected.future().isComplete()) {
            deadline.set(CONNECT_TIMEOUT, () -> connected.tryFail(new TimeoutException()));
        }
        return connected.future();
    }

    public void close() {
        client.close();
    }

    private Future<UpstreamReply> lost(Throwable failure) {
        if (failure instanceof Outage) {
            return failedFuture(failure);
        }
        return failedFuture(
                failure instanceof TimeoutException || failure.getCause() instanceof TimeoutException
                        ? Outage.timedOut("No answer from %s within %d ms".formatted(peer, timeout.toMillis()), failure)
                        : Outage.noAnswer(
                                "The connection to %s broke before it had answered".formatted(peer), failure));
    }
}
