package io.floegate.gateway.upstream;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Step;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** One upstream catalog. A caller's request goes to it only with a permit, and a write only once. */
public final class Upstream {
    private final CatalogConfig config;
    private final Session session;
    private final Inventory inventory;

    Upstream(Vertx vertx, CatalogConfig config, TokenIssuer issuer, Enforcer enforcer, Administration administration) {
        this.config = config;
        this.session = new Session(vertx, config, issuer);
        this.inventory = new Inventory(new Lookups(session), enforcer, administration);
    }

    public CatalogConfig config() {
        return config;
    }

    public Inventory inventory() {
        return inventory;
    }

    public Future<Dialect> dialect() {
        return session.dialect();
    }

    /**
     * Fails with an outage that is safe to repeat if the upstream cannot have acted.
     *
     * @param parameters beside the operation's own: a page token or a plan id
     */
    public Future<UpstreamReply> forward(
            Permit permit, Operation operation, Map<String, String> parameters, Map<String, String> headers) {
        if (!permit.decision().action().name().equals(operation.action().name())) {
            throw new IllegalArgumentException("The permit is for another operation");
        }
        return dialect().compose(dialect -> {
            for (Step step : operation.steps()) {
                dialect.check(step.path());
                Optional.ofNullable(step.change().renameTo()).ifPresent(dialect::check);
            }
            var query = new LinkedHashMap<>(operation.query());
            query.putAll(parameters);
            String target = dialect.target(operation.route(), operation.path(), query);
            Buffer body = operation.body() == null ? null : Buffer.buffer(Json.bytes(operation.body()));
            HttpMethod method = operation.route().method();
            Errand errand = Errand.of(permit, operation);
            return operation.action().writes()
                    ? session.sendOnce(errand, method, target, headers, body)
                    : session.read(errand, method, target, headers, body);
        });
    }
}
