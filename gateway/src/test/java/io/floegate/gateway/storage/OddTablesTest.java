package io.floegate.gateway.storage;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that the specification allows, or that an upstream has anyway, harm no other table and are guarded themselves. */
@Tag("programs")
class OddTablesTest {
    private static final ObjectPath OLD = Lake.CATALOG.child(Kind.NAMESPACE, "old");
    private static Rig rig;

    private final Client root = rig.root().catalog();
    private final ObjectPath scratch = Lake.namespace(root, "scratch");
    private final User user = rig.user("user");

    /** They are all there before the gateway's first listing. */
    @BeforeAll
    static void start() {
        rig = Minio.rig("sts", settings -> {
            Tap tap = settings.tap();
            Client before = Client.to(tap.uri()).under("/v1");
            Lake.create(before, OLD);
            Stream.of("plain", "v1", "v1_dropped", "v1_upgraded", "slashes", "around", "failing")
                    .forEach(name -> before.post(
                                    Lake.url(OLD) + "/tables",
                                    "{'name':'%s','schema':%s,'properties':{'format-version':'1'}}"
                                            .formatted(name, Lake.SCHEMA))
                            .expect(200));
            tap.on("\\w+ .*/old/tables/v1.*", request -> {
                Answer answer = tap.pass(request);
                return answer.status() != 200 || answer.text().contains("has-uuid")
                        ? answer
                        : answer.edit(
                                table -> table.withObjectProperty("metadata").remove("table-uuid"));
            });
            Map.of("slashes", "s3://lake/odd//place", "around", "s3://lake")
                    .forEach((name, location) -> tap.on(
                            "GET .*/old/tables/" + name + ".*",
                            request -> tap.pass(request)
                                    .edit(table ->
                                            table.withObjectProperty("metadata").put("location", location))));
            tap.on(
                    "GET .*/old/tables/failing.*",
                    request -> Answer.error(500, "RuntimeException", "Cannot parse the metadata"));
            Minio.put("old/failing/data/a");
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static ObjectPath table(String name) {
        return OLD.child(Kind.TABLE, name);
    }

    @Test
    void aTableWithoutAUuidIsServedUnderItsOwnGrantsAndOthersAreToo() {
        for (ObjectPath table : List.of(table("v1"), table("plain"))) {
            root.get(Lake.url(table)).expect(200);
            user.catalog().get(Lake.url(table)).expect(404);
            rig.allow(user, TABLE_WRITE_DATA, table);

            assertThat(user.catalog().get(Lake.url(table)).expect(200).json().has("storage-credentials"))
                    .isTrue();
            user.catalog().post(Lake.url(table), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        }
    }

    @Test
    void aTableWithoutAUuidCanBeDropped() {
        root.delete(Lake.url(table("v1_dropped"))).expect(204);

        root.get(Lake.url(table("v1_dropped"))).expect(404);
    }

    @Test
    void aTableThatGainsAUuidInACommitKeepsItsRights() {
        ObjectPath table = table("v1_upgraded");
        root.get(Lake.url(table)).expect(200);
        rig.allow(user, TABLE_READ_DATA, table);

        root.post(Lake.url(table), Lake.commit("{'action':'set-properties','updates':{'has-uuid':'true'}}"))
                .expect(200);

        assertThat(user.catalog().get(Lake.url(table)).expect(200).text())
                .contains("table-uuid", "storage-credentials");
    }

    @ParameterizedTest
    @ValueSource(strings = {"old/v1", "odd", "odd/place", "data", "old/failing"})
    void nobodyElseGetsTheirPlaces(String place) {
        rig.allow(user, CATALOG_MANAGE_CONTENT, scratch);

        user.catalog()
                .post(
                        Lake.url(scratch) + "/tables",
                        "{'name':'t','schema':%s,'location':'s3://lake/%s'}".formatted(Lake.SCHEMA, place))
                .expect(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slashes", "around"})
    void aTableWhoseLocationKeysCannotBeConfinedToGetsNone(String name) {
        rig.allow(user, TABLE_READ_DATA, Lake.CATALOG);

        assertThat(user.catalog().get(Lake.url(table(name))).expect(200).text()).doesNotContain("access-key");
    }
}
