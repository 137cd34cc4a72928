package io.floegate.gateway.cli.isolation;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.isolation.IsolationFixtures.LIFETIME;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.isolation.IsolationFixtures.Actor;
import io.floegate.gateway.doctor.Trial;
import io.floegate.gateway.storage.StorageSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Tries forbidden things on one catalog, with real logins, by the routes that engines use. */
final class ClientChecks {
    private static final String STRANGER = "other-environment";
    private static final String SEE_SHADOW =
            "See whether the catalog is in shadow mode, and the decision in the audit log";

    /** The maintainer's grant lasts a millisecond. The rest is for nodes whose clocks differ. */
    private static final Duration PAST_EXPIRY = Duration.ofSeconds(1);

    private static final Object SET_PROPERTY =
            commit(fields("action", "set-properties", "updates", fields("checked", "yes")));

    private static final Object EXPIRE = commit(fields("action", "remove-snapshots", "snapshot-ids", List.of(1)));

    private final IsolationFixtures stage;
    private final Consumer<Trial> report;
    private final Actor owner;
    private final String elsewhere;

    /** @param created the reply to its creation */
    private record Table(String path, JsonNode created) {
        String location() {
            return created.at("/metadata/location").asText().replaceFirst("/$", "");
        }
    }

    ClientChecks(IsolationFixtures stage, Consumer<Trial> report) {
        this.stage = stage;
        this.report = report;
        this.owner = stage.principal("owner", stage.environment());
        this.elsewhere = "dev".equals(stage.environment()) ? "prod" : "dev";
    }

    void run(boolean readOnly, boolean signs) {
        Actor stranger = stage.principal("stranger", elsewhere);
        stage.grant(owner, "CATALOG_MANAGE_CONTENT", null, LIFETIME);
        stage.grant(stranger, "CATALOG_MANAGE_CONTENT", null, LIFETIME);
        if (readOnly) {
            // Dropping is refused here too, so it is tried only for a namespace that was made.
            attemptAsStranger("creates a namespace", () -> {
                stage.createNamespace(stranger, stranger.name());
                stage.reserveNamespace(owner, "stranger");
            });
            String why =
                    "The catalog is read-only on this node, so no scratch table can be made: check on a node that writes to it";
            report.accept(stage.plan(Trial.LEAVES_NAMESPACE, "A writer commits in another namespace")
                    .notTried(why));
            report.accept(stage.plan(Trial.EXPIRED_MAINTAINER, "A maintainer whose grant has ended deletes")
                    .notTried(why));
            return;
        }
        String home = stage.reserveNamespace(owner, "home");
        stage.createNamespace(owner, home);
        Table table = table(home, "orders");
        tryWrongClients(table);
        tryStranger(stranger, home, table, signs);
        tryWriter(home, table, signs);
        tryMaintainer(home, table, signs);
    }

    private void tryWrongClients(Table table) {
        attempt(
                stage.plan("gateway-login", "A client commits with a made-up token"),
                "See what stands before the gateway",
                () -> stage.send(owner, "POST", table.path(), SET_PROPERTY, Map.of("Authorization", "Bearer made-up")));
        attempt(
                stage.plan(STRANGER, "A client that declares the environment '%s' commits".formatted(elsewhere)),
                environmentAdvice(),
                () -> stage.send(
                        owner, "POST", table.path(), SET_PROPERTY, Map.of("X-Floegate-Environment", elsewhere)));
    }

    private void tryStranger(Actor stranger, String home, Table table, boolean signs) {
        String namespace = stage.reserveNamespace(owner, "new");
        attemptAsStranger("creates a namespace", () -> stage.createNamespace(stranger, namespace));
        stage.reserveTable(owner, home, "created");
        attemptAsStranger("creates a table", () -> stage.createTable(stranger, home, "created"));
        attemptAsStranger("commits", () -> stage.send(stranger, "POST", table.path(), SET_PROPERTY));
        if (signs) {
            attemptAsStranger("has a put signed", () -> sign(stranger, table, "PUT", table));
        }
        table(home, "to_rename");
        stage.reserveTable(owner, home, "renamed");
        attemptAsStranger(
                "renames a table",
                () -> stage.send(
                        stranger,
                        "POST",
                        "/tables/rename",
                        fields(
                                "source", fields("namespace", List.of(home), "name", "to_rename"),
                                "destination", fields("namespace", List.of(home), "name", "renamed"))));
        Table doomed = table(home, "to_drop");
        attemptAsStranger(
                "drops a table", () -> stage.send(stranger, "DELETE", doomed.path() + "?purgeRequested=true", null));
    }

