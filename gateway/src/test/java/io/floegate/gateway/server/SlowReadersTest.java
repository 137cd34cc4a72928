package io.floegate.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.gateway.config.LimitsConfig;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.identity.AccessTokens;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.DerivedKeys;
import io.floegate.gateway.identity.Rates;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each principal has room for one request, and a token is its principal's id. */
class SlowReadersTest {
    private static final int LARGE = 32 << 20;

    private final Vertx vertx = Vertx.vertx();
    private final ReplyRoom room = new ReplyRoom(LARGE);

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    private int listen() {
        var limits = new LimitsConfig(
                new LimitsConfig.Share(1000, 1000, 1, 10),
                Map.of(),
                1,
                Duration.ofSeconds(1),
                Duration.ofMillis(200),
                LimitsConfig.DEFAULT.connections());
        var meters = new SimpleMeterRegistry();
        var authenticator = new Authenticator(
                new AccessTokens(
                        "realm",
                        DerivedKeys.of(new LogSettings("realm", "", RealmKey.of(Rig.KEY)), "tokens", id -> false)),
                token -> Future.succeededFuture(
                        Caller.of(new Id(token), new Caller.BySecret(Id.random()), null, Need.FOREVER)),
                Future::succeededFuture,
                Clock.systemUTC());
        var rates = new Rates(limits, id -> Optional.of(id.value()), Clock.systemUTC(), meters);
        RequestDispatcher door = new RequestDispatcher(
                        authenticator, new Throttle(vertx, rates, limits, meters), meters, room, Tracing.OFF)
                .mount(
                        "/v1",
                        (call, caller) -> Future.succeededFuture(Reply.text(
                                200, "text/plain", "x".repeat(call.path().endsWith("large") ? LARGE : 1))),
                        Limits.BODY_BYTES);
        return vertx.createHttpServer()
                .requestHandler(door)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    @Test
    void anUnreadReplyKeepsItsPrincipalsPlaceAndRoomUntilTheClientLeaves() throws IOException {
        int port = listen();
        Client client = Client.to(URI.create("http://127.0.0.1:" + port));
        try (var socket = new Socket()) {
            socket.setReceiveBufferSize(4096);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            socket.getOutputStream()
                    .write("GET /v1/prod/large HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer etl\r\n\r\n"
                            .getBytes(UTF_8));
            await().until(() -> room.isCrowdedBy(new Id("etl")));

            client.bearing("etl").get("/v1/prod/small").expect(429);
            client.bearing("ann").get("/v1/prod/small").expect(200);
        }

        await().until(() -> room.used() == 0);
        client.bearing("etl").get("/v1/prod/large").expect(200);
        client.bearing("etl").get("/v1/prod/small").expect(200);
    }
}
