package io.floegate.gateway.admin;

import static io.floegate.gateway.admin.Admin.direct;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import org.junit.jupiter.api.Test;

class CredentialsTest {
    private final Rig rig = Rig.shared();
    private final Admin root = Admin.of(rig.root());
    private final String name = Rig.unique("etl");
    private final String path = "/principals/" + name;

    private record Login(String id, String secret) {
        static Login of(Answer answer) {
            assertThat(answer.header("Cache-Control")).as(answer.text()).isEqualTo("no-store");
            JsonNode credentials = answer.json().get("credentials");
            return new Login(
                    credentials.get("clientId").asText(),
                    credentials.get("clientSecret").asText());
        }
    }

    @Test
    void aRotationLeavesThePreviousSecretValidUntilTheNext() {
        Login first = create(false);
        Admin oldest = as(first);
        Login second = Login.of(oldest.polaris().post(path + "/rotate", null));
        logIn(first, "catalog").expect(200);

        Login third = Login.of(as(second).polaris().post(path + "/rotate", null));

        logIn(first, "catalog").expect(401);
        oldest.own().get("/catalogs").expect(401);
        logIn(second, "catalog").expect(200);
        logIn(third, "catalog").expect(200);
        root.polaris().post(path + "/rotate", null).expect(403);
    }

    @Test
    void aSecretThatMustBeRotatedIsGoodForNothingElse() {
        Login first = create(true);
        root.grant("reader", "prod", "principal:" + name).expect(201);
        Admin initial = as(first);
        initial.http().get("/v1/prod/namespaces").expect(404);

        Login second = Login.of(initial.polaris().post(path + "/rotate", null));

        initial.http().get("/v1/prod/namespaces").expect(401);
        as(second).http().get("/v1/prod/namespaces").expect(200);
    }

    @Test
    void aTokenForSomeRolesCannotBeTradedForASecret() {
        Login login = create(false);
        String small = root.role();
        root.assign(small, name).expect(201);
        root.assign(root.role(), name).expect(201);

        bearing(logIn(login, "PRINCIPAL_ROLE:" + small))
                .polaris()
                .post(path + "/rotate", null)
                .expect(403);
    }

    @Test
    void aResetEndsEverySecretAndTokenAndMayChooseTheNewOnes() {
        Login first = create(false);
        Admin before = as(first);
        var chosen = new Login(name + "-id", "chosen-MARKER");

        assertThat(Login.of(root.polaris()
                        .post(
                                path + "/reset",
                                "{'clientId':'%s','clientSecret':'%s'}".formatted(chosen.id(), chosen.secret()))))
                .isEqualTo(chosen);

        before.own().get("/catalogs").expect(401);
        logIn(first, "catalog").expect(401);
        logIn(chosen, "catalog").expect(200);
        assertThat(rig.state()
                        .principals()
                        .named(name)
                        .orElseThrow()
                        .secrets()
                        .get(0)
                        .iterations())
                .isGreaterThan(1000);
        root.polaris().post(path + "/reset", "{'clientId':'root'}").expect(409);
    }

    @Test
    void aPrincipalOfTheSameNameGetsNeitherTheOldTokensNorTheOldGrants() {
        Admin old = as(create(false));
        String role = root.role();
        root.assign(role, name).expect(201);
        root.grant("reader", "prod", role).expect(201);
        String carrier = Admin.carrier(root.grant("reader", "prod", "principal:" + name));
        old.http().get("/v1/prod/namespaces").expect(200);

        root.polaris().delete(path).expect(204);
        Admin namesake = as(create(false));

        old.http().get("/v1/prod/namespaces").expect(401);
        namesake.http().get("/v1/prod/namespaces").expect(404);
        root.polaris().get("/catalogs/prod/catalog-roles/" + carrier).expect(404);
    }

    @Test
    void aRoleOfTheSameNameGetsNeitherTheOldTokensNorTheOldGrants() {
        Login login = create(false);
        String role = root.role();
        root.assign(role, name).expect(201);
        root.grant("reader", "prod", role).expect(201);
        Admin scoped = bearing(logIn(login, "PRINCIPAL_ROLE:" + role));
        scoped.http().get("/v1/prod/namespaces").expect(200);

        root.polaris().delete("/principal-roles/" + role).expect(204);
        root.polaris()
                .post("/principal-roles", "{'principalRole':{'name':'%s'}}".formatted(role))
                .expect(201);
        root.assign(role, name).expect(201);
        as(login).http().get("/v1/prod/namespaces").expect(404);

        root.grant("reader", "prod", role).expect(201);
        as(login).http().get("/v1/prod/namespaces").expect(200);
        scoped.http().get("/v1/prod/namespaces").expect(404);
    }

    @Test
    void nobodyBecomesAStrongerAdministratorByResettingTheirSecret() {
        User helpdesk = rig.user("helpdesk");
        root.grantOnService("SERVICE_MANAGE_ACCESS", root.role(helpdesk)).expect(201);
        User manager = rig.user("manager");
        root.grant("CATALOG_MANAGE_ACCESS", "prod", direct(manager)).expect(201);
        User deputy = rig.user("deputy");
        root.assign("service_admin", deputy.name()).expect(201);
        create(false);

        Admin.of(helpdesk).polaris().post(path + "/reset", null).expect(200);
        Admin.of(helpdesk)
                .polaris()
                .post("/principals/" + manager.name() + "/reset", null)
                .expect(403);
        Admin.of(deputy)
                .polaris()
                .post("/principals/" + manager.name() + "/reset", null)
                .expect(200);
        Admin.of(deputy).polaris().post("/principals/root/reset", null).expect(403);
    }

    private Login create(boolean mustRotate) {
        return Login.of(root.polaris()
                .post(
                        "/principals",
                        "{'principal':{'name':'%s'},'credentialRotationRequired':%s}".formatted(name, mustRotate))
                .expect(201));
    }

    private Answer logIn(Login login, String scope) {
        return rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "client_credentials",
                        "client_id",
                        login.id(),
                        "client_secret",
                        login.secret(),
                        "scope",
                        scope);
    }

    private Admin as(Login login) {
        return bearing(logIn(login, "catalog"));
    }

    private Admin bearing(Answer token) {
        return new Admin(rig.anonymous()
                .bearing(token.expect(200).json().get("access_token").asText()));
    }
}
