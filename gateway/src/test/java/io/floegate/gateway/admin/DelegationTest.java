package io.floegate.gateway.admin;

import static io.floegate.gateway.admin.Admin.carrier;
import static io.floegate.gateway.admin.Admin.direct;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody hands out or keeps administrative power that they were not given, and nobody locks root out. */
class DelegationTest {
    private static final String MANAGE = "CATALOG_MANAGE_ACCESS";

    private final Rig rig = Rig.shared();
    private final User rootUser = rig.root();
    private final Admin root = Admin.of(rootUser);
    private final ObjectPath sales = Lake.namespace(rootUser.catalog(), "sales");
    private final ObjectPath hr = Lake.namespace(rootUser.catalog(), "hr");
    private final User mia = rig.user("mia");
    private final Admin manager = Admin.of(mia);
    private final String team = root.role(mia);
    private final String friends = root.role();

    @Test
    void aManagerOfOneNamespaceGrantsThereAndNowhereElse() {
        root.grant(MANAGE, sales, team).expect(201);
        String wider = carrier(root.grant(MANAGE, "prod", friends));
        rig.tap().forget();

        manager.grant("reader", hr, friends).expect(404);
        manager.grant("reader", hr + ".pay", friends).expect(404);
        manager.inherit(hr, false).expect(404);
        manager.grant(MANAGE, "prod", team).expect(403);
        manager.assignCatalogRole(wider, team).expect(403);
        manager.assign(friends, mia.name()).expect(403);
        assertThat(rig.tap().seen()).isEmpty();

        manager.grant(MANAGE, sales, friends).expect(201);
        manager.grant("reader", sales, friends).expect(201);
        assertThat(manager.revoke("reader", sales, friends).expect(200).json().get("revoked"))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {MANAGE, "TAG_MANAGE", "AUDIT_READ"})
    void aManagerForAnHourHandsOutAdministrativePowerForNoLonger(String privilege) {
        root.grant(MANAGE, "prod", team, "'for':'1h'").expect(201);
        String lasting = carrier(root.grant(privilege, sales, root.role()));

        assertThat(manager.grant(privilege, sales, team).expect(403).message()).contains("ends sooner");
        manager.grant(privilege, sales, friends, "'for':'2h'").expect(403);
        manager.grant(privilege, sales, friends, "'notBefore':'2099-01-01T00:00:00Z'", "'for':'1m'")
                .expect(403);
        manager.polaris()
                .put(
                        "/catalogs/prod/catalog-roles/" + lasting + "/grants",
                        "{'grant':{'type':'catalog','privilege':'%s'}}".formatted(privilege))
                .expect(403);
        manager.assignCatalogRole(lasting, team).expect(403);
        manager.assignCatalogRole("catalog_admin", team).expect(403);

        manager.grant(privilege, sales, friends, "'for':'30m'").expect(201);
        manager.grant("reader", sales, friends).expect(201);
    }

    @Test
    void aManagerOfTheServiceGetsNoMoreByAssigningRoles() {
        root.grantOnService("SERVICE_MANAGE_ACCESS", team, "'for':'1h'").expect(201);
        root.grant(MANAGE, sales, friends).expect(201);

        manager.assign("service_admin", mia.name()).expect(403);
        assertThat(manager.assign(friends, mia.name()).expect(403).message()).doesNotContain(sales.name());
        manager.grantOnService("SERVICE_MANAGE_ACCESS", team).expect(403);
        manager.grantOnService("PRINCIPAL_IMPERSONATE", team, "'for':'1m'").expect(403);
        manager.assign(manager.role(), mia.name()).expect(201);
        root.grantOnService("PRINCIPAL_IMPERSONATE", friends).expect(201);
    }

    @Test
    void aManagerCannotShedADenyOfManaging() {
        root.assign("service_admin", mia.name()).expect(201);
        String holder = carrier(root.deny(MANAGE, hr, team));
        Client api = manager.polaris();

        manager.revoke(MANAGE, hr, team, "'effect':'deny'").expect(403);
        api.delete("/catalogs/prod/catalog-roles/" + holder).expect(403);
        api.delete("/principal-roles/" + team + "/catalog-roles/prod/" + holder).expect(403);
        api.delete("/principals/" + mia.name() + "/principal-roles/" + team).expect(403);
        api.delete("/principal-roles/" + team).expect(403);
        manager.inherit(hr, false).expect(403);

        root.revoke(MANAGE, hr, team, "'effect':'deny'").expect(200);
        manager.grant("reader", hr, friends).expect(201);
    }

    @Test
    void aManagerCannotReachFromAboveIntoWhatIsDeniedToThem() {
        root.assign("service_admin", mia.name()).expect(201);
        root.deny(MANAGE, hr, direct(mia)).expect(201);
        String hrReaders = carrier(root.grant("reader", hr, friends));

        manager.grant(MANAGE, "prod", friends).expect(403);
        manager.grant("reader", "prod", team).expect(403);
        manager.assignCatalogRole(hrReaders, team).expect(403);
        manager.assign(friends, mia.name()).expect(403);
        manager.assign("service_admin", rig.user("puppet").name()).expect(403);
        manager.grant(MANAGE, sales, friends).expect(201);
    }

    @Test
    void aDenyThatIsYetToStartCannotBeLiftedOrOutlastedByItsSubject() {
        root.grant(MANAGE, "prod", team).expect(201);
        root.grant(MANAGE, hr, team, "'effect':'deny'", "'notBefore':'2099-01-01T00:00:00Z'")
                .expect(201);

        manager.revoke(MANAGE, hr, team, "'effect':'deny'").expect(403);
        manager.grant(MANAGE, "prod", friends).expect(403);
        manager.grant(MANAGE, "prod", friends, "'for':'1h'").expect(201);
        manager.grant("reader", "prod", friends).expect(201);
    }

    @Test
    void liftingADenyOfContentTakesTheRightToManageThatContent() {
        root.grantOnService("SERVICE_MANAGE_ACCESS", team).expect(201);
        root.assign(friends, mia.name()).expect(201);
        root.deny("TABLE_READ_DATA", hr, friends).expect(201);
        String membership = "/principals/" + mia.name() + "/principal-roles/" + friends;

        manager.polaris().delete(membership).expect(403);
        manager.polaris().delete("/principal-roles/" + friends).expect(403);
        root.polaris().delete(membership).expect(204);
    }

    @Test
    void rootCannotBeLockedOut() {
        Client api = root.polaris();
        root.deny(MANAGE, hr, friends).expect(201);
        long revision = rig.state().revision();

        assertThat(List.of(
                        api.delete("/principals/root"),
                        api.delete("/principal-roles/service_admin"),
                        api.delete("/catalogs/prod/catalog-roles/catalog_admin"),
                        api.delete("/principals/root/principal-roles/service_admin"),
                        api.delete("/principal-roles/service_admin/catalog-roles/prod/catalog_admin"),
                        api.post(
                                "/catalogs/prod/catalog-roles/catalog_admin/grants",
                                "{'grant':{'type':'catalog','privilege':'CATALOG_MANAGE_ACCESS'}}"),
                        root.own()
                                .post(
                                        "/revocations",
                                        "{'privileges':['SERVICE_MANAGE_ACCESS'],'kind':'service','from':'service_admin'}"),
                        root.deny(MANAGE, sales, "principal:root"),
                        root.deny("AUDIT_READ", sales, "service_admin"),
                        root.assign(friends, "root")))
                .allSatisfy(answer -> assertThat(answer.expect(400).message()).contains("nobody might be left"));
        assertThat(rig.state().revision()).isEqualTo(revision);
    }
}
