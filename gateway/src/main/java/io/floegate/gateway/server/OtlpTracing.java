package io.floegate.gateway.server;

import io.floegate.gateway.config.TracingConfig;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.operation.Operation;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.logging.Logger;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Exports spans from a bounded queue, on a thread of its own. A span holds nothing that a client wrote but its trace's ids:
 * a route's template stands for the path, and the decision's id leads to the rest.
 */
final class OtlpTracing implements Tracing {
    private static final String TRACEPARENT = "traceparent";
    private static final Duration FLUSH_WITHIN = Duration.ofSeconds(5);
    private static final Set<HttpMethod> METHODS =
            Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST, HttpMethod.PUT, HttpMethod.DELETE);

    /** Leaves {@code tracestate} out, which is the client's text. */
    private static final TextMapGetter<MultiMap> PARENT_ONLY =
            (headers, name) -> headers != null && name.equals(TRACEPARENT) ? headers.get(name) : null;

    /** The exporter reports to the JDK's logging, whose lines are not JSON. A logger that nobody holds loses its settings. */
    private static final Logger EXPORTER_LOG = Logger.getLogger("io.opentelemetry");

    static {
        EXPORTER_LOG.setUseParentHandlers(false);
        EXPORTER_LOG.addHandler(new SLF4JBridgeHandler());
    }

    private final SdkTracerProvider provider;
    private final Tracer tracer;

    OtlpTracing(TracingConfig config, String realm) {
        var exporter =
                OtlpHttpSpanExporter.builder().setEndpoint(config.endpoint().toString());
        config.headers().forEach((name, value) -> exporter.addHeader(name, value.reveal()));
        provider = SdkTracerProvider.builder()
                .setResource(Resource.getDefault().toBuilder()
                        .put("service.name", config.serviceName())
                        .put("floegate.realm", realm)
                        .build())
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(config.sampleRatio())))
                .addSpanProcessor(BatchSpanProcessor.builder(exporter.build()).build())
                .build();
        tracer = provider.get("io.floegate");
    }

    @Override
    public Future<Reply> serving(HttpServerRequest request, String api, Supplier<Future<Reply>> work) {
        String method = METHODS.contains(request.method()) ? request.method().name() : "_OTHER";
        String route = routeOf(request, api);
        Span span = start(
                tracer.spanBuilder((method + " " + route).strip())
                        .setSpanKind(SpanKind.SERVER)
                        .setAttribute("http.request.method", method)
                        .setAttribute("http.route", route),
                request.headers());
        return work.get().andThen((reply, never) -> {
            Optional.ofNullable(reply.headers().get(Reply.DECISION_HEADER))
                    .ifPresent(id -> span.setAttribute("floegate.decision.id", id));
            end(span, reply.status());
        });
    }

    @Override
    public <T> Future<T> calling(
            String catalog, HttpMethod method, MultiMap headers, Supplier<Future<T>> work, ToIntFunction<T> status) {
        if (!headers.contains(TRACEPARENT)) {
            return work.get();
        }
        Span span = start(
                tracer.spanBuilder(method.name() + " " + catalog)
                        .setSpanKind(SpanKind.CLIENT)
                        .setAttribute("http.request.method", method.name())
                        .setAttribute("floegate.catalog", catalog),
                headers);
        return EventLoop.attempt(work).andThen(result -> {
            if (result.succeeded()) {
                end(span, status.applyAsInt(result.result()));
            } else {
                Throwable cause = Objects.requireNonNullElse(result.cause().getCause(), result.cause());
                span.setAttribute("error.type", cause.getClass().getName())
                        .setStatus(StatusCode.ERROR)
                        .end();
            }
        });
    }

    @Override
    public void close() {
        provider.shutdown().join(FLUSH_WITHIN.toSeconds(), TimeUnit.SECONDS);
    }

    /** Starts a child of the span that the headers name, and has them name the child. */
    private static Span start(SpanBuilder builder, MultiMap headers) {
        var w3c = W3CTraceContextPropagator.getInstance();
        Span span = builder.setParent(w3c.extract(Context.root(), headers, PARENT_ONLY))
                .startSpan();
        w3c.inject(Context.root().with(span), headers, (same, name, value) -> headers.set(name, value));
        return span;
    }

    private static void end(Span span, int status) {
        span.setAttribute("http.response.status_code", status)
                .setStatus(status >= 500 ? StatusCode.ERROR : StatusCode.UNSET)
                .end();
    }

    private static String routeOf(HttpServerRequest request, String api) {
        if (api.isEmpty() || api.equals(request.path())) {
            return api;
        }
        String rest = request.path().substring(api.length());
        if (Throttle.CATALOG_APIS.contains(api)) {
            try {
                var call = new Call(request.method(), rest, Map.of(), request.headers(), Buffer.buffer(0), "");
                return api
                        + (rest.equals("/config")
                                ? rest
                                : Operation.match(call).route().template());
            } catch (Refusal noSuchRoute) {
                return api + "/*";
            }
        }
        return api + "/*";
    }
}
