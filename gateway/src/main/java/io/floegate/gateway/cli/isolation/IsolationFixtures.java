package io.floegate.gateway.cli.isolation;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.NewGrant;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.doctor.Trial;
import io.floegate.gateway.http.Percent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The scratch principals, namespaces and tables of one catalog. Each is noted before it is asked for, so that it is removed
 * even if the answer is lost. Thread-safe, since a signal removes them from another thread.
 */
final class IsolationFixtures {
    /** If the command is killed, its grants end by themselves. */
    static final String LIFETIME = "15m";

    private static final Object SCHEMA = fields(
            "type",
            "struct",
            "schema-id",
            0,
            "fields",
            List.of(fields("id", 1, "name", "id", "required", false, "type", "long")));

    private final String prefix =
            "floegate_check_" + UUID.randomUUID().toString().substring(0, 8) + "_";
    private final Deque<Removal> removals = new ArrayDeque<>();
    private final String url;
    private final GatewayClient admin;
    private final String catalog;
    private final @Nullable String environment;
    private boolean removed;

    record Actor(String name, GatewayClient client) {}

    private record Removal(String what, Runnable action) {}

    IsolationFixtures(String url, GatewayClient admin, String catalog, @Nullable String environment) {
        this.url = url;
        this.admin = admin;
        this.catalog = catalog;
        this.environment = environment;
    }

    @Nullable
    String environment() {
        return environment;
    }

    Trial.Plan plan(String probe, String deed) {
        return new Trial.Plan(catalog, probe, deed);
    }

    synchronized Actor principal(String label, @Nullable String itsEnvironment) {
        String name = prefix + label;
        note("principal " + name, () -> admin.send("DELETE", management("principals", name), null));
        JsonNode made = admin.send(
                "POST",
                management("principals"),
                fields("principal", fields("name", name, "properties", fields("environment", itsEnvironment))));
        return new Actor(
                name,
                GatewayClient.logIn(new Credentials(
                        url,
                        made.at("/credentials/clientId").asText(),
                        made.at("/credentials/clientSecret").asText())));
    }

    /** On the catalog, or on a namespace of it. */
    void grant(Actor to, String what, @Nullable String namespace, String length) {
        String on = "`" + catalog + "`" + (namespace == null ? "" : "." + namespace);
        String kind = namespace == null ? null : "namespace";
        admin.call(
                GrantEndpoints.GRANT,
                new NewGrant(
                        List.of(what),
                        on,
                        kind,
                        "principal:" + to.name(),
                        null,
                        length,
                        null,
                        null,
                        null,
                        "check-isolation",
                        false));
    }

    /** The name of a namespace that the owner will drop, if it comes to exist. */
    String reserveNamespace(Actor owner, String label) {
        String name = prefix + label;
        note("namespace " + name, () -> exchange(owner, "DELETE", "/namespaces/" + name, null, Map.of()));
        return name;
    }

    /** The path of a table that the owner will drop, if it comes to exist. */
    String reserveTable(Actor owner, String namespace, String name) {
        String path = "/namespaces/%s/tables/%s".formatted(namespace, name);
        note("table " + namespace + "." + name, () -> {
            try {
                exchange(owner, "DELETE", path + "?purgeRequested=true", null, Map.of());
            } catch (Failure noPurge) {
                // Polaris refuses purges unless it is told to allow them.
                exchange(owner, "DELETE", path, null, Map.of());
            }
        });
        return path;
    }

    JsonNode createNamespace(Actor by, String name) {
        return send(by, "POST", "/namespaces", fields("namespace", List.of(name)));
    }

    JsonNode createTable(Actor by, String namespace, String name) {
        return send(
                by,
                "POST",
                "/namespaces/" + namespace + "/tables",
                fields("name", name, "schema", SCHEMA, "stage-create", false));
    }

    JsonNode send(Actor by, String method, String path, @Nullable Object body) {
        return send(by, method, path, body, Map.of());
    }

    synchronized JsonNode send(
            Actor by, String method, String path, @Nullable Object body, Map<String, String> headers) {
        requireStanding();
        return exchange(by, method, path, body, headers);
    }

    /** Last made, first removed. Gives an error for each thing that may be left. */
    synchronized List<Trial> remove() {
        removed = true;
        var left = new ArrayList<Trial>();
        while (!removals.isEmpty()) {
            Removal removal = removals.pop();
            try {
                removal.action().run();
            } catch (Failure failure) {
                if (failure.httpStatus() != 404) {
                    left.add(plan("clean-up", "The %s may be left: remove it".formatted(removal.what()))
                            .error(String.valueOf(failure.getMessage())));
                }
            }
        }
        return left;
    }

    private synchronized void note(String what, Runnable action) {
        requireStanding();
        removals.push(new Removal(what, action));
    }

    private void requireStanding() {
        if (removed) {
            throw new Failure("The check was interrupted");
        }
    }

    /** Everyone declares the catalog's environment, so that the header does not hide a fault of the layers behind it. */
    private JsonNode exchange(
            Actor by, String method, String path, @Nullable Object body, Map<String, String> headers) {
        var all = new HashMap<>(headers);
        if (environment != null) {
            all.putIfAbsent("X-Floegate-Environment", environment);
        }
        return by.client().send(method, "/v1/" + Percent.encode(catalog) + path, body, all);
    }
}
