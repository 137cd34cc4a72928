package io.floegate.gateway.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Stands between the gateway and a real catalog: it notes each request, and can play quirks and faults. */
public final class Tap implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final List<Rule> rules = new CopyOnWriteArrayList<>();
    private final Set<String> earlierNamespaces = ConcurrentHashMap.newKeySet();
    private final Set<String> namespaces = ConcurrentHashMap.newKeySet();
    private final Client catalog;
    private final URI uri;
    private volatile String outer = "";
    private volatile String inner = "";

    /** @param target the raw path and query */
    public record Seen(String method, String target, MultiMap headers, String body) {
        public String line() {
            return method + " " + target;
        }

        public JsonNode json() {
            return Answer.parse(body);
        }
    }

    private record Rule(Pattern line, Function<Seen, Answer> answer) {}

    public Tap(URI catalog) {
        this(catalog, new HttpServerOptions());
    }

    public Tap(URI catalog, HttpServerOptions options) {
        this.catalog = Client.to(catalog);
        HttpServer server = vertx.createHttpServer(options.setMaxInitialLineLength(1 << 16))
                .requestHandler(this::serve)
                .listen(0, "127.0.0.1")
                .await();
        this.uri = URI.create((options.isSsl() ? "https" : "http") + "://127.0.0.1:" + server.actualPort());
    }

    public URI uri() {
        return uri;
    }

    /** Answers the requests whose method and target match; a null answer drops the connection. Later rules win. */
    public void on(String linePattern, Function<Seen, Answer> answer) {
        rules.add(0, new Rule(Pattern.compile(linePattern), answer));
    }

    /** In bodies, the gateway sees one text where the catalog has the other. */
    public void translate(String gatewaysText, String catalogsText) {
        outer = gatewaysText;
        inner = catalogsText;
    }

    /** The real catalog's answer. */
    public Answer pass(Seen request) {
        Answer answer = catalog.with("Content-Type", "application/json")
                .sendBytes(
                        request.method(),
                        request.target(),
                        request.body().isEmpty()
                                ? null
                                : request.body().replace(outer, inner).getBytes(UTF_8));
        return new Answer(answer.status(), answer.headers(), answer.text().replace(inner, outer));
    }

    /**
     * The requests since the last reset, without those for the configuration, and without the background look-ups that
     * settle an earlier test's unknown outcome.
     */
    public List<Seen> seen() {
        return seen.stream()
                .filter(request -> !request.target().contains("/v1/config"))
                .filter(request -> !(request.target().endsWith("?snapshots=all")
                        && earlierNamespaces.contains(namespaceOf(request))))
                .toList();
    }

    public List<Seen> seen(String linePattern) {
        return seen.stream()
                .filter(request -> request.line().matches(linePattern))
                .toList();
    }

    public void forget() {
        seen.forEach(request -> namespaces.add(namespaceOf(request)));
        seen.clear();
    }

    private static String namespaceOf(Seen request) {
        return request.target().replaceFirst("/(tables|views)\\b.*", "");
    }

    public void reset() {
        rules.clear();
        forget();
        earlierNamespaces.addAll(namespaces);
        namespaces.clear();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void serve(HttpServerRequest request) {
        request.body()
                .compose(body -> {
                    var one = new Seen(request.method().name(), request.uri(), request.headers(), body.toString());
                    seen.add(one);
                    Function<Seen, Answer> answer = rules.stream()
                            .filter(rule -> rule.line().matcher(one.line()).matches())
                            .findFirst()
                            .map(Rule::answer)
                            .orElse(this::pass);
                    return vertx.executeBlocking(() -> answer.apply(one), false);
                })
                .onComplete(result -> {
                    Answer answer = result.result();
                    if (answer == null) {
                        request.connection().close();
                        return;
                    }
                    answer.headers().forEach(request.response()::putHeader);
                    request.response().headers().remove("content-length").remove("transfer-encoding");
                    request.response().setStatusCode(answer.status()).end(answer.text());
                });
    }
}
