package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The checks that need no store. */
class DoctorTest {
    @Test
    void aWarningIsNoFailureAndOnlyAnAdministratorMayAsk() {
        Rig rig = Rig.shared();
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.status()).as(checkup.text()).isZero();
        assertThat(checkup.checks("ok")).containsExactly("kafka", "login-read", "login-commit", "login-ddl");
        assertThat(checkup.checks("warn")).containsExactly("locations");
        rig.user("bob").http().post(DoctorApi.MOUNT + "/checkup", "{}").expect(403);
    }

    @Test
    void aBadLoginAMissingInventoryAndRelayWithoutReadKeysAreEachFound() {
        try (Rig rig = Rig.start(settings -> {
            settings.tap()
                    .on(
                            "POST /v1/oauth/tokens",
                            request -> request.body().contains("wrong-MARKER")
                                    ? Answer.of(401, "{'error':'invalid_client'}")
                                    : Answer.of(200, "{'access_token':'t','token_type':'bearer','expires_in':3600}"));
            settings.tap().on("GET /v1/namespaces", request -> Answer.error(500, "Broken", "broken"));
            settings.catalog()
                    .putAll(Map.of(
                            "locations", "s3://lake/prod",
                            "storage", Map.of("type", "relay"),
                            "auth",
                                    Map.of(
                                            "type",
                                            "oauth2",
                                            "client-id",
                                            "a",
                                            "client-secret",
                                            "right-MARKER",
                                            "ddl",
                                            Map.of("client-id", "b", "client-secret", "wrong-MARKER"))));
        })) {
            Checkup checkup = Checkup.of(rig);

            assertThat(checkup.status()).isOne();
            assertThat(checkup.checks("fail")).containsExactly("login-ddl", "inventory");
            assertThat(checkup.checks("warn")).containsExactly("relay");
            assertThat(checkup.text()).doesNotContain("MARKER");
        }
    }

    @Test
    void tablesOnWhichJobsWouldFailAreListedUpToABound() {
        try (Rig rig = Rig.start(settings ->
                settings.catalog().putAll(Map.of("locations", "s3://lake/prod", "storage", Rig.storeThatIsDown())))) {
            ObjectPath sales = Lake.namespace(rig.direct(), "sales");
            Map.of(
                            "fine",
                            "prod/fine",
                            "outer",
                            "prod/o",
                            "inner",
                            "prod/o/i",
                            "twin1",
                            "prod/t",
                            "twin2",
                            "prod/t",
                            "wild",
                            "prod/w*",
                            "dots",
                            "prod/../d",
                            "long",
                            "prod/" + "l".repeat(1000))
                    .forEach((name, place) -> place(rig, sales, name, place));
            IntStream.range(0, 23).forEach(i -> place(rig, sales, "away" + i, "dev/" + i));
            rig.tap()
                    .on(
                            "GET " + urlOf(Lake.table(rig.direct(), sales, "broken")),
                            request -> Answer.error(500, "Broken", "broken"));
            // The first call may join the run that began with the node.
            IntStream.range(0, 2)
                    .forEach(i -> Cli.as(rig.root()).run("catalog sync").json());

            Checkup checkup = Checkup.of(rig);

            assertThat(checkup.messages("overlap"))
                    .hasSize(2)
                    .anyMatch(text -> text.matches(".*inner shares s3://lake/prod/o/i with .*outer.*"))
                    .anyMatch(text -> text.contains("twin1") && text.contains("twin2"));
            assertThat(checkup.messages("unsafe-location"))
                    .map(text -> text.split(" ", 2)[0])
                    .containsExactly(sales + ".dots", sales + ".wild");
            assertThat(checkup.messages("policy-size"))
                    .singleElement()
                    .asString()
                    .startsWith(sales + ".long needs");
            assertThat(checkup.messages("outside-locations")).hasSize(21).endsWith("And 3 more");
            assertThat(checkup.messages("inventory")).anyMatch(text -> text.startsWith(sales + ".broken: "));
            assertThat(checkup.messages("store")).singleElement().asString().contains("cannot be reached");
            assertThat(checkup.text()).doesNotContain(".fine");
        }
    }

    /** Makes a table behind the gateway's back, which the upstream then shows at that place in the bucket. */
    private static void place(Rig rig, ObjectPath namespace, String name, String place) {
        rig.tap()
                .on(
                        "GET " + urlOf(Lake.table(rig.direct(), namespace, name)),
                        request -> rig.tap()
                                .pass(request)
                                .edit(table ->
                                        table.withObjectProperty("metadata").put("location", "s3://lake/" + place)));
    }

    private static String urlOf(ObjectPath table) {
        return "/v1" + Lake.url(table) + "(\\?.*)?";
    }
}
