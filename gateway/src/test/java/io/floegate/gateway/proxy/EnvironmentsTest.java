package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.PRINCIPAL_IMPERSONATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The catalog prod is of the environment prod. */
class EnvironmentsTest {
    private static Rig rig;
    private static URI lenient;
    private static URI strict;

    private final Probe.Stage stage = Probe.Stage.make(rig.root().catalog());
    private final String table = Lake.url(stage.table());

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.catalog().putAll(Map.of("environment", "prod", "warehouse", "lake"));
        });
        lenient = rig.addNode(catalog -> catalog.put("read-across-environments", "true"))
                .url();
        strict = rig.addNode(catalog -> catalog.putAll(Map.of(
                        "strict",
                        "true",
                        "require-environment-header",
                        "true",
                        "auth",
                        Map.of("type", "bearer", "token", "t"))))
                .url();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static User managerOfContentIn(String environment) {
        User user = rig.user(String.valueOf(environment));
        Principal plain = rig.state().principals().get(user.id()).orElseThrow();
        rig.emit(new AccessEvent.PrincipalUpdated(new Principal(
                plain.id(),
                plain.name(),
                plain.clientId(),
                plain.secrets(),
                false,
                environment == null ? Map.of() : Map.of("environment", environment),
                plain.version())));
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        return user;
    }

    private static Client at(URI node, User user) {
        return Client.to(node).bearing(user.token()).under("/v1/prod");
    }

    @Test
    void aDevelopmentPrincipalChangesNothingInProductionByAnyRouteWhateverItWasGranted() {
        User dev = managerOfContentIn("dev");
        rig.tap().reset();
        stage.showGenericTable(rig);

        for (Probe probe : Probe.all(stage)) {
            boolean changes = probe.needs().stream()
                    .anyMatch(need -> !need.getKey().name().matches(".*_(LIST|READ).*"));
            if (changes) {
                assertThat(probe.send(at(lenient, dev)).expect(403).message())
                        .as(probe.name())
                        .contains("another environment");
            }
        }

        assertThat(rig.tap().seen("(POST|DELETE) .*")).isEmpty();
        managerOfContentIn("prod")
                .catalog()
                .post(table, Lake.commit(Lake.SET_PROPERTY))
                .expect(200);
    }

    @Test
    void readingAcrossIsASettingOfTheCatalog() {
        User dev = managerOfContentIn("dev");

        assertThat(dev.catalog().get(table).expect(403).message()).contains("another environment");
        dev.catalog().get("/namespaces").expect(403);
        at(lenient, dev).get(table).expect(200);
    }

    @Test
    void anActorOfAnotherEnvironmentCannotWriteInAProductionPrincipalsName() {
        User scheduler = managerOfContentIn("dev");
        User release = managerOfContentIn("prod");
        rig.grant(Grant.plain(scheduler.role(), new Securable.Entity(release.id()), PRINCIPAL_IMPERSONATE));
        String token = Cli.as(scheduler)
                .run("token --principal %s", release.name())
                .json()
                .get("access_token")
                .asText();

        rig.anonymous()
                .bearing(token)
                .post("/v1/prod" + table, Lake.commit(Lake.SET_PROPERTY))
                .expect(403);
    }

    @Test
    void aStrictCatalogAlsoRefusesAWriterWithoutAnEnvironment() {
        User anywhere = managerOfContentIn(null);
        Client declared = at(strict, anywhere).with("X-Floegate-Environment", "prod");

        anywhere.catalog().post(table, Lake.commit(Lake.SET_PROPERTY)).expect(200);
        declared.get(table).expect(200);
        assertThat(declared.post(table, Lake.commit(Lake.SET_PROPERTY))
                        .expect(403)
                        .message())
                .contains("without an environment");
    }

    @Test
    void aClientThatBelievesItIsElsewhereFailsAtItsConfigurationAndOnEveryOtherRoute() {
        User user = managerOfContentIn("prod");

        assertThatThrownBy(
                        () -> user.icebergWith(Map.of("token", user.token(), "header.X-Floegate-Environment", "dev")))
                .hasMessageContaining("declares the environment 'dev', but the catalog 'prod' is of 'prod'");
        user.catalog()
                .with("X-Floegate-Environment", "dev")
                .post(table, Lake.commit(Lake.SET_PROPERTY))
                .expect(403);
        assertThat(Client.to(strict)
                        .bearing(user.token())
                        .get("/v1/config")
                        .expect(403)
                        .message())
                .contains("X-Floegate-Environment");
        Client.to(strict)
                .bearing(user.token())
                .get("/api/floegate/v1/explain?principal=%s&privilege=reader&on=prod".formatted(user.name()))
                .expect(200);
    }
}
