package io.floegate.gateway.storage;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.projections.state.Leftover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** What a table leaves in MinIO stays closed. The owner has ddl on hr, and the outsider everything on a namespace of their own. */
@Tag("programs")
class LeftoverFilesTest {
    private static Rig rig;
    private static Path warehouse;

    private final Client root = rig.root().catalog();
    private final ObjectPath hr = Lake.namespace(root, "hr");
    private final ObjectPath scratch = Lake.namespace(root, "scratch");
    private final ObjectPath pay = Lake.table(root, hr, "pay");
    private final String place = "s3://lake/" + hr.name() + "/pay";
    private final String file = hr.name() + "/pay/data/a";
    private final User owner = withDdl("owner", hr);
    private final User outsider = withDdl("outsider", scratch);

    enum Guard {
        DENY,
        TAG
    }

    @BeforeAll
    static void start() {
        rig = Minio.rig("sts", settings -> {
            warehouse = settings.directory().resolve("warehouse");
            settings.node().put("tokens", Map.of("lifetime", "30d"));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void putFile() {
        Minio.put(file);
    }

    @AfterEach
    void endFaults() {
        rig.tap().reset();
    }

    private static User withDdl(String label, ObjectPath namespace) {
        User user = rig.user(label);
        grant(user, Preset.DDL, namespace);
        return user;
    }

    private static void grant(User user, Preset preset, ObjectPath on) {
        rig.emit(preset.privilegesOn(on.kind()).stream()
                .map(privilege -> new AccessEvent.Granted(Grant.plain(user.role(), rig.securable(on), privilege)))
                .toArray(AccessEvent[]::new));
    }

    private User shutOutBy(Guard guard) {
        User user = withDdl("guarded", hr);
        if (guard == Guard.DENY) {
            rig.deny(user, TABLE_READ_DATA, pay);
            rig.deny(user, TABLE_READ_PROPERTIES, pay);
        } else {
            TagName tag = TagName.parse(hr.name());
            rig.emit(
                    new AccessEvent.Tagged(new Tagging(tag, Asset.of(rig.securable(pay)), null, null)),
                    new AccessEvent.TagRestricted(tag),
                    new AccessEvent.Cleared(
                            new TagClearance(Id.random(), tag, Grantee.principal(owner.id()), null, null)));
        }
        return user;
    }

    private static void outwaitKeys() {
        rig.clock().skip(Duration.ofMinutes(16));
    }

    private static Answer create(User user, ObjectPath table, String more) {
        return user.catalog()
                .post(Lake.collection(table), "{'name':'%s','schema':%s%s}".formatted(table.name(), Lake.SCHEMA, more));
    }

    private String there() {
        return ",'location':'%s'".formatted(place);
    }

    private boolean opensFile(Answer table) {
        if (!table.json().at("/config/s3.access-key-id").isTextual()) {
            return false;
        }
        try (S3Client s3 = Minio.clientWith(table.json().get("config"))) {
            s3.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(file));
            return true;
        } catch (S3Exception e) {
            assertThat(e.statusCode()).isEqualTo(403);
            return false;
        }
    }

    private static void write(Answer table) {
        String key =
                new Location(table.expect(200).json().at("/metadata/location").asText()).key() + "/data/new";
        try (S3Client s3 = Minio.clientWith(table.json().get("config"))) {
            s3.putObject(put -> put.bucket(Minio.BUCKET).key(key), RequestBody.fromString("x"));
        }
        assertThat(Minio.keysUnder(key)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void whoeverCouldNotReadATableGainsNothingByDroppingIt(Guard guard) {
        User user = shutOutBy(guard);
        String metadata = owner.catalog()
                .get(Lake.url(pay))
                .json()
                .get("metadata-location")
                .asText();
        user.catalog().delete(Lake.url(pay)).expect(204);
        outwaitKeys();

        assertThat(List.of(
                        create(user, pay, there()),
                        create(user, pay, there() + ",'stage-create':true"),
                        create(
                                user,
                                hr.child(Kind.TABLE, "other"),
                                ",'properties':{'write.data.path':'%s/data'}".formatted(place)),
                        user.catalog()
                                .post(
                                        Lake.url(hr) + "/register",
                                        "{'name':'back','metadata-location':'%s'}".formatted(metadata))))
                .allSatisfy(answer -> assertThat(answer.expect(403).message()).contains("another table left"));
        assertThat(opensFile(create(user, pay, "").expect(200))).isFalse();
        if (guard == Guard.TAG) {
            // The new table has the name's tag until a manager removes it.
            user.catalog().get(Lake.url(pay)).expect(403);
            Cli.as(rig.root()).run("tag remove %s %s", hr.name(), pay).json();
        }
        Answer fresh = user.catalog().get(Lake.url(pay));
        write(fresh);
        assertThat(opensFile(fresh)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatItsWriterMakesAgainInTheSamePlaceKeepsTheGuards(Guard guard) {
        User user = shutOutBy(guard);
        owner.catalog().delete(Lake.url(pay)).expect(204);

        write(create(owner, pay, there()));

        assertThat(opensFile(owner.catalog().get(Lake.url(pay)))).isTrue();
        user.catalog().get(Lake.url(pay)).expect(403);
    }

    @Test
    void dropAndCreateOfAnUnguardedTableReusesItsPlaceAndItCanBeGrantedAgain() {
        owner.catalog().delete(Lake.url(pay)).expect(204);

        Answer again = create(owner, pay, "");

        write(again);
        assertThat(again.json().at("/metadata/location").asText()).isEqualTo(place);
        grant(outsider, Preset.READER, pay);
        assertThat(opensFile(outsider.catalog().get(Lake.url(pay)))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void someoneWithRightsElsewhereNeverGetsThePlace(boolean behindItsBack) {
        (behindItsBack ? rig.direct() : root).delete(Lake.url(pay)).expect(204);
        root.head(Lake.url(pay)).expect(404);
        outwaitKeys();
        ObjectPath mine = Lake.table(outsider.catalog(), scratch, "mine");

        create(outsider, scratch.child(Kind.TABLE, "t"), there()).expect(403);
        create(outsider, scratch.child(Kind.TABLE, "t"), ",'location':'s3://lake/%s'".formatted(hr.name()))
                .expect(403);
        outsider.catalog()
                .post(Lake.url(mine), Lake.commit("{'action':'set-location','location':'%s'}".formatted(place)))
                .expect(403);
    }

    @Test
    void onlyAManagerOfTheOldTableCanReleaseItsFiles() {
        root.delete(Lake.url(pay)).expect(204);
        ObjectPath over = scratch.child(Kind.TABLE, "over");
        Client.to(rig.tap().uri())
                .post("/v1" + Lake.collection(over), "{'name':'over','schema':%s%s}".formatted(Lake.SCHEMA, there()))
                .expect(200);
        rig.allow(outsider, CATALOG_MANAGE_ACCESS, scratch);
        String release = "catalog leftovers prod --release %s/";

        assertThat(opensFile(outsider.catalog().get(Lake.url(over)).expect(200)))
                .isFalse();
        assertThat(Cli.as(rig.root()).run("doctor").out()).contains("leftover-files", over.toString());
        assertThat(Cli.as(outsider).run("catalog leftovers prod").json().get("leftovers"))
                .isEmpty();
        assertThat(Cli.as(outsider).run(release, place).status()).isNotZero();
        assertThat(Cli.as(rig.root()).run("catalog leftovers prod").json().findValuesAsText("location"))
                .contains(place);

        assertThat(Cli.as(rig.root()).run(release, place).json().findValuesAsText("table"))
                .containsExactly(pay.toString());
        assertThat(opensFile(outsider.catalog().get(Lake.url(over)))).isTrue();
    }

    /** Registers a file of the caller's own with that location and a forbidden one, while others act on the new table. */
    private void registerRefused(User user, ObjectPath table, ObjectNode metadata, String location, Runnable meanwhile)
            throws IOException {
        metadata.put("location", location).putObject("properties").put("write.data.path", "s3://elsewhere/x");
        String name = Rig.unique("own") + "/00001-a.metadata.json";
        Files.createDirectories(warehouse.resolve(name).getParent());
        Files.writeString(warehouse.resolve(name), metadata.toString());
        rig.tap().on("POST .*/register", request -> {
            Answer registered = rig.tap().pass(request).expect(200);
            meanwhile.run();
            return registered;
        });
        assertThat(user.catalog()
                        .post(
                                Lake.url(table.parent()) + "/register",
                                "{'name':'%s','metadata-location':'s3://lake/%s'}".formatted(table.name(), name))
                        .status())
                .isIn(403, 502);
    }

    private ObjectNode metadataOf(ObjectPath table) {
        return rig.direct().get(Lake.url(table)).json().get("metadata").deepCopy();
    }

    @Test
    void aRefusedRegisterThatIsLoadedMeanwhileTakesNoLeftoverAway() throws IOException {
        User user = shutOutBy(Guard.DENY);
        ObjectNode metadata =
                metadataOf(pay).put("table-uuid", UUID.randomUUID().toString());
        user.catalog().delete(Lake.url(pay)).expect(204);
        ObjectPath forged = hr.child(Kind.TABLE, "forged");
        var meanwhile = new CopyOnWriteArrayList<Answer>();

        registerRefused(user, forged, metadata, place, () -> {
            meanwhile.add(user.catalog().get(Lake.url(forged)));
            meanwhile.add(user.catalog().post("/tables/rename", Lake.rename(forged, hr.child(Kind.TABLE, "away"))));
        });

        assertThat(meanwhile).extracting(Answer::status).containsExactly(503, 503);
        outwaitKeys();
        create(user, hr.child(Kind.TABLE, "t"), there()).expect(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "DELETE"})
    void aRefusedRegisterLeavesNothingOnAnothersTable(String meanwhile) throws IOException {
        ObjectPath closed = Lake.table(root, hr, "closed");
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(closed), false));
        ObjectPath forged = hr.child(Kind.TABLE, "forged");

        registerRefused(
                owner,
                forged,
                metadataOf(closed),
                place,
                () -> owner.catalog().send(meanwhile, Lake.url(forged), null));
        registerRefused(
                outsider,
                scratch.child(Kind.TABLE, "forged"),
                metadataOf(pay).put("table-uuid", UUID.randomUUID().toString()),
                "s3://lake/" + hr.name(),
                () -> outsider.catalog().send(meanwhile, Lake.url(scratch) + "/tables/forged", null));

        assertThat(opensFile(owner.catalog().get(Lake.url(pay)).expect(200))).isTrue();
    }

    @Test
    void aRegisterOverLeftoversThatGotNoAnswerIsNotServedUntilItIsGuarded() {
        ObjectPath old = Lake.table(root, scratch, "old");
        String metadata =
                root.get(Lake.url(old)).json().get("metadata-location").asText();
        root.delete(Lake.url(old)).expect(204);
        outwaitKeys();
        rig.tap().on("POST .*/register", request -> {
            rig.tap().pass(request).expect(200);
            return null;
        });
        root.post(Lake.url(hr) + "/register", "{'name':'moved','metadata-location':'%s'}".formatted(metadata))
                .expect(502);

        root.get(Lake.url(hr) + "/tables/moved").expect(503);
        rig.clock().skip(Duration.ofMinutes(5));
        root.get(Lake.url(hr) + "/tables/moved").expect(200);

        String inItsPlace = ",'location':'s3://lake/%s/old'".formatted(scratch.name());
        assertThat(create(outsider, old, inItsPlace).expect(403).message()).contains("overlaps");
    }

    @Test
    void aManagerMovesATableByRegisteringAndThenDroppingIt() {
        rig.allow(owner, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        String metadata = owner.catalog()
                .get(Lake.url(pay))
                .json()
                .get("metadata-location")
                .asText();
        owner.catalog()
                .post(Lake.url(scratch) + "/register", "{'name':'moved','metadata-location':'%s'}".formatted(metadata))
                .expect(200);

        owner.catalog().delete(Lake.url(pay)).expect(204);

        assertThat(opensFile(outsider.catalog().get(Lake.url(scratch) + "/tables/moved")))
                .isTrue();
    }

    @Test
    void aSyncForgetsTheLeftoversThatHoldNoFile() {
        ObjectPath empty = Lake.table(root, hr, "empty");
        Stream.of(pay, empty).forEach(table -> root.delete(Lake.url(table)).expect(204));
        create(owner, hr.child(Kind.TABLE, "staged"), ",'stage-create':true").expect(200);
        rig.clock().skip(Duration.ofHours(25));

        Cli.as(rig.root()).run("catalog sync prod").json();

        assertThat(rig.state().places().leftovers().overlapping(new Location("s3://lake/" + hr.name())))
                .extracting(Leftover::path)
                .containsExactly(pay);
    }

    @Test
    void aGrantOnOneTableDoesNotReachWhatItsSiblingLeft() {
        ObjectPath own = Lake.table(root, hr, "own");
        grant(outsider, Preset.DDL, own);
        root.delete(Lake.url(pay)).expect(204);
        outwaitKeys();
        String move = Lake.commit("{'action':'set-location','location':'%s'}");

        outsider.catalog().post(Lake.url(own), move.formatted(place)).expect(403);
        Client.to(rig.tap().uri())
                .post("/v1" + Lake.url(own), move.formatted(place))
                .expect(200);

        assertThat(opensFile(outsider.catalog().get(Lake.url(own)).expect(200))).isFalse();
    }

    @Test
    void whoeverCouldMoveTheTableMayRegisterItInAnotherNamespace() {
        grant(owner, Preset.DDL, scratch);
        String metadata = owner.catalog()
                .get(Lake.url(pay))
                .json()
                .get("metadata-location")
                .asText();
        owner.catalog().delete(Lake.url(pay)).expect(204);
        outwaitKeys();
        String register = "{'name':'moved','metadata-location':'%s'}".formatted(metadata);
        Grant guard = rig.deny(outsider, TABLE_READ_DATA, hr);

        owner.catalog().post(Lake.url(scratch) + "/register", register).expect(403);
        rig.emit(new AccessEvent.Revoked(guard));
        owner.catalog().post(Lake.url(scratch) + "/register", register).expect(200);

        assertThat(opensFile(outsider.catalog().get(Lake.url(scratch) + "/tables/moved")))
                .isTrue();
    }

    @Test
    void theFilesOfAStagedTableThatWasNeverCommittedStayInItsNamespace() {
        write(create(owner, hr.child(Kind.TABLE, "staged"), ",'stage-create':true"));
        rig.clock().skip(Duration.ofHours(25));

        create(outsider, scratch.child(Kind.TABLE, "t"), ",'location':'s3://lake/%s/staged'".formatted(hr.name()))
                .expect(403);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlaceIsFreeOnceTheStoreShowsThatItIsEmpty(boolean purged) {
        shutOutBy(Guard.DENY);
        rig.allow(owner, TABLE_DELETE_FILES, hr);
        JsonNode keys = owner.catalog().get(Lake.url(pay)).json().get("config");
        owner.catalog().delete(Lake.url(pay) + "?purgeRequested=" + purged).expect(204);
        assertThat(rig.state().places().leftovers().overlapping(new Location(place)))
                .hasSize(purged ? 0 : 1);
        try (S3Client s3 = Minio.clientWith(keys)) {
            s3.deleteObject(delete -> delete.bucket(Minio.BUCKET).key(file));
        }
        outwaitKeys();

        write(create(outsider, scratch.child(Kind.TABLE, "t"), there()));
    }

    @Test
    void aTableThatIsRenamedBehindTheGatewaysBackKeepsItsOwnFiles() {
        ObjectPath moved = scratch.child(Kind.TABLE, "moved");
        rig.direct().post("/tables/rename", Lake.rename(pay, moved)).expect(204);
        root.head(Lake.url(pay)).expect(404);

        assertThat(opensFile(outsider.catalog().get(Lake.url(moved)))).isTrue();
    }

    @Test
    void aGuardedTableThatAnEarlierReleaseDroppedIsClosedByTheNextSync() {
        User user = shutOutBy(Guard.DENY);
        rig.direct().delete(Lake.url(pay)).expect(204);
        rig.emit(new AccessEvent.ObjectDropped(
                rig.state().bindings().at(pay).orElseThrow().id()));

        Cli.as(rig.root()).run("catalog sync prod").json();

        create(user, pay, there()).expect(403);
    }

    @Test
    void anErrorPageFreesNoLocation() {
        rig.tap().on(".*", request -> Answer.of(404, "<html>Not Found</html>"));
        assertThat(owner.catalog().get(Lake.url(pay)).status()).isEqualTo(502);
        assertThat(Cli.as(rig.root()).run("catalog sync prod").status()).isEqualTo(2);
        rig.tap().reset();
        outwaitKeys();

        assertThat(create(outsider, scratch.child(Kind.TABLE, "t"), there())
                        .expect(403)
                        .message())
                .contains("overlaps");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dbtRebuildsAModelDayAfterDay(boolean staged) {
        ObjectPath model = hr.child(Kind.TABLE, "m");
        ObjectPath next = hr.child(Kind.TABLE, "m__dbt_tmp");
        ObjectPath backup = hr.child(Kind.TABLE, "m__dbt_backup");
        Client dbt = owner.catalog();
        for (int day = 0; day < 3; day++) {
            Answer made = create(owner, next, ",'stage-create':" + staged);
            write(made);
            if (staged) {
                dbt.post(Lake.url(next), Lake.commitOfStaged(made.json().get("metadata")))
                        .expect(200);
            }
            if (day > 0) {
                dbt.post("/tables/rename", Lake.rename(model, backup)).expect(204);
            }
            dbt.post("/tables/rename", Lake.rename(next, model)).expect(204);
            dbt.delete(Lake.url(backup)).expect(day > 0 ? 204 : 404);

            grant(outsider, Preset.READER, model);
            assertThat(outsider.catalog()
                            .get(Lake.url(model))
                            .expect(200)
                            .json()
                            .has("storage-credentials"))
                    .isTrue();
            rig.clock().skip(Duration.ofDays(1));
        }
    }

    @Test
    void anUpstreamsReadRestrictionsArePassedOnAndCloseTheFiles() {
        JsonNode restrictions = Answer.of(
                        200, "{'required-column-projections':[{'field-id':1,'action':'replace-with-null'}]}")
                .json();
        rig.tap()
                .on(
                        "GET .*/pay.*",
                        request -> rig.tap().pass(request).edit(table -> table.set("read-restrictions", restrictions)));

        owner.catalog().get(Lake.url(pay) + "/credentials").expect(403);
        Answer loaded = owner.catalog().get(Lake.url(pay)).expect(200);

        assertThat(loaded.json().get("read-restrictions")).isEqualTo(restrictions);
        assertThat(loaded.text()).doesNotContain("access-key");
        rig.tap()
                .on(
                        "GET .*/pay.*",
                        request -> rig.tap().pass(request).edit(table -> table.putObject("read-restrictions")));
        assertThat(opensFile(owner.catalog().get(Lake.url(pay)))).isTrue();
    }

    @Test
    void aCatalogCanForbidPurges() {
        rig.allow(owner, TABLE_DELETE_FILES, hr);
        Client strict = Client.to(rig.addNode(catalog -> catalog.put("allow-purge", false))
                        .url())
                .bearing(owner.token())
                .under("/v1/prod");

        Answer refused = strict.delete(Lake.url(pay) + "?purgeRequested=true").expect(403);

        assertThat(refused.message()).contains("allow-purge");
        assertThat(rig.outcomeOf(refused).outcome()).isEqualTo(Outcome.REJECTED);
        strict.delete(Lake.url(pay)).expect(204);
        assertThat(Minio.keysUnder(file)).hasSize(1);
    }
}
