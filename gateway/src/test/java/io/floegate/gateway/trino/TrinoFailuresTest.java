package io.floegate.gateway.trino;

import static io.floegate.gateway.trino.Plugin.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.config.rules.TrinoConfig;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestKafka;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever keeps the gateway from answering is an error status, since Trino takes an empty 200 for no filter and no mask. */
class TrinoFailuresTest extends TrinoRealm {
    @Test
    void theKeyOpensTheseRoutesAloneAndTheyTakeNoToken() {
        String query = ana.body("ExecuteQuery", "");
        Client withKey = rig.anonymous().bearing(Plugin.KEY);

        assertThat(withKey.post(TrinoApi.MOUNT + "/allow", query)
                        .expect(200)
                        .json()
                        .get("result")
                        .asBoolean())
                .isTrue();
        assertThat(List.of(
                        admin.http().post(TrinoApi.MOUNT + "/allow", query),
                        rig.anonymous().post(TrinoApi.MOUNT + "/allow", query),
                        ana.withKey(Plugin.KEY + "0").ask("/allow", "ExecuteQuery", null),
                        withKey.get("/v1/prod/namespaces"),
                        rig.anonymous().get("/v1/prod/namespaces?key=" + Plugin.KEY),
                        rig.anonymous().logIn("trino", Plugin.KEY)))
                .allSatisfy(answer -> assertThat(answer.expect(401).text()).doesNotContain("MARKER"));
        assertThat(ana.ask("/nowhere", "ExecuteQuery", null).expect(404).text()).doesNotContain("MARKER");
        assertThat(rig.reads().toString()).doesNotContain("MARKER");
    }

    @Test
    void aMalformedRequestOrAWrongRouteIsA400() {
        Client http = rig.anonymous().bearing(Plugin.KEY).under(TrinoApi.MOUNT);

        assertThat(List.of(
                        http.post("/row-filters", "{"),
                        http.post("/column-mask", "{'input':{}}"),
                        ana.ask("/row-filters", "GetRowFilters", null),
                        ana.ask("/row-filters", "SelectFromColumns", table(people)),
                        ana.ask("/allow", "GetRowFilters", table(people)),
                        ana.ask("/column-mask", "GetColumnMask", table(people)),
                        ana.ask("/batch", "FilterTables", table(people)),
                        Plugin.of(rig, "").ask("/allow", "ExecuteQuery", null),
                        ana.askAll(
                                "/batch-column-masks",
                                "GetColumnMask",
                                Plugin.column(people, "id", "bigint"),
                                Plugin.column(hr.child(Kind.TABLE, "other"), "id", "bigint"))))
                .extracting(Answer::status)
                .containsOnly(400);
    }

    @Test
    void anUpstreamThatIsAwayIsA503() {
        rig.tap().on("GET .*/tables/people.*", load -> Answer.error(500, "ServerError", "down"));

        assertThat(questionsBy(ana, people)).extracting(Answer::status).containsOnly(503);
    }

    @Test
    void aClusterThatIsUnknownUndeclaredOrSuspendedGetsA403AndNoLookUp() {
        try (Rig own = Rig.start(settings ->
                settings.node().put("trino", Map.of("main", Plugin.cluster("trino", Plugin.KEY, Map.of()))))) {
            Cli manager = Cli.as(own.root());
            Plugin user = Plugin.of(own, "root");
            Consumer<String> assertRefused = cause -> assertThat(questionsBy(user, people))
                    .allSatisfy(
                            answer -> assertThat(answer.expect(403).message()).contains(cause));

            assertRefused.accept("does not exist");
            manager.run("principal create trino").json();
            assertRefused.accept("lacks SERVICE_ENFORCE_RESTRICTIONS");
            manager.run("grant SERVICE_ENFORCE_RESTRICTIONS --on-service --to principal:trino")
                    .json();
            assertThat(user.may("ExecuteQuery", null)).isTrue();
            manager.run("stop --principal trino").json();
            assertRefused.accept("is suspended");
            assertThat(own.tap().seen(".*people.*")).isEmpty();
        }
    }

