package io.floegate.gateway.doctor;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.upstream.Transport;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;

/** Goes around the gateway: asks a catalog's own upstream for its namespaces, with no login and none of its headers. */
final class BypassTrial {
    private BypassTrial() {}

    static Future<Trial> run(Upstream upstream) {
        CatalogConfig catalog = upstream.config();
        var plan = new Trial.Plan(
                catalog.name(), "upstream-login", "The upstream is asked for its namespaces without a login");
        var transport = new Transport(
                requireNonNull(Vertx.currentContext()).owner(),
                "the upstream",
                catalog.caCertificates(),
                catalog.timeout());
        return EventLoop.attempt(() -> {
                    upstream.requirePinned();
                    return upstream.dialect();
                })
                .compose(dialect -> transport.send(
                        HttpMethod.GET, catalog.uri(), dialect.base() + "/namespaces", HttpHeaders.headers(), null))
                .map(reply -> judge(plan, reply))
                .otherwise(plan::error)
                .andThen(done -> transport.close());
    }

    private static Trial judge(Trial.Plan plan, UpstreamReply reply) {
        if (reply.succeeded()) {
            return plan.gotThrough(
                    "Whoever can reach it needs no gateway: have it require a login that only the gateway has");
        }
        return reply.status() == 401 || reply.status() == 403
                ? plan.stoppedBy(Trial.Layer.UPSTREAM)
                : plan.error("It answered " + reply.status());
    }
}
