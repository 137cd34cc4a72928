package io.floegate.gateway.http;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Wraps work in spans. A trace's context travels in the {@code traceparent} header itself, which each span rewrites for
 * its children: so it cannot stray to another request of the event loop. Thread-safe.
 */
public interface Tracing extends AutoCloseable {
    /** Leaves the client's header as it is. */
    Tracing OFF = new Tracing() {
        @Override
        public Future<Reply> serving(HttpServerRequest request, String api, Supplier<Future<Reply>> work) {
            return work.get();
        }

        @Override
        public <T> Future<T> calling(
                String catalog,
                HttpMethod method,
                MultiMap headers,
                Supplier<Future<T>> work,
                ToIntFunction<T> status) {
            return work.get();
        }

        @Override
        public void close() {}
    };

    /**
     * @param api the fixed start of the request's path, or empty if nothing is served there
     * @param work fails neither at once nor later
     */
    Future<Reply> serving(HttpServerRequest request, String api, Supplier<Future<Reply>> work);

    /** For a call to an upstream. One that carries no trace, as the gateway's own do not, gets no span. */
    <T> Future<T> calling(
            String catalog, HttpMethod method, MultiMap headers, Supplier<Future<T>> work, ToIntFunction<T> status);

    /** Sends the spans that still wait. */
    @Override
    void close();
}
