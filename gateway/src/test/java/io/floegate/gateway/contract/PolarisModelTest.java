package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import org.junit.jupiter.api.Test;

/** The contract, against the ways of Polaris 1.7. */
class PolarisModelTest extends UpstreamContract {
    private final PolarisModel polaris = new PolarisModel();

    @Override
    void connect(Rig.Settings settings) {
        polaris.connect(settings);
    }

    @Override
    boolean takesSpaceAndPlusInNames() {
        return false;
    }

    @Test
    void aLoginThatPolarisHasEndedIsRenewedUnseen() {
        root.get("/namespaces").expect(200);
        polaris.endLogins();

        root.get("/namespaces").expect(200);
    }

    @Test
    void aRefusalDoesNotNameTheGatewaysPrincipalOrRoles() {
        rig.tap().on("GET .*/namespaces/closed", request -> PolarisModel.privilegeRefusal("LOAD_NAMESPACE_METADATA"));

        assertThat(root.get("/namespaces/closed").expect(403).message())
                .contains("the gateway's own login")
                .doesNotContain("MARKER");
    }

    @Test
    void theModelRefusesPurgesAndOverlappingLocations() {
        Client direct = direct().under(PolarisModel.ICEBERG);
        ObjectPath table = Lake.table(direct, Lake.namespace(direct, "sales"), "t");
        String location =
                direct.get(Lake.url(table)).json().at("/metadata/location").asText();

        assertThat(direct.delete(Lake.url(table) + "?purgeRequested=true")
                        .expect(403)
                        .message())
                .contains("DROP_WITH_PURGE_ENABLED");
        assertThat(direct.post(
                                Lake.collection(table),
                                "{'name':'u','location':'%s/u','schema':%s}".formatted(location, Lake.SCHEMA))
                        .expect(403)
                        .message())
                .contains("conflicts with existing table");
        assertThat(direct.get(Lake.url(table) + "/credentials").expect(200).text())
                .contains("s3.session-token-expires-at-ms");
    }

    @Test
    void theModelKeepsGenericTablesAmongTheNamesOfTheOthers() {
        Client iceberg = direct().under(PolarisModel.ICEBERG);
        ObjectPath sales = Lake.namespace(iceberg, "sales");
        Lake.table(iceberg, sales, "t");
        ObjectPath namesake = sales.child(Kind.TABLE, "g");
        Client generic = direct().under(PolarisModel.OWN + Lake.url(sales) + "/generic-tables");

        generic.post("", "{'name':'t','format':'delta'}").expect(409);
        generic.post("", "{'name':'g','format':'delta','base-location':'s3://lake/g'}")
                .expect(200);

        assertThat(generic.get("").json().findValuesAsText("name")).containsExactly("g");
        assertThat(generic.get("/g").json().at("/table/base-location").asText()).isEqualTo("s3://lake/g");
        iceberg.get(Lake.url(namesake)).expect(404);
        iceberg.post(Lake.collection(namesake), Lake.definition(namesake)).expect(409);
        generic.delete("/g").expect(204);
        assertThat(generic.get("/g").expect(404).text()).contains("NoSuchTableException");
    }

    private Client direct() {
        Client http = Client.to(rig.tap().uri());
        return http.bearing(http.form(
                        "/api/catalog/v1/oauth/tokens",
                        "client_id",
                        PolarisModel.CLIENT_ID,
                        "client_secret",
                        PolarisModel.CLIENT_SECRET,
                        "scope",
                        "PRINCIPAL_ROLE:ALL")
                .json()
                .get("access_token")
                .asText());
    }
}
