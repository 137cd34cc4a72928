package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The receiver speaks OTLP over HTTP, and decodes with OpenTelemetry's own protocol classes. */
class TracingTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String CLIENTS_SPAN = "00f067aa0ba902b7";
    private static final String SAMPLED = "00-" + TRACE + "-" + CLIENTS_SPAN + "-01";

    private final List<ExportTraceServiceRequest> exports = new CopyOnWriteArrayList<>();
    private HttpServer receiver;

    @BeforeEach
    void receive() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/v1/traces", exchange -> {
            boolean known = "key-MARKER".equals(exchange.getRequestHeaders().getFirst("X-Api-Key"));
            if (known) {
                exports.add(ExportTraceServiceRequest.parseFrom(exchange.getRequestBody()));
            }
            exchange.sendResponseHeaders(known ? 200 : 401, -1);
            exchange.close();
        });
        receiver.start();
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    @Test
    void aRequestJoinsItsClientsTraceAndTheUpstreamCallIsItsChild() {
        String decision;
        String sentUp;
        String token;
        try (Rig rig = traced("0")) {
            User root = rig.root();
            token = root.token();
            ObjectPath table = Lake.table(root.catalog(), Lake.namespace(root.catalog(), "MARKER"), "MARKER");
            Client client = root.catalog().with("traceparent", SAMPLED).with("tracestate", "vendor=MARKER");

            decision = client.post(Lake.url(table) + "?x=MARKER", Lake.commit(Lake.SET_PROPERTY))
                    .expect(200)
                    .header(Reply.DECISION_HEADER);
            sentUp = rig.tap().seen("POST .*/tables/MARKER").get(0).headers().get("traceparent");

            rig.tap().on("DELETE .*", request -> null);
            client.delete(Lake.url(table)).expect(502);
            client.send("MARKER", "/MARKER", null).expect(404);
            rig.anonymous()
                    .with("traceparent", SAMPLED)
                    .logIn("root", Rig.ROOT_SECRET)
                    .expect(200);
        }

        Span request = span("POST /v1/{prefix}/namespaces/{namespace}/tables/{table}");
        Span call = span("POST prod");
        assertThat(spans())
                .as("What came without a trace is not sampled")
                .allMatch(span -> hex(span.getTraceId()).equals(TRACE));
        assertThat(request.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_SERVER);
        assertThat(hex(request.getParentSpanId())).isEqualTo(CLIENTS_SPAN);
        assertThat(attributes(request))
                .containsEntry("floegate.decision.id", decision)
                .containsEntry("http.response.status_code", "200");
        assertThat(call.getParentSpanId()).isEqualTo(request.getSpanId());
        assertThat(sentUp).isEqualTo("00-" + TRACE + "-" + hex(call.getSpanId()) + "-01");
        assertThat(span("DELETE prod").getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
        assertThat(spans()).extracting(Span::getName).contains("POST /v1/oauth/tokens", "_OTHER /v1/*");
        assertThat(exports.toString()).contains("floegate.realm").doesNotContain("MARKER", token);
    }

    @Test
    void aRequestWithoutASoundTraceStartsOneButProbesAndUnsampledOnesDoNot() {
        try (Rig rig = traced("1")) {
            rig.anonymous().with("traceparent", "nonsense").get("/v1/config").expect(401);
            rig.anonymous()
                    .with("traceparent", SAMPLED.replaceFirst("1$", "0"))
                    .get("/v1/prod/namespaces")
                    .expect(401);
            rig.anonymous().get("/readyz").expect(200);
        }

        assertThat(spans()).extracting(Span::getName).containsExactly("GET /v1/config");
        assertThat(spans().get(0).getParentSpanId()).isEmpty();
    }

    @Test
    void withoutTracingTheClientsContextGoesUpAsItIs() {
        Rig rig = Rig.shared();

        Lake.namespace(rig.root().catalog().with("traceparent", SAMPLED).with("tracestate", "vendor=1"), "untraced");

        MultiMap sentUp = rig.tap().seen("POST .*/namespaces").get(0).headers();
        assertThat(sentUp.get("traceparent")).isEqualTo(SAMPLED);
        assertThat(sentUp.get("tracestate")).isEqualTo("vendor=1");
    }

    private Rig traced(String ratio) {
        return Rig.start(settings -> settings.node()
                .put(
                        "tracing",
                        Map.of(
                                "endpoint",
                                "http://127.0.0.1:" + receiver.getAddress().getPort(),
                                "headers",
                                Map.of("X-Api-Key", "key-MARKER"),
                                "sample-ratio",
                                ratio)));
    }

    private List<Span> spans() {
        return exports.stream()
                .flatMap(export -> export.getResourceSpansList().stream())
                .flatMap(resource -> resource.getScopeSpansList().stream())
                .flatMap(scope -> scope.getSpansList().stream())
                .toList();
    }

    private Span span(String name) {
        return assertThat(spans())
                .filteredOn(span -> span.getName().equals(name))
                .singleElement()
                .actual();
    }

    private static Map<String, String> attributes(Span span) {
        return span.getAttributesList().stream()
                .collect(Collectors.toMap(
                        KeyValue::getKey,
                        pair -> pair.getValue().hasIntValue()
                                ? Long.toString(pair.getValue().getIntValue())
                                : pair.getValue().getStringValue()));
    }

    private static String hex(ByteString id) {
        return HexFormat.of().formatHex(id.toByteArray());
    }
}
