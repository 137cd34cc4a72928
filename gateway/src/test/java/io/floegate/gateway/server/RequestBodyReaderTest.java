package io.floegate.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.Limits;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RequestBodyReaderTest {
    @Test
    void onlyTheCatalogApiTakesABodyOverOneMebibyte() {
        Client root = Rig.shared().root().http();
        String padded = " ".repeat(Limits.ADMIN_BODY_BYTES) + "{'namespace':['%s']}".formatted(Rig.unique("padded"));

        assertThat(root.post("/api/floegate/v1/grants", padded).expect(413).message())
                .contains("1024 KiB");
        root.post("/api/management/v1/principals", padded).expect(413);
        root.post("/v1/prod/namespaces", padded).expect(200);
    }

    @Test
    void aBodyThatStallsIsGivenUp() throws IOException {
        Vertx vertx = Vertx.vertx();
        try {
            InetAddress loopback = InetAddress.getLoopbackAddress();
            int port = vertx.createHttpServer()
                    .requestHandler(request -> RequestBodyReader.read(
                                    request, 100, Duration.ofMillis(20), new BodyBudget(0).newShare())
                            .onFailure(failure -> request.response()
                                    .setStatusCode(Errors.reply(failure).status())
                                    .end()))
                    .listen(0, loopback.getHostAddress())
                    .await()
                    .actualPort();
            try (var socket = new Socket(loopback, port)) {
                socket.setSoTimeout(60_000);
                socket.getOutputStream()
                        .write("POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{".getBytes(UTF_8));

                assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 408");
            }
        } finally {
            vertx.close().await();
        }
    }
}
