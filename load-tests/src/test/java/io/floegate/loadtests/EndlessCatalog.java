package io.floegate.loadtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A catalog whose lists never end, in one of several ways. It begins as an empty one. */
final class EndlessCatalog implements AutoCloseable {
    enum Way {
        /** Pages without entries. */
        TOKENS,
        /** Pages of ever new tables. */
        TABLES,
        /** Each namespace holds new ones. */
        NAMESPACES,
        /** One reply that goes on. */
        BODY
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong names = new AtomicLong();
    private final HttpServer server;
    private volatile Way way;

    EndlessCatalog() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** @param next null for an empty catalog */
    void goOn(Way next) {
        way = next;
    }

    private void serve(HttpExchange exchange) throws IOException {
        Way now = way;
        String target = exchange.getRequestURI().toString();
        boolean tables = target.contains("/tables");
        try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            if (target.equals("/v1/config")) {
                write(exchange, "{'defaults':{},'overrides':{}}");
            } else if (!tables) {
                String top = now == null || target.contains("parent=") ? "" : "['ns']";
                write(exchange, "{'namespaces':[%s]}".formatted(now == Way.NAMESPACES ? entries("['n%d']") : top));
            } else if (now == Way.BODY) {
                write(exchange, "{'identifiers':[");
                // Until the gateway hangs up, which makes the write fail.
                while (way == Way.BODY) {
                    write(exchange, newTables() + ",");
                }
            } else {
                write(
                        exchange,
                        "{'identifiers':[%s],'next-page-token':%s}"
                                .formatted(
                                        now == Way.TABLES ? newTables() : "",
                                        now == Way.NAMESPACES ? null : "'" + names.incrementAndGet() + "'"));
            }
        }
    }

    private String newTables() {
        return entries("{'namespace':['ns'],'name':'t%d'}");
    }

    private String entries(String format) {
        return Stream.generate(() -> format.formatted(names.incrementAndGet()))
                .limit(1000)
                .collect(joining(","));
    }

    private static void write(HttpExchange exchange, String json) throws IOException {
        exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
