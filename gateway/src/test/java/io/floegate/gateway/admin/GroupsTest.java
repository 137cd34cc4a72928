package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Denies and grants to the groups of an identity provider, as administrators meet them. */
class GroupsTest {
    private static final String MANAGE = "CATALOG_MANAGE_ACCESS";
    private static final LocalIssuer CORP = new LocalIssuer();
    private static Rig rig;

    private final Admin root = Admin.of(rig.root());
    private final Cli cli = Cli.as(rig.root());
    private final ObjectPath fin = Lake.namespace(rig.root().catalog(), "fin");
    private final String user = Rig.unique("user");
    private final String group = Rig.unique("group");
    private final String groupsName = "group:corp/" + group;

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> settings.node()
                .put("identity-providers", Map.of("corp", CORP.settings(Map.of("group-prefix", "corp/")))));
    }

    @AfterAll
    static void stop() {
        rig.close();
        CORP.close();
    }

    /** Returns the user's principal. */
    private String logInByProvider() {
        return new Admin(rig.anonymous().bearing(CORP.token(user, group)))
                .own()
                .get("/whoami")
                .expect(200)
                .json()
                .get("principal")
                .asText();
    }

    private Answer send(Admin caller, String route, String principal) {
        String subject = CORP.claims(user).build().getSubject();
        return caller.own()
                .post(route, "{'principal':'%s','provider':'corp','subject':'%s'}".formatted(principal, subject));
    }

    private Admin serviceManager() {
        User manager = rig.user("manager");
        root.grantOnService("SERVICE_MANAGE_ACCESS", Admin.direct(manager)).expect(201);
        return Admin.of(manager);
    }

    @Test
    void aManagerWhoLogsInBySecretKeepsTheDeniesOfTheirGroups() {
        User mia = rig.user("mia");
        Admin bySecret = Admin.of(mia);
        String friends = root.role();
        send(root, "/links", mia.name()).expect(200);
        root.assign("service_admin", mia.name()).expect(201);
        root.deny(MANAGE, fin, groupsName).expect(201);
        logInByProvider();

        assertThat(bySecret.grant("reader", "prod", friends).expect(403).message())
                .contains(MANAGE + " on " + fin + " is denied");
        bySecret.grant(MANAGE, "prod", friends).expect(403);
        bySecret.own().get("/access-file").expect(403);
        assertThat(Cli.as(mia).run("policy rollback built-in").err()).contains(fin + " is denied");

        bySecret.grant("reader", Lake.namespace(rig.root().catalog(), "sales"), friends)
                .expect(201);
        root.revoke(MANAGE, fin, groupsName, "'effect':'deny'").expect(200);
        bySecret.grant("reader", "prod", friends).expect(201);
    }

    @Test
    void takingAUserFromAPrincipalWithASecretLiftsTheDeniesOfTheirGroups() {
        User mia = rig.user("mia");
        send(root, "/links", mia.name()).expect(200);
        logInByProvider();
        root.deny("reader", fin, groupsName).expect(201);
        Admin manager = serviceManager();

        send(manager, "/unlinks", mia.name()).expect(403);
        send(manager, "/links", rig.user("other").name()).expect(403);

        send(root, "/unlinks", mia.name()).expect(200);
    }

    @Test
    void takingAPrincipalFromAUserLiftsItsOwnDeniesButNotThoseOfTheGroups() {
        String principal = logInByProvider();
        root.deny("reader", fin, groupsName).expect(201);
        root.deny("writer", fin, "principal:" + principal).expect(201);
        Admin manager = serviceManager();
        String other = rig.user("other").name();

        manager.polaris().delete("/principals/" + principal).expect(403);
        send(manager, "/unlinks", principal).expect(403);
        send(manager, "/links", other).expect(403);

        root.revoke("writer", fin, "principal:" + principal, "'effect':'deny'").expect(200);
        send(manager, "/links", other).expect(200);
        manager.polaris().delete("/principals/" + other).expect(204);
    }

    @Test
    void whatIsGivenToAGroupThatNobodyHasShownGetsAWarning(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("access.yaml");
        Files.writeString(file, "grants: [{deny: reader, on: %s, to: '%s'}]".formatted(fin, groupsName));
        Path roles = directory.resolve("roles.yaml");
        Files.writeString(roles, "catalog-roles: {prod: {%s: {to: ['%s']}}}".formatted(group, groupsName));
        String asked = Cli.as(rig.user("asker"))
                .run("request reader --on %s --to %s --for 1h --reason r", fin, groupsName)
                .json()
                .get("id")
                .asText();
        List<String> commands = List.of(
                "deny writer --on %s --to %s".formatted(fin, groupsName),
                "grant reader --on %s --to %s --dry-run".formatted(fin, groupsName),
                "grant PRINCIPAL_IMPERSONATE --on principal:%s --to %s"
                        .formatted(rig.user("etl").name(), groupsName),
                "tag clear PII --to " + groupsName,
                "apply " + file + " --dry-run",
                "apply " + file,
                "apply " + roles);
        String warning = "No user has shown the group 'corp/%s' yet".formatted(group);

        for (String command :
                Stream.concat(commands.stream(), Stream.of("approve " + asked)).toList()) {
            Cli.Result result = cli.run("%s", command);
            assertThat(result.json().path("warnings"))
                    .as(command)
                    .singleElement()
                    .asString()
                    .contains(warning);
            assertThat(result.err()).as(command).contains(warning);
        }

        logInByProvider();
        for (String command : commands) {
            Cli.Result result = cli.run("%s", command);
            assertThat(result.json().has("warnings")).as(command).isFalse();
            assertThat(result.err()).as(command).isEmpty();
        }
        assertThat(root.deny("reader", fin, "group:G" + group.substring(1))
                        .expect(201)
                        .text())
                .contains("Did you mean '%s'?".formatted(groupsName));
    }
}
