package io.floegate.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.config.LimitsConfig;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.TestClock;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Rates;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One principal, with room for one request, which a request for the table "held" takes. */
class ThrottleTest {
    private final Vertx vertx = Vertx.vertx();
    private final Id principal = Id.random();
    private final List<String> arrived = new CopyOnWriteArrayList<>();
    private final List<String> served = new CopyOnWriteArrayList<>();
    private final AtomicInteger closed = new AtomicInteger();
    private final Promise<Reply> held = Promise.promise();
    private int port;

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    private Client listen(Duration waitTimeout) {
        var limits = new LimitsConfig(
                new LimitsConfig.Share(1000, 1000, 1, 10),
                Map.of(),
                1,
                Duration.ofSeconds(1),
                waitTimeout,
                LimitsConfig.DEFAULT.connections());
        var meters = new SimpleMeterRegistry();
        var throttle = new Throttle(
                vertx, new Rates(limits, id -> Optional.of("etl"), new TestClock(), meters), limits, meters);
        port = vertx.createHttpServer()
                .connectionHandler(connection -> connection.closeHandler(gone -> closed.incrementAndGet()))
                .requestHandler(request -> {
                    String path = request.path();
                    throttle.admit(principal, request, "/v1", path, Future.succeededFuture(), () -> {
                                served.add(path);
                                return path.endsWith("held")
                                        ? Future.fromCompletionStage(
                                                held.future().toCompletionStage(), vertx.getOrCreateContext())
                                        : Future.succeededFuture(Reply.empty(204));
                            })
                            .otherwise(Errors::reply)
                            .onSuccess(reply -> request.response()
                                    .setStatusCode(reply.status())
                                    .end());
                    arrived.add(path);
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        return Client.to(URI.create("http://127.0.0.1:" + port));
    }

    private Socket send(String path) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.getOutputStream().write(("POST " + path + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(UTF_8));
        await().until(() -> arrived.contains(path));
        return socket;
    }

    @Test
    void aWaitEndsHoweverTheCatalogIsSpeltAndAnotherCatalogHasNone() throws IOException {
        Client client = listen(Duration.ofMillis(20));
        send("/prod/held").close();

        client.get("/prod/orders").expect(429);
        client.get("/%70rod/orders").expect(429);
        client.get("/dev/orders").expect(204);
        assertThat(served).containsExactly("/prod/held", "/dev/orders");
    }

    @Test
    void theRequestOfAClientThatLeftWhileItWaitedIsDropped() throws IOException {
        Client client = listen(Duration.ofHours(1));
        send("/prod/held").close();
        send("/prod/abandoned").close();
        await().until(() -> closed.get() == 2);

        held.complete(Reply.empty(204));

        client.get("/prod/orders").expect(204);
        assertThat(served).containsExactly("/prod/held", "/prod/orders");
    }
}
