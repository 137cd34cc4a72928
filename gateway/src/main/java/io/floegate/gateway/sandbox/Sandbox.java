package io.floegate.gateway.sandbox;

import static java.util.Map.entry;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** The sandbox catalog's server. One worker thread serves all calls in turn, which makes transactions atomic. */
public final class Sandbox implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final Map<Class<?>, Integer> STATUSES = Map.ofEntries(
            entry(IllegalArgumentException.class, 400),
            entry(ValidationException.class, 400),
            entry(NoSuchNamespaceException.class, 404),
            entry(NoSuchTableException.class, 404),
            entry(NoSuchViewException.class, 404),
            entry(NotFoundException.class, 404),
            entry(UnsupportedOperationException.class, 406),
            entry(AlreadyExistsException.class, 409),
            entry(CommitFailedException.class, 409),
            entry(NamespaceNotEmptyException.class, 409),
            entry(UnprocessableEntityException.class, 422));

    private final ObjectMapper json = icebergMapper();
    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setWorkerPoolSize(1));
    private final JdbcCatalog catalog;
    private final SandboxRoutes routes;
    private int port;

    private Sandbox(JdbcCatalog catalog) {
        this.catalog = catalog;
        this.routes = new SandboxRoutes(catalog);
    }

    /** Serves the catalog that is kept in the directory, or a new one. Port 0 takes a free port. */
    public static Sandbox start(Path dir, int portOrZero) {
        var sandbox = new Sandbox(open(dir.toAbsolutePath().normalize()));
        try {
            sandbox.listen(portOrZero);
            return sandbox;
        } catch (Exception e) {
            sandbox.close();
            throw new IllegalStateException(
                    "The sandbox cannot listen on %s:%d: %s".formatted(HOST, portOrZero, e.getMessage()), e);
        }
    }

    /** What a client gives as the catalog's {@code uri}. */
    public URI uri() {
        return URI.create("http://" + HOST + ":" + port);
    }

    @Override
    public void close() {
        vertx.close().await();
        catalog.close();
    }

    private static JdbcCatalog open(Path dir) {
        try {
            Files.createDirectories(dir.resolve("warehouse"));
        } catch (IOException e) {
            throw new UncheckedIOException("The sandbox cannot make its directory " + dir, e);
        }
        var catalog = new JdbcCatalog();
        catalog.initialize(
                "sandbox",
                Map.of(
                        "uri", "jdbc:sqlite:" + dir.resolve("catalog.db"),
                        "warehouse", "file://" + dir.resolve("warehouse"),
                        "io-impl", LocalFileIO.class.getName(),
                        "clients", "1",
                        "jdbc.schema-version", "V1",
                        "jdbc.strict-mode", "true",
                        "jdbc.case_sensitive_like", "true",
                        "jdbc.synchronous", "off"));
        return catalog;
    }

    private void listen(int portOrZero) {
        port = vertx.createHttpServer(new HttpServerOptions().setMaxInitialLineLength(64 << 10))
                .requestHandler(request -> request.body()
                        .compose(body -> vertx.executeBlocking(() -> answer(request, body), false))
                        .onSuccess(reply -> request.response()
                                .setStatusCode(reply.status())
                                .putHeader("Content-Type", "application/json")
                                .end(reply.body()))
                        .onFailure(broken -> request.connection().close()))
                .listen(portOrZero, HOST)
                .await()
                .actualPort();
    }

    private Reply answer(HttpServerRequest request, Buffer body) throws JsonProcessingException {
        try {
            List<String> segments = List.of(Objects.requireNonNullElse(request.path(), "")
                    .replaceFirst("^/v1/", "")
                    .split("/", -1));
            RESTResponse response =
                    routes.serve(new SandboxCall(request.method().name(), segments, request.params(), body, json));
            return response == null ? new Reply(204, Buffer.buffer()) : reply(200, response);
        } catch (RuntimeException e) {
            int status = statusOf(e.getClass());
            return reply(
                    status,
                    ErrorResponse.builder()
                            .responseCode(status)
                            .withType(e.getClass().getSimpleName())
                            .withMessage(String.valueOf(e.getMessage()))
                            .build());
        }
    }

    private Reply reply(int status, RESTResponse response) throws JsonProcessingException {
        return new Reply(status, Buffer.buffer(json.writeValueAsBytes(response)));
    }

    private static int statusOf(Class<?> failure) {
        Integer status = STATUSES.get(failure);
        return status != null ? status : failure == RuntimeException.class ? 500 : statusOf(failure.getSuperclass());
    }

    private static ObjectMapper icebergMapper() {
        var mapper = new ObjectMapper()
                .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        RESTSerializers.registerAll(mapper);
        return mapper;
    }

    private record Reply(int status, Buffer body) {}
}
