package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import org.junit.jupiter.api.Test;

/** The contract, against the ways of Gravitino 1.3 with its JDBC back end and no login. */
class GravitinoModelTest extends UpstreamContract {
    @Override
    void connect(Rig.Settings settings) {
        GravitinoModel.connect(settings);
    }

    @Override
    boolean hasTransactions() {
        return false;
    }

    @Test
    void aRegisterThatOverwritesIsUnsupportedAndLeavesTheTable() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
        String file = root.get(Lake.url(table)).json().get("metadata-location").asText();

        root.post(
                        Lake.url(table.parent()) + "/register",
                        "{'name':'t','overwrite':true,'metadata-location':'%s'}".formatted(file))
                .expect(406);

        root.get(Lake.url(table)).expect(200);
    }

    @Test
    void withoutAWarehouseNoPrefixIsSent() {
        try (Rig plain = Rig.start(settings -> {
            GravitinoModel.connect(settings);
            settings.catalog().remove("warehouse");
        })) {
            Lake.namespace(plain.root().catalog(), "sales");

            assertThat(plain.tap().seen("POST /iceberg/v1/namespaces")).hasSize(1);
        }
    }

    @Test
    void anExpiredLoginOfTheGatewayIsAnOutageAndNotTheClientsFault() {
        rig.tap()
                .on("GET .*/namespaces/late", request -> Answer.error(419, "AuthenticationTimeoutException", "MARKER"));

        assertThat(root.get("/namespaces/late").expect(503).message()).contains("refused the gateway's own login");
    }
}