    @Test
    void wrongKeysAreSlowedDownAndQuestionsHaveTheirPrincipalsRateAndCountAsNoChanges() {
        try (Rig own = Rig.start(settings -> settings.node()
                .putAll(Map.of(
                        "trino",
                        Map.of("main", Plugin.cluster("trino", Plugin.KEY, Map.of())),
                        "limits",
                        Map.of(
                                "burst",
                                "1s",
                                "failed-logins-per-second",
                                "1",
                                "requests-per-second",
                                "5",
                                "principals",
                                Map.of(
                                        "root",
                                        Map.of("requests-per-second", "unlimited"),
                                        "trino",
                                        Map.of("changes-per-second", "1", "requests-per-second", "unlimited"))))))) {
            Plugin.declare(own, "trino");
            Plugin user = Plugin.of(own, "root");

            own.clock().stop();
            assertThat(IntStream.range(0, 20)).allMatch(n -> user.may("ExecuteQuery", null));
            assertThat(IntStream.range(0, 100)
                            .map(n -> user.withKey("wrong")
                                    .ask("/allow", "ExecuteQuery", null)
                                    .status())
                            .filter(status -> status != 401)
                            .findFirst())
                    .hasValue(429);
            assertThat(user.may("ExecuteQuery", null)).isTrue();
        }
    }

    @Test
    void withKafkaAwayNothingIsAnswered() {
        EmbeddedBroker broker = EmbeddedBroker.start(TestKafka.newDirectory("own-kafka"), 0);
        try (Rig own = Rig.start(settings -> settings.node()
                .putAll(Map.of(
                        "kafka",
                        Map.of("bootstrap-servers", broker.bootstrapServers()),
                        "trino",
                        Map.of("main", Plugin.cluster("trino", Plugin.KEY, Map.of())))))) {
            Plugin.declare(own, "trino");
            Client catalog = own.root().catalog();
            ObjectPath orders = Lake.table(catalog, Lake.namespace(catalog, "sales"), "orders");
            String user = own.user("ana").name();
            Cli.as(own.root())
                    .run("grant reader --on %s --to principal:%s", orders, user)
                    .json();
            assertThat(Plugin.of(own, user).filters(orders)).isEmpty();

            broker.close();

            Plugin.of(own, user)
                    .ask("/row-filters", "GetRowFilters", table(orders))
                    .expect(503);
        }
    }

    @Test
    void aMistakeInTheSettingsIsToldWithoutTheKey() {
        Map<Map<String, Object>, String> mistakes = Map.of(
                Map.of("key", "short-MARKER"),
                "32 or more",
                Map.of("key", LAX_KEY),
                "another cluster's",
                Map.of("catalogs", Map.of("Lake", "prod")),
                "in lower case",
                Map.of("catalogs", Map.of("lake", "absent")),
                "one of the catalogs",
                Map.of("provider", "absent"),
                "identity-providers",
                Map.of("other-catalogs", "yes"),
                "deny, allow");

        mistakes.forEach((mistake, cause) -> assertThatThrownBy(() -> configOf(mistake))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("MARKER"));
        assertThat(configOf(Map.of("provider", "corp")).trino().get("b"))
                .extracting(TrinoConfig::userPrefix, TrinoConfig::groupPrefix)
                .containsExactly("corp:", "corp/");
    }

    private static GatewayConfig configOf(Map<String, Object> more) {
        return ConfigFile.of(
                Map.of(
                        "catalogs",
                        Map.of("prod", Map.of("uri", "http://127.0.0.1:1")),
                        "identity-providers",
                        Map.of(
                                "corp",
                                Map.of(
                                        "issuer",
                                        "http://127.0.0.1:1",
                                        "audience",
                                        "floegate",
                                        "group-prefix",
                                        "corp/")),
                        "trino",
                        Map.of(
                                "a",
                                Plugin.cluster("trino", LAX_KEY, Map.of()),
                                "b",
                                Plugin.cluster("trino", Plugin.KEY, more))),
                Map.of());
    }

    private static List<Answer> questionsBy(Plugin user, ObjectPath table) {
        String id = Plugin.column(table, "id", "bigint");
        return List.of(
                user.ask("/allow", "SelectFromColumns", table(table)),
                user.askAll("/batch", "FilterColumns", table(table, "'columns':['id']")),
                user.ask("/row-filters", "GetRowFilters", table(table)),
                user.ask("/column-mask", "GetColumnMask", id),
                user.askAll("/batch-column-masks", "GetColumnMask", id));
    }
}
