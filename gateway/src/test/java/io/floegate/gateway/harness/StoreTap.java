package io.floegate.gateway.harness;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.RequestOptions;
import java.util.Map;
import java.util.function.Function;

/** Stands before {@link Minio} and plays faults. It keeps the host that was signed. */
public final class StoreTap implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final HttpClient store = vertx.createHttpClient();
    private final int port = vertx.createHttpServer()
            .requestHandler(this::serve)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    private volatile Function<HttpServerRequest, Answer> fault = request -> null;

    /** A catalog's {@code storage} section. */
    public Map<String, String> storage(String type) {
        return Map.of(
                "type",
                type,
                "endpoint",
                "http://127.0.0.1:" + port,
                "access-key-id",
                Minio.ACCESS_KEY,
                "secret-access-key",
                Minio.SECRET_KEY);
    }

    /** Requests for which the function gives null go to the store. */
    public void play(Function<HttpServerRequest, Answer> answers) {
        fault = answers;
    }

    public void reset() {
        play(request -> null);
    }

    public static Answer error(int status, String code) {
        return Answer.of(status, "<Error><Code>%s</Code></Error>".formatted(code));
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void serve(HttpServerRequest request) {
        if (request.headers().contains("expect")) {
            request.response().writeContinue();
        }
        request.body().onSuccess(body -> {
            Answer played = fault.apply(request);
            if (played != null) {
                request.response().setStatusCode(played.status()).end(played.text());
                return;
            }
            store.request(new RequestOptions()
                            .setMethod(request.method())
                            .setAbsoluteURI(Minio.ENDPOINT + request.uri())
                            .setHeaders(request.headers()))
                    .compose(forwarded -> forwarded
                            .send(body)
                            .compose(reply -> reply.body().compose(bytes -> {
                                request.response()
                                        .headers()
                                        .setAll(reply.headers())
                                        .remove("transfer-encoding");
                                return request.response()
                                        .setStatusCode(reply.statusCode())
                                        .end(bytes);
                            })))
                    .onFailure(failure -> request.connection().close());
        });
    }
}
