package io.floegate.gateway.login;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Stop;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.sandbox.LocalFileIO;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Job tokens, acting for another, and stops. */
class JobTokenTest {
    private static final String COMMIT = Lake.commit(Lake.SET_PROPERTY);

    private final Rig rig = Rig.shared();
    private final Cli root = Cli.as(rig.root());
    private final Client admin = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(admin, "sales");
    private final ObjectPath orders = Lake.table(admin, sales, "orders");
    private final ObjectPath other = Lake.table(admin, sales, "other");
    private final User etl = rig.user("etl");
    private final String job = Rig.unique("job");

    @BeforeEach
    void etlMayDoAnything() {
        rig.allow(etl, CATALOG_MANAGE_CONTENT, sales);
        rig.allow(etl, CATALOG_MANAGE_ACCESS, sales);
    }

    private Client as(String token) {
        return rig.anonymous().bearing(token);
    }

    private int load(String token, ObjectPath table) {
        return as(token).get("/v1/prod" + Lake.url(table)).status();
    }

    private String mint(String scope, String forJob) {
        return Exchanges.token(Exchanges.of(rig, etl.token(), "scope", scope, "job", forJob));
    }

    @Test
    void aTokenIsGoodForItsObjectsAndPresetsAloneAndCarriesItsJob() {
        Client catalog = as(Cli.as(etl)
                        .run("token --on %s --as writer --for 30m --job %s", orders, job)
                        .json()
                        .get("access_token")
                        .asText())
                .with("X-Floegate-Job", "another")
                .under("/v1/prod");

        catalog.post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("main", 1)))
                .expect(200);
        assertThat(catalog.post(Lake.url(orders), COMMIT).expect(403).message()).contains("narrowed");
        catalog.get(Lake.url(other)).expect(404);
        assertThat(catalog.get(Lake.collection(orders)).json().findValuesAsText("name"))
                .containsExactly("orders");
        assertThat(root.run("audit log --object %s --kind commit", orders)
                        .json()
                        .findValuesAsText("job"))
                .containsExactly(job, job);
    }

    @Test
    void aTokenGrantsNothingAndFollowsItsTableAndNotTheName() {
        String token = mint("reader:" + orders, job);
        ObjectPath moved = sales.child(Kind.TABLE, "moved");
        admin.post("/tables/rename", Lake.rename(orders, moved)).expect(204);
        admin.post("/tables/rename", Lake.rename(other, orders)).expect(204);

        assertThat(load(token, moved)).isEqualTo(200);
        assertThat(load(token, orders)).isEqualTo(404);
        rig.deny(etl, TABLE_READ_PROPERTIES, sales);
        assertThat(load(token, moved)).isEqualTo(403);
    }

    @Test
    void aJobCannotAdministerOrTradeItsTokenForMore() {
        String whole = Exchanges.token(Exchanges.of(rig, etl.token(), "job", job));
        String narrow = mint("reader:" + orders, job);

        as(whole)
                .post("/api/floegate/v1/grants", "{'privileges':['reader'],'on':'%s','to':'group:x'}".formatted(sales))
                .expect(403);
        as(whole)
                .post("/api/management/v1/principals/" + etl.name() + "/rotate", null)
                .expect(403);
        as(whole).post("/api/floegate/v1/stops", "{'job':'x'}").expect(403);
        assertThat(Exchanges.error(Exchanges.of(rig, etl.token(), "scope", "CATALOG_MANAGE_ACCESS:" + sales)))
                .isEqualTo("invalid_scope");
        assertThat(Exchanges.error(Exchanges.of(rig, narrow, "scope", "writer:" + orders)))
                .isEqualTo("invalid_scope");
        assertThat(Exchanges.error(Exchanges.of(rig, narrow, "job", "another"))).isEqualTo("invalid_request");
        assertThat(Exchanges.of(rig, etl.token(), "lifetime", "2d").expect(400).text())
                .contains("max-job-lifetime");
    }

    @Test
    void aSecondNarrowingShowsNothingThatTheFirstHides() {
        User reader = rig.user("reader");
        rig.allow(reader, TABLE_READ_PROPERTIES, orders);
        rig.allow(reader, TABLE_READ_PROPERTIES, other);
        rig.deny(reader, Privilege.TABLE_WRITE_DATA, sales);
        String first = Exchanges.token(Exchanges.of(rig, reader.token(), "scope", "TABLE_READ_PROPERTIES:" + orders));
        String second = Exchanges.token(Exchanges.of(rig, first, "scope", "TABLE_WRITE_DATA:" + sales));

        as(second).post("/v1/prod" + Lake.url(other), COMMIT).expect(404);
        as(second).post("/v1/prod" + Lake.url(orders), COMMIT).expect(403);
    }

    @Test
    void oneJobCannotUseUpItsPrincipalsTokens() {
        IntStream.range(0, 100)
                .parallel()
                .forEach(i -> Exchanges.of(rig, etl.token(), "job", job).expect(200));

        assertThat(Exchanges.of(rig, etl.token(), "job", job).expect(400).text())
                .contains("at most 100");
        Exchanges.of(rig, etl.token(), "job", job + "b").expect(200);
    }

    @Test
    void mintingTellsNoHiddenTableFromAMissingOne() {
        User nobody = rig.user("nobody");
        rig.tap().forget();

        for (String name : List.of("orders", "nothing")) {
            assertThat(Exchanges.of(rig, nobody.token(), "scope", "reader:" + sales + "." + name)
                            .expect(400)
                            .text())
                    .contains("Table does not exist");
        }
        assertThat(rig.tap().seen()).isEmpty();
    }

    @Test
    void stoppingAJobLeavesThePrincipalsOtherJobsAloneAndCanBeUndone() {
        String stopped = mint("ddl:" + sales, job);
        String derived = Exchanges.token(Exchanges.of(rig, stopped, "scope", "reader:" + orders));
        String sibling = mint("reader:" + orders, job + "b");

        assertThat(root.run("stop --job %s --reason INC-7", job).json().get("tokens"))
                .hasSize(2);

        as(stopped).post("/v1/prod" + Lake.url(orders), COMMIT).expect(401);
        assertThat(List.of(load(derived, orders), load(sibling, orders), load(etl.token(), orders)))
                .containsExactly(401, 200, 200);
        assertThat(Exchanges.error(Exchanges.of(rig, etl.token(), "job", job))).isEqualTo("invalid_grant");
        assertThat(Cli.as(etl).run("token list").json().get("tokens").findValuesAsText("status"))
                .containsExactlyInAnyOrder("stopped", "stopped", "live");
        assertThat(root.run("audit log --object %s --kind commit", orders)
                        .json()
                        .findValuesAsText("outcome"))
                .containsExactly("denied");
        assertThat(Cli.as(etl).run("stop --job %s --undo", job).status()).isNotZero();

        root.run("stop --job %s --undo", job).json();
        assertThat(load(stopped, orders)).isEqualTo(200);
    }

    @Test
    void stoppingAPrincipalEndsItsTokensAndLoginsButNobodyCanStopRootOrAnothersJob() {
        String token = mint("reader:" + orders, job);
        Cli stranger = Cli.as(rig.user("stranger"));
        stranger.run("stop --job %s", job).json();
        assertThat(stranger.run("stop --principal %s", etl.name()).status()).isEqualTo(1);
        assertThat(root.run("stop --principal root").err()).contains("root cannot be stopped");
        assertThat(load(token, orders)).isEqualTo(200);

        root.run("stop --principal %s", etl.name()).json();

        assertThat(List.of(load(token, orders), load(etl.token(), orders))).containsOnly(401);
        assertThat(Cli.as(etl).run("whoami").err()).contains("stopped");
    }

    @Test
    void aPrincipalCannotRewordAnAdministratorsStopOrPileUpItsOwn() {
        root.run("stop --job %s --principal %s --reason INC-7", job, etl.name()).json();
        Cli.as(etl).run("stop --job %s --reason harmless", job).json();
        assertThat(Cli.as(etl).run("token list").json().get("stops").findValuesAsText("reason"))
                .containsExactly("INC-7");

        rig.emit(IntStream.range(1, 1000)
                .mapToObj(i -> new AccessEvent.Stopped(new Stop(new Stop.Scope("old" + i, etl.id()), false, null)))
                .toArray(AccessEvent[]::new));
        assertThat(Cli.as(etl).run("stop --job one-more").err()).contains("1000 stops");
        root.run("stop --job one-more --principal %s", etl.name()).json();
    }

    @Test
    void actingForAnotherIsARightOnThatPrincipalWhoseRevokeEndsTheTokens() {
        User scheduler = rig.user("scheduler");
        String refusal = Exchanges.forPrincipal(rig, scheduler.token(), etl.name())
                .expect(400)
                .text();
        assertThat(refusal)
                .contains("unauthorized_client")
                .isEqualTo(Exchanges.forPrincipal(rig, scheduler.token(), "ghost")
                        .text()
                        .replace("ghost", etl.name()));

        root.run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", etl.name(), scheduler.name())
                .json();
        String token = Exchanges.token(
                Exchanges.forPrincipal(rig, scheduler.token(), etl.name(), "scope", "reader:" + orders));

        assertThat(List.of(load(token, orders), load(scheduler.token(), orders)))
                .containsExactly(200, 404);
        assertThat(Exchanges.error(Exchanges.forPrincipal(rig, scheduler.token(), "root")))
                .isEqualTo("unauthorized_client");
        assertThat(Exchanges.error(Exchanges.of(rig, Exchanges.unsigned(etl.name()))))
                .isEqualTo("invalid_grant");

        assertThat(root.run(
                                "revoke PRINCIPAL_IMPERSONATE --on principal:%s --from principal:%s",
                                etl.name(), scheduler.name())
                        .json()
                        .get("revoked"))
                .hasSize(1);
        assertThat(load(token, orders)).isEqualTo(403);
    }

    @Test
    void aTrustedEngineActsForItsUserAsTrinoDoesButNeverAdministers() throws IOException {
        User engine = rig.user("engine");
        root.run("grant PRINCIPAL_IMPERSONATE --on-service --to principal:%s", engine.name())
                .json();
        try (var catalog = new RESTSessionCatalog()) {
            catalog.initialize(
                    "trino",
                    Map.of(
                            "uri",
                            rig.url().toString(),
                            "oauth2-server-uri",
                            rig.url() + "/v1/oauth/tokens",
                            "credential",
                            engine.name() + ":" + engine.secret(),
                            "io-impl",
                            LocalFileIO.class.getName()));
            var session = new SessionContext(
                    "s",
                    etl.name(),
                    Map.of("urn:ietf:params:oauth:token-type:jwt", Exchanges.unsigned(etl.name())),
                    Map.of());

            assertThat(catalog.listTables(session, Namespace.of(sales.name()))).hasSize(2);
        }
        assertThat(root.run("audit log --principal %s --object %s --kind read", etl.name(), sales)
                        .json()
                        .findValuesAsText("actor"))
                .containsOnly(engine.name());

        String asRoot = Exchanges.token(Exchanges.asTrino(rig, engine.token(), "root"));
        as(asRoot).get("/api/management/v1/principals").expect(403);
        as(asRoot).post("/api/management/v1/principals/root/rotate", null).expect(403);
        assertThat(Exchanges.error(Exchanges.asTrino(rig, asRoot, etl.name()))).isEqualTo("unauthorized_client");
    }
}
