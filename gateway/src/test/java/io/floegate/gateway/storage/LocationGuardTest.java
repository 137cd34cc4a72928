package io.floegate.gateway.storage;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Placement;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Alice may do anything in sales. She has no right on hr.pay, which was made before the gateway first started. */
class LocationGuardTest {
    private static final ObjectPath HR = Lake.CATALOG.child(Kind.NAMESPACE, "hr");
    private static final ObjectPath PAY = HR.child(Kind.TABLE, "pay");
    private static Rig rig;
    private static URI secondNode;

    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final String home = "s3://lake/" + sales.name();
    private final User user = rig.user("alice");
    private final Client alice = user.catalog();

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.catalog().put("sync-interval", "1s");
            Client before = Client.to(settings.tap().uri()).under("/v1");
            Lake.create(before, HR);
            Lake.create(before, PAY);
        });
        secondNode = rig.addNode().url();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void aliceOwnsSales() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, sales);
        rig.tap().reset();
    }

    @AfterEach
    void endFaults() {
        rig.tap().reset();
    }

    private Answer create(Client caller, String name, String more) {
        return caller.post(
                Lake.url(sales) + "/tables", "{'name':'%s','schema':%s%s}".formatted(name, Lake.SCHEMA, more));
    }

    private List<String> updatesNaming(String location) {
        String statistics =
                "{'snapshot-id':1,'statistics-path':'%s/s','file-size-in-bytes':1,'file-footer-size-in-bytes':1,'blob-metadata':[]}"
                        .formatted(location);
        return List.of(
                "{'action':'set-location','location':'%s'}".formatted(location),
                "{'action':'set-properties','updates':{'write.data.path':'%s'}}".formatted(location),
                "{'action':'set-properties','updated':{'write.metadata.path':'%s'}}".formatted(location),
                Lake.addSnapshot(1).replace("file:/none.avro", location + "/snap.avro"),
                "{'action':'set-statistics','statistics':%s}".formatted(statistics),
                "{'action':'set-partition-statistics','partition-statistics':%s}".formatted(statistics));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://lake/hr/pay",
                "s3://lake/hr/pay/",
                "s3://lake/hr/pay/inner",
                "s3a://lake/hr/pay",
                "S3://LAKE/hr/pay",
                "s3://lake/hr//pay",
                "s3://lake/x/../hr/pay",
                "s3://elsewhere/t",
                "s3://lakehouse/t",
                "/etc",
                "s3://lake/h*",
                "s3://lake/hr/pa?",
                "s3://lake/${aws:username}",
                "s3://lake/a\\\"b",
                "s3://user:MARKER@lake/t"
            })
    void noRouteTakesALocationThatIsAnothersOutsideOrNotPlain(String location) {
        var answers = new ArrayList<>(List.of(
                create(alice, "t", ",'location':'%s'".formatted(location)),
                create(alice, "t", ",'stage-create':true,'location':'%s'".formatted(location)),
                create(alice, "t", ",'properties':{'write.data.path':'%s'}".formatted(location)),
                alice.post(
                        Lake.url(sales) + "/register",
                        "{'name':'t','metadata-location':'%s/metadata/1.json'}".formatted(location)),
                alice.post(
                        Lake.url(sales) + "/views",
                        Lake.definition(sales.child(Kind.VIEW, "v"))
                                .replace("'properties'", "'location':'%s','properties'".formatted(location))),
                alice.post(Lake.url(sales) + "/properties", "{'updates':{'location':'%s'}}".formatted(location)),
                alice.post(
                        "/namespaces",
                        "{'namespace':['%s','inner'],'properties':{'location':'%s'}}"
                                .formatted(sales.name(), location))));
        for (String update : updatesNaming(location)) {
            answers.add(alice.post(Lake.url(orders), Lake.commit(update)));
            answers.add(alice.post(
                    Lake.url(sales) + "/tables/t",
                    "{'requirements':[{'type':'assert-create'}],'updates':[%s]}".formatted(update)));
            answers.add(alice.post(
                    "/transactions/commit",
                    "{'table-changes':[{'identifier':%s,'requirements':[],'updates':[%s]}]}"
                            .formatted(Lake.identifier(orders), update)));
        }

        assertThat(answers)
                .allSatisfy(answer -> assertThat(answer.expect(403).message())
                        .contains("the location")
                        .doesNotContain("hr.pay", "MARKER"));
        assertThat(rig.tap().seen("POST .*")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://lake/", "s3://lake/hr"})
    void aTableMayNotLieAroundOthers(String location) {
        create(alice, "t", ",'location':'%s'".formatted(location)).expect(403);
        alice.post(Lake.url(sales) + "/properties", "{'updates':{'location':'%s'}}".formatted(location))
                .expect(403);
    }

    @Test
    void ownAndFreeLocationsPassAndSoDoesASiblingWhoseNameStartsTheSame() {
        create(alice, "t", ",'location':'s3://lake/hr/pay_" + sales.name() + "'")
                .expect(200);
        alice.post(Lake.url(sales) + "/properties", "{'updates':{'location':'%s'}}".formatted(home))
                .expect(200);
        alice.post(Lake.url(orders), Lake.commit(updatesNaming(home + "/orders").toArray(String[]::new)))
                .expect(200);
    }

    @Test
    void aRefusedLocationIsADeniedAttemptWithAllThatDecidedIt() {
        String id = create(alice, "t", ",'location':'s3://lake/hr/pay'").header(Reply.DECISION_HEADER);

        Decision decision = rig.activity().stream()
                .filter(ActivityEvent.Attempted.class::isInstance)
                .map(event -> ((ActivityEvent.Attempted) event).decision())
                .filter(made -> made.id().value().equals(id))
                .findFirst()
                .orElseThrow();
        assertThat(decision.verdict().reasons())
                .extracting(Verdict.Reason::cause)
                .containsExactly("overlap");
        assertThat(decision.action().placements())
                .extracting(Placement::location)
                .containsExactly("s3://lake/hr/pay");
        assertThat(decision.catalogs().get(Rig.CATALOG).locations()).hasToString("[s3://lake]");
    }

    @Test
    void onlyAManagerOfTheWholeCatalogsContentMayMakeAnOverlapAndNotEvenTheyLeaveTheLocations() {
        String there = ",'location':'%s/orders/inner'".formatted(home);
        create(alice, "t", there).expect(403);

        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);

        create(alice, "t", there).expect(200);
        create(alice, "u", ",'location':'s3://elsewhere/u'").expect(403);
    }

    @Test
    void registeringOwnFileWhoseInnerLocationIsAnothersIsUndone() throws IOException {
        ObjectNode metadata =
                (ObjectNode) rig.direct().get(Lake.url(orders)).json().get("metadata");
        Path own = Path.of(metadata.get("location").asText().replaceFirst("^file:/*", "/"))
                .resolveSibling("spare");
        metadata.put("table-uuid", UUID.randomUUID().toString()).put("location", "s3://lake/hr/pay");
        Files.writeString(Files.createDirectories(own).resolve("00001-a.metadata.json"), metadata.toString());

        Answer answer = alice.post(
                Lake.url(sales) + "/register",
                "{'name':'t','metadata-location':'%s/spare/00001-a.metadata.json'}".formatted(home));

        assertThat(answer.expect(403).message()).contains("overlaps");
        rig.direct().get(Lake.url(sales) + "/tables/t").expect(404);
        assertThat(rig.tap().seen("DELETE .*"))
                .singleElement()
                .satisfies(drop -> assertThat(drop.target()).endsWith("purgeRequested=false"));
        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.REJECTED);
    }

    @Test
    void aDefaultLocationThatFallsInsideAnotherTableIsRefusedToo() {
        create(alice, "orders/inner", "").expect(403);
        create(alice, "orders/inner", ",'stage-create':true").expect(403);

        assertThat(rig.direct().get(Lake.url(sales) + "/tables").json().findValuesAsText("name"))
                .containsExactly("orders");
    }

    @Test
    void aTransactionMayNotMoveTwoTablesToOneFreePlace() {
        ObjectPath other = Lake.table(root, sales, "other");
        String move = "{'identifier':%s,'requirements':[],'updates':[{'action':'set-location','location':'%s/%s'}]}";
        String both = "{'table-changes':[%s,%%s]}".formatted(move.formatted(Lake.identifier(orders), home, "free"));

        alice.post("/transactions/commit", both.formatted(move.formatted(Lake.identifier(other), home, "free/in")))
                .expect(403);
        alice.post("/transactions/commit", both.formatted(move.formatted(Lake.identifier(other), home, "free2")))
                .expect(204);
    }

    @ParameterizedTest
    @ValueSource(strings = {"create", "stage", "move", "default"})
    void ofTwoRequestsAtOnceForOverlappingPlacesOneGetsIt(String how) {
        ObjectPath other = Lake.table(root, sales, "other");
        Client second = Client.to(secondNode).bearing(user.token()).under("/v1/prod");
        // Both are decided before either table is known.
        var decided = new CountDownLatch(2);
        rig.tap().on("POST .*", request -> {
            decided.countDown();
            await().until(() -> decided.getCount() == 0);
            return rig.tap().pass(request);
        });
        String inner = home + "/free/inner";
        List<CompletableFuture<Answer>> racing = Stream.<Supplier<Answer>>of(
                        () -> create(
                                alice, "free", how.equals("default") ? "" : ",'location':'%s/free'".formatted(home)),
                        () -> how.equals("move")
                                ? second.post(
                                        Lake.url(other),
                                        Lake.commit("{'action':'set-location','location':'%s'}".formatted(inner)))
                                : create(
                                        second,
                                        "u",
                                        ",'stage-create':%b,'location':'%s'".formatted(how.equals("stage"), inner)))
                .map(request -> CompletableFuture.supplyAsync(request, task -> new Thread(task).start())
                        .whenComplete((answer, failure) -> decided.countDown()))
                .toList();

        List<String> places = racing.stream()
                .map(CompletableFuture::join)
                .filter(answer -> answer.status() != 403)
                .map(answer ->
                        answer.expect(200).json().at("/metadata/location").asText())
                .toList();

        // A table that names no place may be given another.
        assertThat(places).filteredOn(place -> !place.contains("/free-")).hasSize(1);
    }

    @Test
    void oneRequestCannotReserveLocationsWithoutEnd() {
        String[] moves = IntStream.range(0, 9)
                .mapToObj(i -> "{'action':'set-location','location':'%s/m%d'}".formatted(home, i))
                .toArray(String[]::new);

        assertThat(alice.post(Lake.url(orders), Lake.commit(moves)).expect(400).message())
                .contains("at most 8 new locations");
    }

    @Test
    void aCreateThatTheUpstreamRefusesKeepsNoPlace() {
        create(alice, "orders", ",'location':'%s/free'".formatted(home)).expect(409);

        create(alice, "t", ",'location':'%s/free'".formatted(home)).expect(200);
    }

    @Test
    void aStoredAnswerToAnEarlierCreateDoesNotDropTheTableThatHasTheNameNow() {
        Answer stored = Answer.of(200, create(alice, "t", "").expect(200).text());
        alice.post(
                        "/tables/rename",
                        "{'source':%s,'destination':%s}"
                                .formatted(
                                        Lake.identifier(sales.child(Kind.TABLE, "t")),
                                        Lake.identifier(sales.child(Kind.TABLE, "renamed"))))
                .expect(204);
        create(root, "t", ",'location':'%s/second'".formatted(home)).expect(200);
        rig.tap().on("POST .*/tables", request -> stored);

        create(alice, "t", "").expect(502);

        assertThat(rig.tap().seen("DELETE .*")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true,403,REJECTED", "false,502,UNKNOWN"})
    void aCreateThatWasUndoneIsNoSuccessWhenTheUpstreamThenFails(boolean dropAnswered, int status, Outcome outcome) {
        rig.tap().on("DELETE .*", request -> {
            Answer dropped = rig.tap().pass(request);
            rig.tap().on("(GET|HEAD) .*inner.*", look -> Answer.of(500, "{}"));
            return dropAnswered ? dropped : null;
        });

        Answer answer = create(alice, "orders/inner", "").expect(status);

        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(outcome);
    }

    @Test
    void aTableKeepsItsFormerLocationAndAStagedOneReservesItsOwnUntilEachIsGone() {
        alice.post(Lake.url(orders), Lake.commit("{'action':'set-location','location':'%s/new'}".formatted(home)))
                .expect(200);
        create(alice, "staged", ",'stage-create':true").expect(200);

        Stream.of("orders", "new", "staged")
                .forEach(taken -> create(alice, "t", ",'location':'%s/%s'".formatted(home, taken))
                        .expect(403));

        alice.delete(Lake.url(orders)).expect(204);
        create(alice, "t", ",'location':'%s/orders'".formatted(home)).expect(200);
    }

    @Test
    void movingATableOnAndOnDoesNotFreeThePlaceOfItsFiles() {
        assertThat(IntStream.range(0, 20)
                        .map(i -> alice.post(
                                        Lake.url(orders),
                                        Lake.commit("{'action':'set-location','location':'%s/m%d'}".formatted(home, i)))
                                .status())
                        .filter(status -> status == 200))
                .hasSize(7);

        create(alice, "t", ",'location':'%s/orders'".formatted(home)).expect(403);
    }

    @Test
    void thePeriodicSyncFindsWhatWasMadeAndDroppedBehindTheGatewaysBack() {
        ObjectPath unseen =
                Lake.table(rig.direct(), Lake.create(rig.direct(), sales.child(Kind.NAMESPACE, "deep")), "unseen");
        Location place = new Location(home + "/deep/unseen");

        await().atMost(Duration.ofSeconds(30))
                .until(() -> rig.state().places().holding(place).findAny().isPresent());
        rig.direct().delete(Lake.url(unseen)).expect(204);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> rig.state().places().holding(place).findAny().isEmpty());

        create(alice, "t", ",'location':'%s'".formatted(place)).expect(200);
    }

    @Test
    void withoutKeysAPurgeIsForwardedOnlyForSomeoneWhoMayDeleteAcrossTheCatalog() {
        assertThat(alice.delete(Lake.url(orders) + "?purgeRequested=true")
                        .expect(403)
                        .message())
                .contains("TABLE_DELETE_FILES on prod ");

        rig.allow(user, TABLE_DELETE_FILES, Lake.CATALOG);

        alice.delete(Lake.url(orders) + "?purgeRequested=true").expect(204);
        assertThat(rig.tap().seen("DELETE .*purgeRequested=true")).hasSize(1);
    }
}
