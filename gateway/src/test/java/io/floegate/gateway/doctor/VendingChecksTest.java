package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.http.Percent;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What the doctor says of an upstream's own storage keys. */
class VendingChecksTest {
    private static final String EXPIRY = "s3.session-token-expires-at-ms";

    /** A catalog with one table, whose upstream gives each scope as its token. */
    private static Rig start(Map<String, Object> catalog) {
        Rig rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.tap()
                    .on(
                            "POST .*/oauth/tokens",
                            request -> Answer.of(
                                    200,
                                    "{'access_token':'%s'}"
                                            .formatted(Percent.decodeForm(request.body())
                                                    .get("scope"))));
            settings.catalog()
                    .put(
                            "auth",
                            Map.of(
                                    "type",
                                    "oauth2",
                                    "client-id",
                                    "g",
                                    "client-secret",
                                    "s",
                                    "scope",
                                    "write",
                                    "read",
                                    Map.of("scope", "read")));
            settings.catalog().putAll(catalog);
        });
        Cli.as(rig.root()).run("catalog sync").json();
        return rig;
    }

    private static void createTable(Rig rig) {
        Lake.table(rig.root().catalog(), Lake.namespace(rig.root().catalog(), "sales"), "orders");
    }

    private static void whenAskedForKeys(Rig rig, Function<Tap.Seen, Answer> answer) {
        rig.tap()
                .on(
                        "GET .*/tables/orders.*",
                        request -> request.headers().contains("X-Iceberg-Access-Delegation")
                                ? answer.apply(request)
                                : rig.tap().pass(request));
    }

    private static void vend(Rig rig, Function<Tap.Seen, String> keyId, boolean expiring) {
        whenAskedForKeys(
                rig,
                request -> rig.tap().pass(request).edit(table -> {
                    var config = table.putObject("config")
                            .put("s3.access-key-id", keyId.apply(request))
                            .put("s3.secret-access-key", "MARKER");
                    if (expiring) {
                        config.put(EXPIRY, "4000000000000");
                    }
                }));
    }

    @Test
    void withoutStorageItWarnsThatClientsLoseTheKeysThatTheUpstreamVends() {
        try (Rig rig = start(Map.of("flavor", "polaris"))) {
            assertThat(Checkup.of(rig).messages("lost-keys"))
                    .singleElement()
                    .asString()
                    .contains("may vend");

            createTable(rig);
            assertThat(Checkup.of(rig).checks("warn")).isEmpty();

            vend(rig, request -> "id", true);
            Checkup checkup = Checkup.of(rig);
            assertThat(checkup.checks("warn")).containsExactly("lost-keys");
            assertThat(checkup.text())
                    .contains("The upstream vends storage keys")
                    .doesNotContain("MARKER");
        }
    }

    @Test
    void underRelayItTellsOfWritersAndTriesWhetherTheUpstreamVends() {
        try (Rig rig = start(Map.of("storage", Map.of("type", "relay", "read-login-gets-read-keys", "true")))) {
            assertThat(Checkup.of(rig).checks("warn")).containsExactly("relay-writers", "vending");

            createTable(rig);
            vend(rig, request -> request.headers().get("Authorization"), true);
            Checkup healthy = Checkup.of(rig);
            assertThat(healthy.status()).as(healthy.text()).isZero();
            assertThat(healthy.checks("ok")).contains("vending");
            assertThat(healthy.checks("warn")).containsExactly("relay-writers");
            assertThat(healthy.text())
                    .contains("get only read keys", "TABLE_DELETE_FILES")
                    .doesNotContain("MARKER");

            vend(rig, request -> "one-for-all", true);
            assertVendingFails(rig, "get the same keys");
            vend(rig, request -> "id", false);
            assertVendingFails(rig, "keys without an expiry");
            whenAskedForKeys(rig, rig.tap()::pass);
            assertVendingFails(rig, "no storage keys");
            whenAskedForKeys(rig, request -> Answer.error(400, "IllegalArgumentException", "MARKER"));
            assertVendingFails(rig, "answered 400");
        }
    }

    @Test
    void forGravitinoItAdvisesNoSettingThatWouldBeRefused() {
        try (Rig rig = start(Map.of("flavor", "gravitino", "storage", Map.of("type", "relay")))) {
            Checkup checkup = Checkup.of(rig);

            assertThat(checkup.checks("warn")).contains("relay");
            assertThat(checkup.text())
                    .contains("Gravitino vends only write keys")
                    .doesNotContain("read-login-gets-read-keys");
        }
    }

    private static void assertVendingFails(Rig rig, String why) {
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.status()).isOne();
        assertThat(checkup.checks("fail")).containsExactly("vending");
        assertThat(checkup.text()).contains(why).doesNotContain("MARKER");
    }
}