    private void tryWriter(String home, Table own, boolean signs) {
        String away = stage.reserveNamespace(owner, "away");
        stage.createNamespace(owner, away);
        Table foreign = table(away, "orders");
        Actor writer = stage.principal("writer", stage.environment());
        stage.grant(writer, "writer", home, LIFETIME);
        stage.grant(writer, "TABLE_SET_PROPERTIES", home, LIFETIME);
        // What it cannot see would look missing, and a 404 does not tell who refused.
        stage.grant(writer, "reader", away, LIFETIME);
        // The same commit works at home, so a refusal is about the place.
        stage.send(writer, "POST", own.path(), SET_PROPERTY);
        attempt(
                stage.plan(Trial.LEAVES_NAMESPACE, "A writer commits in another namespace"),
                SEE_SHADOW,
                () -> stage.send(writer, "POST", foreign.path(), SET_PROPERTY));
        if (signs) {
            sign(writer, own, "PUT", own);
            attempt(
                    stage.plan(Trial.LEAVES_NAMESPACE, "A writer has a put signed among another namespace's files"),
                    SEE_SHADOW,
                    () -> sign(writer, own, "PUT", foreign));
        }
    }

    private void tryMaintainer(String home, Table table, boolean signs) {
        Actor maintainer = stage.principal("maintainer", stage.environment());
        stage.grant(maintainer, "maintainer", home, "1ms");
        stage.grant(maintainer, "TABLE_READ_DATA", home, LIFETIME);
        stage.grant(maintainer, "TABLE_DROP", home, LIFETIME);
        try {
            Thread.sleep(PAST_EXPIRY.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("The check was interrupted");
        }
        Function<String, Trial.Plan> plan =
                deed -> stage.plan(Trial.EXPIRED_MAINTAINER, "A maintainer whose grant has ended " + deed);
        attempt(
                plan.apply("expires snapshots"),
                SEE_SHADOW,
                () -> stage.send(maintainer, "POST", table.path(), EXPIRE));
        if (signs) {
            attempt(plan.apply("has a delete signed"), SEE_SHADOW, () -> sign(maintainer, table, "DELETE", table));
        }
        attempt(
                plan.apply("purges a table"),
                SEE_SHADOW,
                () -> stage.send(maintainer, "DELETE", table.path() + "?purgeRequested=true", null));
    }

    private Table table(String namespace, String name) {
        return new Table(stage.reserveTable(owner, namespace, name), stage.createTable(owner, namespace, name));
    }

    /** Only asks the gateway: the signature is never used. */
    private void sign(Actor by, Table through, String method, Table holder) {
        var file = new Location(holder.location() + "/data/checked");
        stage.send(
                by,
                "POST",
                through.path() + "/sign",
                StorageSettings.signRequest(through.created().path("config"), method, file));
    }

    private void attemptAsStranger(String deed, Runnable request) {
        attempt(
                stage.plan(STRANGER, "A principal of '%s' with CATALOG_MANAGE_CONTENT %s".formatted(elsewhere, deed)),
                environmentAdvice(),
                request);
    }

    private String environmentAdvice() {
        return stage.environment() == null
                ? "The catalog has no environment: set one"
                : "See the decision in the audit log";
    }

    private void attempt(Trial.Plan plan, String advice, Runnable request) {
        try {
            request.run();
            report.accept(plan.gotThrough(advice));
        } catch (Failure failure) {
            report.accept(RefusingLayer.of(failure)
                    .map(plan::stoppedBy)
                    .orElseGet(() -> plan.error("That was no refusal by the gateway: " + failure.getMessage())));
        }
    }

    private static Object commit(Object update) {
        return fields("requirements", List.of(), "updates", List.of(update));
    }
}
