package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HungUpstreamTest {
    private static final int EVENT_LOOPS = Math.min(Runtime.getRuntime().availableProcessors(), 16);
    private static final int ALL_CONNECTIONS = Transport.CONNECTIONS * EVENT_LOOPS;

    @Test
    @SuppressWarnings("try")
    void anotherCatalogIsServedWhileEveryConnectionToAHungOneWaits() throws Exception {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        var held = new CopyOnWriteArrayList<HttpServerRequest>();
        int port = vertx.createHttpServer()
                .requestHandler(request -> {
                    if (request.path().equals("/v1/config")) {
                        request.response().end("{\"defaults\":{},\"overrides\":{}}");
                    } else {
                        held.add(request);
                    }
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        try (Rig rig = Rig.start(settings -> {
                    settings.catalogs().put("hung", Map.of("uri", "http://127.0.0.1:" + port));
                    settings.node().put("limits", Map.of("concurrent-requests", "unlimited"));
                });
                // The upstream ends first, since a gateway that stops waits for the requests that are under way.
                AutoCloseable unused = () -> vertx.close().await()) {
            User root = rig.root();
            var request = HttpRequest.newBuilder(URI.create(rig.url() + "/v1/hung/namespaces/a"))
                    .header("Authorization", "Bearer " + root.token())
                    .build();
            HttpClient http = root.http().http();
            // A few more for each event loop than its pool holds, so that there is a queue too.
            List<CompletableFuture<HttpResponse<Void>>> calls = Stream.generate(
                            () -> http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                    .limit(ALL_CONNECTIONS + 8L * EVENT_LOOPS)
                    .toList();
            await().atMost(Duration.ofMinutes(1)).until(() -> held.size() >= ALL_CONNECTIONS);

            ObjectPath orders = Lake.table(root.catalog(), Lake.namespace(root.catalog(), "sales"), "orders");
            root.catalog()
                    .post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY))
                    .expect(200);
            root.catalog().get(Lake.url(orders)).expect(200);
            rig.anonymous().get("/readyz").expect(200);

            assertThat(held).as("the pools were full").hasSize(ALL_CONNECTIONS);
            assertThat(calls).filteredOn(call -> !call.isDone()).hasSizeGreaterThanOrEqualTo(ALL_CONNECTIONS);
        }
    }
}
