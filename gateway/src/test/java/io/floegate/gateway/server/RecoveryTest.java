package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Stop;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private static final Rig RIG = Rig.start(settings -> {});

    private final Deployment operator =
            new Deployment(RIG.log().realm(), RIG.tap().uri()).onSharedKafka();

    @AfterAll
    static void stop() {
        RIG.close();
    }

    private static Cli root(String secret) {
        return new Cli(Map.of(
                "FLOEGATE_URL", RIG.url().toString(), "FLOEGATE_CLIENT_ID", "root", "FLOEGATE_CLIENT_SECRET", secret));
    }

    private static Id rootId() {
        return RIG.state().principals().named(Principal.ROOT).orElseThrow().id();
    }

    private String recover(String flags) {
        return operator.maintain("recover-root --reason lost" + flags)
                .json()
                .get("clientSecret")
                .asText();
    }

    private void assertManagesEverything(String secret) {
        String name = Rig.unique("etl");
        root(secret).run("principal create %s", name).json();
        root(secret).run("grant reader --on prod --to principal:%s", name).json();
    }

    @Test
    void theNewSecretWorksOnARunningNodeEndsTheOldOneAndIsOnTheRecord() {
        String lost = recover("");
        Client thief = RIG.anonymous().bearing(RIG.logIn("root", lost));

        String secret = recover(" --built-in-policy");

        assertManagesEverything(secret);
        assertThat(root(lost).run("whoami").status()).isEqualTo(2);
        thief.get("/v1/prod/namespaces").expect(401);
        assertThat(root(secret).run("audit log --kind principal").out())
                .contains("root-recovered", "lost", System.getProperty("user.name"))
                .doesNotContain(secret);
        assertThat(root(secret).run("audit log --kind policy").json().findValuesAsText("event"))
                .hasSize(2);
        root(secret).run("audit verify").json();
    }

    /** The API refuses most of this, but the log can hold it. */
    @Test
    void aRootThatIsStoppedDeniedStrippedOrDeletedComesBack() {
        Role denying = Role.named(null, "denying", Instant.now());
        Id colleague = RIG.user("colleague").id();
        RIG.emit(
                new AccessEvent.Stopped(new Stop(new Stop.Scope(null, rootId()), true, null)),
                new AccessEvent.RoleCreated(denying),
                new AccessEvent.RoleAssigned(denying.id(), Grantee.principal(rootId())),
                new AccessEvent.RoleAssigned(denying.id(), Grantee.principal(colleague)),
                new AccessEvent.Granted(new Grant(
                        Id.random(),
                        denying.id(),
                        Securable.SERVICE,
                        Privilege.SERVICE_MANAGE_ACCESS,
                        Effect.DENY,
                        null,
                        null,
                        List.of(),
                        null)),
                new AccessEvent.RoleDeleted(RIG.state()
                        .roles()
                        .named(null, Role.SERVICE_ADMIN)
                        .orElseThrow()
                        .id()));
        assertManagesEverything(recover(""));

        assertThat(RIG.state().roles().holdersOf(denying.id())).containsExactly(Grantee.principal(colleague));
        assertThat(RIG.state().grants().ofRole(denying.id()))
                .as("the colleague's deny")
                .hasSize(1);

        RIG.emit(new AccessEvent.PrincipalDeleted(rootId()));
        assertManagesEverything(recover(""));
    }

    @Test
    void itTakesTheRealmKeyAndMakesNoRealm() {
        long revision = RIG.state().revision();
        assertThat(operator.keys("another-key-MARKER-0123456789abcdefghij")
                        .maintain("recover-root --reason lost")
                        .err())
                .contains("is sealed with the key")
                .doesNotContain("MARKER");
        assertThat(RIG.state().revision()).isEqualTo(revision);

        operator.settings.put("realm", "mistyped");
        assertThat(operator.maintain("recover-root --reason lost").err()).contains("no topic floegate.mistyped.access");
        Path nothing = operator.dir.resolve("nothing");
        assertThat(new Cli(Map.of())
                        .run("recover-root --reason lost --data-dir %s", nothing)
                        .err())
                .contains("holds no log");
        assertThat(nothing).doesNotExist();
    }
}
